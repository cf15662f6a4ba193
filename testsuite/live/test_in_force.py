# SPDX-License-Identifier: GPL-2.0-or-later
"""The strata command reports what the controller has loaded, wherever it runs."""
import json
import shlex

import pytest

from cluster import Cluster, FIRST_RELEASE, MODE_3_FILE, released_prefix, wait_for
from sites import BLOCKS, POWER, TREE, hall, racks, site, sixteen


def bare(cluster, command):
    """For a machine with no slurm.conf, and munge where Slurm looks for it by default."""
    script = ("mount -t tmpfs none /run && mkdir /run/munge && "
              f"ln -s {cluster.folder}/munge.socket /run/munge/munge.socket.2 && "
              f"unset SLURM_CONF && {command}")
    return f"unshare --mount sh -c {shlex.quote(script)}"


class Configless(Cluster):
    def start_node(self, node, *options):
        self.spawn(node, *shlex.split(bare(
            self, f"exec slurmd -D -N {node} --conf-server 127.0.0.1:{self.port}")))


def client(cluster, where, words):
    if where == "server":
        return cluster.attempt(
            bare(cluster, f"SLURM_CONF_SERVER=127.0.0.1:{cluster.port} strata {words}"))
    return cluster.attempt(
        f"env SLURM_CONF={cluster.folder}/spool/n00/conf-cache/slurm.conf strata {words}")


def test_configless_node_and_client_see_what_the_controller_does(make_cluster):
    cluster = make_cluster(Configless, **sixteen(
        racks(key=""), files={"resources.yaml": POWER.replace("node[01-04]", "n[00-03]").replace(
            "node[05-08]", "n[04-15]").replace("node[01-08]", "n[00-15]")},
        settings={"SlurmctldParameters": "enable_configless"}, slurmd=True, nodes="n[00-07]"))
    assert cluster.run("srun -N2 --resources=power:100 echo hi") == "hi\nhi\n"
    cluster.wait_released()
    cluster.start_job("-w n[04-05] --resources=power:150")
    job = cluster.submit("-N3 --exclusive --resources=power:100 -x n[04-07]")
    wait_for(lambda: "waiting" in cluster.comment(job), "the reason")
    cluster.expected_start(job)
    assert not (cluster.folder / "spool/n00/conf-cache/resources.yaml").exists()
    for words in ("show", "show --prometheus", f"why {job}", "place -N2 --resources=power:50"):
        for where in ("cache", "server"):
            result = client(cluster, where, words)
            assert (result.returncode, result.stderr) == (0, ""), (words, where)
            assert (result.stdout.split("Slurm expects")[0]
                    == cluster.run(f"strata {words}").split("Slurm expects")[0]), (words, where)
    assert "300 of 500" in client(cluster, "server", "show").stdout
    assert "racks (block" in client(cluster, "cache", "show").stdout
    for words in ("check", "simulate --jobs /dev/null",
                  f"show --config {cluster.folder}/spool/n00/conf-cache"):
        result = client(cluster, "cache", words)
        assert result.returncode == 1
        assert words.startswith("simulate") or "configless" in result.stdout + result.stderr


@pytest.mark.parametrize("name, text", [
    (MODE_3_FILE, POWER + '    - {layer_name: new, nodes: ["node01"], count: 5}\n'),
    (MODE_3_FILE, POWER.replace("500", "5OO")),
    (MODE_3_FILE, POWER.replace("300", "200")),
    ("strata-resources.yaml", POWER.replace("hall", "room")),
    ("topology.conf", BLOCKS),
    ("topology.yaml", "- {topology: oops"),
])
def test_an_edit_changes_nothing_but_a_note(make_cluster, name, text):
    cluster = make_cluster(**site(resources=POWER, slurmd=False))
    cluster.start_job("-N2 --resources=power:100")
    before = cluster.run("strata show --prometheus")
    (cluster.folder / name).write_text(text)
    result = cluster.attempt("strata show --prometheus")
    report = json.loads(cluster.run("strata show --json"))
    (cluster.folder / "topology.yaml").unlink(missing_ok=True)
    assert result.returncode == 0 and f"{name} is not what slurmctld has" in result.stderr
    assert result.stdout == before.replace("differing 0", "differing 1") != before
    assert report["in_force"] and report["files_differing"] == [
        {"file": f"{cluster.folder}/{name}"}]


def test_a_comment_is_no_difference(make_cluster):
    cluster = make_cluster(**site(resources=f"# secret-1\n{POWER}".replace(
        "MODE_3", "MODE_3  # secret-2"), slurmd=False))
    (cluster.folder / MODE_3_FILE).write_text(f"# other\n{POWER}")
    assert cluster.attempt("strata show").stderr == ""


def test_includes_and_hostnames_reach_the_command(make_cluster):
    cluster = make_cluster(**site(
        resources=POWER.replace('"node[01-04]"', '"host01,node[02-04]"'), slurmd=False,
        node_options={"node01": "NodeHostname=host01"}, lines=["Include @FOLDER@/%c.conf"],
        settings={"ClusterName": "Test"},
        files={"test.conf": "PartitionName=other Nodes=node01\n",
               "topology.conf": "Include part*.conf\n", "part2.conf": TREE.split("\n", 1)[1],
               "part1.conf": TREE.split("\n", 1)[0]}))
    live, offline = (cluster.attempt(f"strata show --json {more}")
                     for more in ("", f"--config {cluster.folder}"))
    assert (live.stderr, offline.stderr) == ("", "")
    live, offline = json.loads(live.stdout), json.loads(offline.stdout)
    assert [unit["name"] for unit in live["topologies"][0]["units"]] == ["top", "s1", "s2"]
    assert live["resources"] == offline["resources"]
    assert live["resources"][0]["layers"][1]["nodes"] == "node[01-04]"
    assert cluster.run("strata check") == "0 errors, 0 warnings\n"


@pytest.mark.released
def test_released_controller_is_shown_by_the_files_and_says_so(make_cluster):
    cluster = make_cluster(**hall(), prefix=released_prefix(FIRST_RELEASE), checked=False)
    cluster.use_command(Cluster.prefix)
    result = cluster.attempt("strata show --json")
    assert result.returncode == 0 and "the files here are used" in result.stderr
    assert not json.loads(result.stdout)["in_force"]


def test_missing_slurm_conf_and_controller_are_named(make_cluster):
    cluster = make_cluster(**hall(), settings={"MessageTimeout": "1"})
    result = cluster.attempt("env SLURM_CONF=/no/such strata show")
    assert result.returncode == 1 and "/no/such" in result.stderr
    cluster.stop_controller()
    result = cluster.attempt("strata show --prometheus")
    assert (result.returncode, result.stdout) == (1, "") and "from slurmctld" in result.stderr

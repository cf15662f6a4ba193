# SPDX-License-Identifier: GPL-2.0-or-later
"""A slip in an edit stops no controller, and loosens no cap."""
import json
import re
import signal

import pytest

from accounting import AccountingCluster
from cluster import MODE_3_FILE, Cluster, Refused, wait_for
from hardware import shown
from sites import POWER, RATES, hall, rated, site

SLIPS = {
    "key": POWER.replace("count: 500", "cuont: 900"),
    "syntax": POWER + "- {oops\n",
    "empty": "",
    "setting": POWER.replace("MODE_3", "MODE_3\n  meter: true"),
    "licence": POWER.replace("resource: power", "resource: cad"),
}
SETS = """\
- resource: power
  mode: MODE_3
  rates: [{nodes: [fast], per_node: 300}, {nodes: [slow], per_node: 100}]
  layers: [{nodes: [fast], count: 600}, {nodes: ALL, count: 700}]
"""


class InForeground(Cluster):
    """Such a slurmctld replaces its own process at a reconfigure, and has nothing to go back to."""

    def start_controller(self):
        self.spawn("slurmctld", "slurmctld", "-D")
        wait_for(lambda: "Running as primary" in self.log(), "slurmctld")
        self.expected_up = True


def is_on_last_good(cluster):
    report = json.loads(cluster.run("strata show --json"))
    metric = re.findall(r"(?m)^strata_last_good_file (\d)", cluster.run("strata show --prometheus"))
    assert metric == [str(int(report["last_good_file"]))]
    return report["last_good_file"]


def reconfigure(cluster):
    starts = cluster.log().count("Running as primary")
    assert cluster.reconfigure()
    wait_for(lambda: cluster.log().count("Running as primary") > starts, "the reconfigure")


def test_every_kind_of_slip_leaves_the_last_good_file_in_force(make_cluster):
    cluster = make_cluster(InForeground, **site(resources=POWER, settings={"Licenses": "cad:1"}))
    cluster.start_job("-N3 --resources=power:full")
    before = cluster.layers()
    for text in SLIPS.values():
        (cluster.folder / MODE_3_FILE).write_text(text)
        starts = cluster.log().count("Running as primary")
        cluster.run("scontrol reconfigure")
        wait_for(lambda: cluster.log().count("Running as primary") > starts, "the reconfigure")
        assert cluster.layers() == before and is_on_last_good(cluster)
        assert re.search(r"last good one is in force.\n.*resources.yaml:\d+: error",
                         cluster.run("strata show"))
    assert cluster.log().count("the last good one stays in force") == len(SLIPS)
    assert cluster.waits(cluster.submit("-N3 --resources=power:full")) == "Licenses"
    cluster.files["resources.yaml"] = POWER.replace("500", "600")
    reconfigure(cluster)
    assert cluster.layers()["power/hall"][0] == 600 and not is_on_last_good(cluster)


def test_a_slip_beside_slurmdbd_and_a_running_job(make_cluster):
    cluster = make_cluster(AccountingCluster, **site(
        resources=POWER, settings={"PriorityType": "priority/multifactor"}))
    job = cluster.start_job("-N3 --resources=power:full")
    cluster.files["resources.yaml"] = SLIPS["key"]
    reconfigure(cluster)
    cluster.cancel(job)
    cluster.wait_used({})


def test_a_restart_and_a_takeover_go_on_with_it(make_cluster):
    cluster = make_cluster(**site(resources=POWER, backup=True, slurmd=False))
    cluster.files["resources.yaml"] = SLIPS["key"]
    cluster.restart(signal.SIGKILL)
    assert cluster.layers()["power/hall"][0] == 500 and is_on_last_good(cluster)
    cluster.start_backup()
    cluster.run("scontrol takeover")
    wait_for(lambda: "Running as primary" in cluster.log("backup"), "the takeover")
    assert cluster.layers()["power/hall"][0] == 500 and is_on_last_good(cluster)


def test_a_backup_that_lacks_the_file_keeps_the_caps(make_cluster):
    cluster = make_cluster(**hall(backup=True))
    (cluster.folder / MODE_3_FILE).unlink()
    cluster.start_backup()
    cluster.run("scontrol takeover")
    wait_for(lambda: "Running as primary" in cluster.log("backup"), "the takeover")
    assert cluster.layers() == {"power/hall": (4000, 0)}
    assert "this controller lacks it" in cluster.log("backup")


def test_removing_the_file_lifts_the_caps_for_good(make_cluster):
    cluster = make_cluster(**hall())
    del cluster.files["resources.yaml"]
    reconfigure(cluster)
    assert not cluster.layers() and not is_on_last_good(cluster)
    cluster.files["resources.yaml"] = SLIPS["key"]
    reconfigure(cluster)
    assert not cluster.layers() and is_on_last_good(cluster)


def test_an_error_in_the_topology_still_stops_it(make_cluster):
    cluster = make_cluster(**site(resources=POWER, slurmd=False))
    cluster.files["topology.conf"] = "SwitchName=a Switches=a\n"
    with pytest.raises(Refused, match="topology.conf:1: error"):
        cluster.restart()


@pytest.mark.parametrize("command, message", [
    ("strata limit power/n[0-3] 1000", "its limit would bind nothing"),
    ("scontrol create reservation=kept start=now duration=600 users=daemon flags=license_only "
     "licenses=power/n[0-3]:3000", "reservation kept would keep nothing")])
def test_an_edit_cannot_take_away_a_layer_in_use(make_cluster, command, message):
    def unnamed(nodes):
        return f'- {{resource: power, mode: MODE_3, layers: [{{nodes: "{nodes}", count: 4000}}]}}\n'

    cluster = make_cluster(**hall(files={"resources.yaml": unnamed("n[0-3]")}))
    cluster.run(command)
    cluster.files["resources.yaml"] = unnamed("n[0-4]")
    cluster.write_config()
    check = cluster.attempt("strata check")
    assert check.returncode == 1 and message in check.stdout
    reconfigure(cluster)
    assert message in cluster.log() and is_on_last_good(cluster)
    assert cluster.waits(cluster.submit("-N3 --resources=power:1000"))
    name = "kept" if "kept" in command else "strata-limit-1"
    cluster.run(f"scontrol delete reservation={name}")
    reconfigure(cluster)
    assert not is_on_last_good(cluster) and cluster.attempt("strata check").returncode == 0


def with_sets(**options):
    return dict(nodes="n[1-4]", slurmd=False, files={"strata-resources.yaml": SETS},
                node_options={"n[1-2]": "Features=big,new"},
                lines=["NodeSet=fast Feature=new", "NodeSet=slow Nodes=n[3-4]"]) | options


def test_all_and_nodesets_take_in_a_new_node(make_cluster):
    cluster = make_cluster(**with_sets(slurmd=True))
    assert cluster.run("strata check").endswith("0 errors, 0 warnings\n")
    cluster.run("strata limit power/ALL 650")
    cluster.start_job("-w n[1-2]")
    cluster.nodes, cluster.node_options["n5"] = "n[1-5]", "Features=new"
    cluster.restart()
    cluster.start_node("n5")
    cluster.wait_for_nodes()
    assert shown(cluster, "power/fast")["nodes"] == "n[1-2,5]" and not is_on_last_good(cluster)
    assert shown(cluster, "power/ALL")["nodes"] == "n[1-5]"
    assert cluster.waits(cluster.submit("-w n5")) == "Licenses"
    assert cluster.waits(cluster.submit("-w n3")) == "Licenses"
    live, offline = (json.loads(cluster.run(f"strata show --json {more}"))["resources"][0]["layers"]
                     for more in ("", f"--config {cluster.folder}"))
    assert [row["nodes"] for row in live] == [row["nodes"] for row in offline]


def test_a_slip_in_a_nodeset_keeps_the_sets_as_they_were(make_cluster):
    cluster = make_cluster(**with_sets())
    cluster.node_options["n3"] = "Features=new"
    cluster.restart()
    assert is_on_last_good(cluster) and shown(cluster, "power/fast")["nodes"] == "n[1-2]"


def test_all_takes_in_a_dynamic_node_at_the_next_reconfigure(make_cluster):
    cluster = make_cluster(**with_sets(settings={"MaxNodeCount": "9"}))
    cluster.run("scontrol create nodename=n7 state=cloud cpus=4 nodeaddr=127.0.0.1")
    assert "under no cap: n7." in cluster.run("strata show")
    reconfigure(cluster)
    assert shown(cluster, "power/ALL")["nodes"] == "n[1-4,7]"


def test_nodes_under_no_cap_are_reported(make_cluster):
    resources = RATES.replace('"cpu[1-4]"], count', '"cpu[1-5]"], count')
    cluster = make_cluster(**rated(resources, nodes="cpu[1-6],gpu[1-4]"))
    text, metrics = cluster.run("strata show"), cluster.run("strata show --prometheus")
    assert "under no cap: cpu6." in text and "pay nothing: cpu5." in text
    for name in ("nodes_in_no_layer", "nodes_with_no_rate"):
        assert f'strata_{name}{{resource="power"}} 1\n' in metrics


def test_a_start_without_strata_loses_no_request(make_cluster):
    cluster = make_cluster(**rated(slurmd=True, settings={"Licenses": "cad:5"}))
    asked = {"power:70%": 51, "power:33": 33, "cad,power:50%": 36}
    options = "-w cpu1 --exclusive -L"
    running = cluster.start_job(f"{options} power:25%")
    held = {cluster.submit(f"--hold {options} {text}"): total for text, total in asked.items()}
    for cluster.strata in (False, True):
        cluster.restart()
    assert cluster.used()["power/hall"] == 18 and "power%:25" in cluster.job(running)["Licenses"]
    cluster.cancel(running)
    for job, total in held.items():
        cluster.run(f"scontrol release {job}")
        cluster.nodes_of(job)
        assert f"total={total} " in cluster.comment(job)
        cluster.cancel(job)


@pytest.mark.parametrize("line", ["PrEpPlugin=prep/strata", "CacheGroup=0", "MinJobAge=soon",
                                  "PartitionName=other Nodse=n0"])
def test_check_finds_what_stops_slurms_own_parser(make_cluster, line):
    cluster = make_cluster(**hall(lines=["PartitionName=all Nodes=ALL Default=YES"]))
    cluster.stop_controller()
    cluster.lines.append(line)
    cluster.write_config()
    number = len((cluster.folder / "slurm.conf").read_text().splitlines())
    for command in ("strata check", f"env SLURM_CONF=/none strata check {cluster.folder}"):
        result = cluster.attempt(command)
        assert result.returncode == 1, result.stdout
        assert re.search(rf"slurm.conf:{number}: error: slurmctld \S+ would stop", result.stdout)
    with pytest.raises(Refused):
        cluster.start_controller()

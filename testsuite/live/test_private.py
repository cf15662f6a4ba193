# SPDX-License-Identifier: GPL-2.0-or-later
"""Nobody is sent what Slurm, or a file's mode, keeps from them."""
import json
import shlex

import pytest

from cluster import MAY_READ, MODE_3_FILE, compile_library, wait_for
from sites import POWER, site

SECRET = POWER.replace("full", "secret_name")


def as_user(cluster, command):
    """Cluster's users may read every file, so this one finds the private ones covered."""
    words = shlex.split(command)
    return cluster.attempt(
        f"unshare --mount sh -c 'mount --bind /dev/null {cluster.folder}/{MODE_3_FILE} && "
        f"mount -t tmpfs none {cluster.folder}/state && exec \"$@\"' - "
        f"setpriv --reuid=nobody --regid=nogroup --clear-groups {MAY_READ} {shlex.join(words)}")


def reply(cluster, tmp_path):
    """Every byte that the controller sends for scontrol show topology."""
    trace = tmp_path / "reply"
    library = compile_library("tap", tmp_path / "tap.so")
    preload = f"{cluster.env.get('LD_PRELOAD', '')} {library}"
    cluster.run(f"env 'LD_PRELOAD={preload}' TAP={trace} scontrol show topology")
    return trace.read_bytes()


@pytest.mark.parametrize("how", ["open", "mode", "nodes"])
def test_the_controller_sends_a_files_text_only_if_anyone_may_have_it(make_cluster, tmp_path, how):
    cluster = make_cluster(**site(None, SECRET, slurmd=False,
                                  settings={"PrivateData": "nodes" * (how == "nodes")}))
    (cluster.folder / MODE_3_FILE).chmod(0o600 if how == "mode" else 0o644)
    cluster.run("scontrol reconfigure")
    sent = reply(cluster, tmp_path)
    assert b"strata-snapshot-1" in sent
    assert (b"secret_name" in sent) == (b"node[01-08]" in sent) == (how == "open")
    (cluster.folder / MODE_3_FILE).write_text(SECRET.replace("500", "900"))
    report = json.loads(cluster.run("strata show --json"))
    assert report["in_force"] and report["resources"][0]["layers"][0]["limit"] == 500


def test_a_user_is_told_that_the_resources_are_private(make_cluster):
    cluster = make_cluster(**site(resources=POWER))
    (cluster.folder / MODE_3_FILE).chmod(0o600)
    cluster.run("scontrol reconfigure")
    cluster.start_job("-N3 --resources=power:full")
    job = cluster.submit("-N3 --resources=power:full")
    wait_for(lambda: "waiting" in cluster.comment(job), "the reason")
    text = as_user(cluster, "strata show").stdout
    assert "The resources are private" in text and "top" in text and "hall" not in text
    assert "needs 300 of power" in as_user(cluster, f"strata why {job}").stdout
    for words in ("limit --list", "place -N1", "show --jobs"):
        result = as_user(cluster, f"strata {words}")
        assert result.returncode == 1 and "the resources are private" in result.stderr


def test_limits_are_as_private_as_reservations(make_cluster):
    cluster = make_cluster(**site(resources=POWER, slurmd=False,
                                  settings={"PrivateData": "reservations"}))
    cluster.run("strata limit power/hall 234")
    assert cluster.waits(cluster.submit("-N3 --resources=power:full")) == "Licenses"
    assert "0 of 234" in cluster.run("strata show")
    assert "The limits are private" in cluster.run("strata limit --list", "nobody")
    assert json.loads(cluster.run("strata limit --list --json", "nobody"))["private"]
    assert "Limits and reservations are private" in cluster.run("strata show", "nobody")
    for command in ("scontrol show licenses", "strata show --json", "strata show --prometheus"):
        assert "234" not in cluster.run(command, "nobody")

# SPDX-License-Identifier: GPL-2.0-or-later
"""Nodes that Slurm's power saving turns off. Its programs stop and start the test's slurmd."""
import re

import pytest

from cluster import Rejected, expand, stays, wait_for
from hardware import METER, Wired, shown, wait_shown

NODES = "n[1-4]"
PROGRAM = '#!/bin/sh\necho "$1" >>@FOLDER@/{}\n'


class Sleepy(Wired):
    def follow_power_saving(self):
        """Returns the nodes that draw their idle."""
        for name in ("suspended", "resumed"):
            path, taken = self.folder / name, self.folder / "taken"
            if not path.exists() or not path.read_text():
                continue
            path.replace(taken)
            for node in expand(",".join(taken.read_text().split())):
                if name == "suspended":
                    self.kill_node(node)
                else:
                    self.start_node(node, "-b")
        return [node for node in expand(NODES) if self.children[node].poll() is None]

    def put_to_sleep(self, nodes):
        self.run(f"scontrol update node={nodes} state=power_down")
        wait_for(lambda: self.follow_power_saving() is not None and self.run(
            f"scontrol show node {nodes}").count("POWERED_DOWN") == len(expand(nodes)), "sleep")


def sleepy(make_cluster, keys="powered_down: 10", meter="false", count=900):
    """A job is 300 above an idle of 100."""
    return make_cluster(Sleepy, nodes=NODES, files={
        "suspend": PROGRAM.format("suspended"), "resume": PROGRAM.format("resumed"),
        "strata-resources.yaml": f"""\
- {{resource: power, mode: MODE_3, meter: {meter},
   rates: [{{nodes: ALL, idle: 100, per_node: 300, {keys}}}],
   layers: [{{layer_name: hall, nodes: ALL, count: {count}}}]}}
- {{resource: feed, mode: MODE_3, follows: power,
   layers: [{{layer_name: A, nodes: n1, count: 400}}]}}
"""}, settings=(METER if meter == "true" else {}) | {
            "SuspendProgram": "@FOLDER@/suspend", "ResumeProgram": "@FOLDER@/resume",
            "SuspendTime": "9999", "SuspendTimeout": "2", "ResumeTimeout": "300",
            "SlurmctldParameters": "power_save_interval=1"})


def test_a_job_that_wakes_a_node_never_takes_a_layer_over_its_count(make_cluster):
    cluster = sleepy(make_cluster)
    assert (shown(cluster)["idle"], shown(cluster)["awake"]) == (40, 360)
    assert cluster.waits(awake := cluster.submit("-N2")) == "Licenses"
    cluster.cancel(awake)
    with pytest.raises(Rejected, match="needs 1170 of power in layer hall"):
        cluster.submit("-N3")
    cluster.put_to_sleep(NODES)
    wait_shown(cluster, used=0, charged=40)
    assert "plus 90 to wake the node" in cluster.run("strata place -N1")
    cluster.run("scontrol update partition=all state=down")
    tasks = cluster.submit("--exclusive --array=1-3")
    free = cluster.submit("--exclusive --resources=power:0")
    cluster.run("scontrol update partition=all state=up")

    def running():
        awake = len(cluster.follow_power_saving())
        started = cluster.run("squeue -h -t R,CF -o %T").split()
        assert 100 * awake + 10 * (4 - awake) + 300 * len(started) <= 900
        return started.count("RUNNING")

    wait_for(lambda: running() == 2, "two jobs", 120)
    cluster.restart()
    stays(lambda: running() <= 2 and cluster.job(free)["State"] == "PENDING", "the cap", 5)
    assert shown(cluster)["charged"] == 820
    cluster.run(f"scancel {free} {tasks}_1")
    wait_for(lambda: running() == 2 and not cluster.run("squeue -h -t PD,CG"), "the third job")
    assert len(cluster.follow_power_saving()) == 2
    assert re.search(r"total=300 ", cluster.comment(tasks))


@pytest.mark.parametrize("keys, measured, starts", [("powered_down: 10", 130, True),
                                                    ("per_cpu: 0", 100, False)])
def test_a_sleeping_node_is_neither_measured_at_its_idle_nor_unmetered(
        make_cluster, keys, measured, starts):
    cluster = sleepy(make_cluster, keys, "true", 700)
    wait_shown(cluster, measured=400, unmetered=0)
    cluster.put_to_sleep("n[1,3-4]")
    wait_shown(cluster, measured=measured, unmetered=0)
    cluster.start_job("-w n2")
    assert bool(cluster.waits(cluster.submit("-w n2 --resources=power:200"))) != starts

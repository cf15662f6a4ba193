# SPDX-License-Identifier: GPL-2.0-or-later
"""Slurm's placement options, with and without a cap."""
import re
from collections import Counter

import pytest

from cluster import Rejected, expand, wait_for
from sites import site

PODS = "".join(f"SwitchName=s{i} Nodes=node[{2 * i - 1:02}-{2 * i:02}]\n" for i in range(1, 5)) + (
    "SwitchName=p1 Switches=s[1-2]\nSwitchName=p2 Switches=s[3-4]\n"
    "SwitchName=top Switches=p[1-2]\n")


def racks(nodes):
    return sorted(Counter((int(node[-2:]) - 1) // 4 for node in nodes).values())


@pytest.mark.parametrize("options, settings", [
    ("--contiguous", {}),
    ("--spread-job", {}),
    ("", {"SelectTypeParameters": "CR_Core,CR_LLN"}),
    ("", {"TopologyParam": "TopoOptional"}),
    ("", {"TopologyParam": "Dragonfly"}),
    ("", {"SchedulerParameters": "bf_interval=1,bf_busy_nodes,pack_serial_at_end"}),
])
def test_caps_hold_under_every_selector(make_cluster, options, settings):
    cluster = make_cluster(**site(slurmd=False, settings=settings))
    nodes = cluster.nodes_of(cluster.submit(f"{options} -N5 --resources=power:full"))
    assert racks(nodes) == [2, 3]
    if options == "--contiguous":
        assert nodes == expand("node[02-06]")
    assert cluster.waits(cluster.submit(f"{options} --resources=power:1")) == "Licenses"


def test_selectors_keep_their_taste_under_a_cap(make_cluster):
    cluster = make_cluster(**site(
        slurmd=False, settings={"SchedulerParameters": "pack_serial_at_end,batch_sched_delay=0"},
        lines=["PartitionName=all Nodes=ALL Default=YES", "PartitionName=lln Nodes=ALL LLN=YES"]))
    assert cluster.nodes_of(cluster.submit("--resources=power:1")) == ["node08"]
    spread = [cluster.nodes_of(cluster.submit("-p lln --resources=power:1")) for _ in range(3)]
    assert spread == [["node01"], ["node02"], ["node03"]]


def test_arbitrary_distribution(make_cluster):
    cluster = make_cluster(**site())
    command = "srun -m arbitrary --resources=power:full -w {} printenv SLURMD_NODENAME"
    assert Counter(cluster.run(command.format("node01,node05,node01,node01")).split()) == {
        "node01": 3, "node05": 1}
    with pytest.raises(Rejected):
        cluster.run(command.format("node01,node02,node03,node04"))


def test_dragonfly_takes_one_leaf_or_many(make_cluster):
    cluster = make_cluster(topology="tree", files={"topology.conf": PODS}, slurmd=False,
                           settings={"TopologyParam": "Dragonfly"})
    assert cluster.nodes_of(cluster.submit("-N2")) == ["node01", "node02"]
    nodes = cluster.nodes_of(cluster.submit("-N4"))
    assert len({(int(node[-2:]) - 1) // 2 for node in nodes}) == 4


def test_topo_optional_spans_fabrics_unless_asked_not_to(make_cluster):
    cluster = make_cluster(topology="tree", slurmd=False,
                           files={"topology.conf": PODS.rsplit("SwitchName=top")[0]},
                           settings={"TopologyParam": "TopoOptional"})
    assert len(cluster.nodes_of(cluster.submit("-N6"))) == 6
    with pytest.raises(Rejected):
        cluster.submit("-N6 --switches=3")


def test_switches_waits_until_its_time_is_up(make_cluster):
    cluster = make_cluster(**site(slurmd=False))
    cluster.start_job("--exclusive -N2 -w node01,node05")
    patient = cluster.submit("--exclusive -N4 --switches=1@5:00")
    assert cluster.waits(patient)
    cluster.cancel(patient)
    assert racks(cluster.nodes_of(cluster.submit("--exclusive -N4 --switches=1@0:03"))) == [1, 3]


@pytest.mark.parametrize("topology, option, branches", [
    ("tree", "RouteTree", ["node[01-04]", "node[05-08]"]),
    ("tree", "RoutePart", None),
    ("block", "RoutePart", None),
])
def test_messages_reach_every_node(make_cluster, topology, option, branches):
    files = {"topology.conf": PODS} if topology == "tree" else {}
    cluster = make_cluster(**site(topology, files=files, settings={
        "TopologyParam": option, "DebugFlags": "Route", "TreeWidth": "2",
        "SlurmctldDebug": "verbose"}))
    assert sorted(cluster.run("srun -N8 printenv SLURMD_NODENAME").split()) == expand("node[01-08]")
    cluster.run("srun -N8 true")
    if branches:
        assert cluster.reconfigure()
        wait_for(lambda: "ROUTE: Strata sends along " + " and ".join(branches) in cluster.log(),
                 "a message to all nodes")
    else:
        wait_for(lambda: "sp_hl[0]" in cluster.log(), "a split by partition")


def test_reservation_picks_tight_nodes_and_pays_no_default(make_cluster):
    resources = site()["files"]["resources.yaml"].replace("MODE_3", "MODE_3\n  default: 300")
    cluster = make_cluster(**site(resources=resources))
    cluster.run("scontrol update nodename=node02 state=drain reason=test")
    cluster.run("scontrol create reservation=r start=now duration=9 users=root nodecnt=4")
    assert re.search(r" Nodes=(\S+)", cluster.run("scontrol show reservation"))[1] == "node[05-08]"


def test_exclusive_topo_partition(make_cluster):
    cluster = make_cluster(**site("block", slurmd=False, lines=[
        "PartitionName=all Nodes=ALL Default=YES ExclusiveTopo=YES"]))
    assert racks(cluster.nodes_of(cluster.submit("-N1")) + cluster.nodes_of(
        cluster.submit("-N1"))) == [1, 1]
    assert cluster.waits(cluster.submit("-N1"))


@pytest.mark.parametrize("topology", ["tree", "block"])
def test_job_shapes_run_their_tasks(make_cluster, topology):
    cluster = make_cluster(**site(topology, gpus=2))
    for options, tasks, nodes in [
        ("-n9", 9, 3), ("-n3 -c3", 3, 3), ("-N2 --ntasks-per-node=3", 6, 2),
        ("-N2,4,7 --resources=power:70", 7, 7), ("-N2-8 --resources=power:full", 5, 5),
        ("-n2 --gpus=4", 2, 2), ("-n5 --gpus-per-task=1", 5, 3), ("-N2 --gpus-per-node=2", 2, 2),
        ("-N2 --gpus=3 --spread-job", 2, 2), ("-n9 -O -N1", 9, 1),
        ("-N3 -x node[01-02]", 3, 3),
    ]:
        ran = cluster.run(f"srun --resources=power:1 {options} printenv SLURMD_NODENAME").split()
        assert (len(ran), len(set(ran))) == (tasks, nodes), options
        cluster.wait_released()


def test_spread_job_with_gpus_and_no_request(make_cluster):
    """Slurm 24.11's own selector crashes on this."""
    cluster = make_cluster(**site(gpus=2))
    assert len(cluster.nodes_of(cluster.submit("-N2 --gpus=3 --spread-job"))) == 2


def test_gpus_in_segments(make_cluster):
    cluster = make_cluster(**site("block", gpus=2))
    cluster.start_job("-w node01 --gpus=2")
    for options in ("--gpus=12", "-n12 --gpus-per-task=1", "--gpus-per-node=2"):
        job = cluster.submit(f"-N6 --segment=2 {options}")
        assert racks(cluster.nodes_of(job)) == [2, 4]
        cluster.cancel(job)


@pytest.mark.parametrize("topology", ["tree", "block"])
def test_steps_run_under_stepmgr(make_cluster, topology):
    cluster = make_cluster(**site(topology, settings={
        "SlurmctldParameters": "enable_stepmgr", "PrologFlags": "contain"}))
    out = cluster.folder / "out"
    job = cluster.start_job("-N3 --resources=power:full", f"srun -N2 echo step >{out}; sleep 900")
    assert "StepMgrEnabled=Yes" in cluster.run(f"scontrol show job {job}")
    wait_for(lambda: out.exists() and out.read_text() == "step\n" * 2, "the step")
    assert cluster.used()["power/hall"] == 300

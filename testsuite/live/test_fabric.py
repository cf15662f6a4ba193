# SPDX-License-Identifier: GPL-2.0-or-later
"""Blocks on a tree of switches."""
import json
import re
from xml.etree import ElementTree

import pytest

from cluster import VERSION, Rejected, expand, wait_for
from sites import pods, power, racks, sixteen
from test_command import strata, write

FABRIC = racks() + pods(2)
APART = FABRIC.rsplit("      - {switch: top")[0]


def occupy(cluster, hosts):
    return [cluster.start_job(f"--exclusive -w {node}") for node in expand(hosts)]


@pytest.mark.parametrize("busy, options, expected", [
    # The best fit among blocks is on two leaves.
    ("n[00,02,04,08,12]", "-N2", "n[06-07]"),
    # The two fullest blocks that would do are in different pods.
    ("n[00,04-07,08]", "-N6", "n[10-15]"),
    # The whole block and a whole leaf, not a node from each.
    ("n[04,08-15]", "-N6", "n[00-03,06-07]"),
    ("n[00-01,04-07,08-09]", "-N4 --segment=2", "n[12-15]"),
    ("n[00-01,04-06,08-09,12-13]", "-N4 --segment=2", "n[10-11,14-15]"),
    ("n[00-07,08]", "-N3-6", "n[10-15]"),
    ("n[00,08]", "-N2 -w n05", "n[04-05]"),
    ("n[00,02,04,08,12]", "-N2 --gpus-per-node=2", "n[06-07]"),
])
def test_lowest_switch_then_blocks_and_leaves(make_cluster, both_searches, busy, options, expected):
    cluster = make_cluster(**sixteen(FABRIC, gpus=2, slurmd="gpus" in options))
    occupy(cluster, busy)
    assert cluster.nodes_of(cluster.submit(f"--exclusive {options}")) == expand(expected)


def test_the_key_may_stand_inside_block(make_cluster):
    cluster = make_cluster(**sixteen(
        racks(key="").replace("  block:\n", "  block:\n    fabric: net\n") + pods(2)))
    occupy(cluster, "n[00,02,04,08,12]")
    assert cluster.nodes_of(cluster.submit("--exclusive -N2")) == expand("n[06-07]")


def test_block_rules_and_one_switch_are_both_limits(make_cluster):
    cluster = make_cluster(**sixteen(APART))
    with pytest.raises(Rejected):
        cluster.submit("-N9")
    occupy(cluster, "n[00,04,08,12]")
    assert cluster.waits(job := cluster.submit("--exclusive -N4"))
    assert "within the block limits and under one switch, where 3 fit" in cluster.comment(job)


def test_a_cap_moves_the_job_to_the_other_pod(make_cluster):
    cluster = make_cluster(**sixteen(
        FABRIC, files=power(("n[00-07]", 5), ("n[08-15]", 8), ("n[00-15]", 99))))
    nodes = cluster.nodes_of(cluster.submit("-N6 --resources=power:1"))
    assert set(nodes) < set(expand("n[08-15]"))


def test_switches_counts_the_leaves(make_cluster):
    cluster = make_cluster(**sixteen(FABRIC))
    first, *_ = occupy(cluster, "n[00,02,04,06,08,10,12,14]")
    assert cluster.waits(job := cluster.submit("--exclusive -N2 --switches=1@5:00"))
    cluster.cancel(first)
    assert cluster.nodes_of(job) == expand("n[00-01]")
    assert len(cluster.nodes_of(cluster.submit("--exclusive -N2 --switches=1@0:02"))) == 2


def test_reservation_and_plan_stay_under_one_switch(make_cluster, both_searches):
    cluster = make_cluster(**sixteen(APART))
    for hosts, minutes in (("n[00-03]", 10), ("n[08-11]", 20), ("n[04-07]", 400), ("n[12-15]", 30)):
        last = cluster.start_job(f"--exclusive -t{minutes} -w {hosts}")
    job = cluster.submit("--exclusive -N8")
    assert abs(cluster.expected_start(job) - cluster.end_of(last)) <= 1
    cluster.cancel(job, last)
    cluster.run("scontrol create reservation=r start=now+35minutes duration=9 users=root nodecnt=8")
    assert re.search(r" Nodes=(\S+)", cluster.run("scontrol show reservation"))[1] == "n[08-15]"


def test_preemptor_stays_under_one_switch(make_cluster):
    cluster = make_cluster(**sixteen(
        APART, settings={"PreemptType": "preempt/partition_prio", "PreemptMode": "CANCEL"},
        slurmd=True, lines=["PartitionName=low Nodes=ALL Default=YES",
                            "PartitionName=high Nodes=ALL PriorityTier=2 PreemptMode=OFF"]))
    cluster.start_job("-p high --exclusive -w n[00-03]")
    victim = cluster.start_job("--exclusive -w n[08-11]")
    assert cluster.nodes_of(cluster.submit("-p high --exclusive -N8")) == expand("n[08-15]")
    assert cluster.job(victim)["State"] == "PREEMPTED"


def test_nodes_in_no_block_go_by_the_tree(make_cluster):
    cluster = make_cluster(**sixteen(re.sub(r".*block: b[23].*\n", "", FABRIC)))
    occupy(cluster, "n[08,10]")
    assert cluster.nodes_of(cluster.submit("--exclusive -N2 -x n[00-07]")) == expand("n[12-13]")


def test_address_and_routes_have_the_switches(make_cluster):
    cluster = make_cluster(**sixteen(FABRIC, slurmd=True, settings={
        "TopologyParam": "RouteTree", "DebugFlags": "Route", "TreeWidth": "2"}))
    assert cluster.run("srun -w n06 printenv SLURM_TOPOLOGY_ADDR SLURM_TOPOLOGY_ADDR_PATTERN"
                       ).split() == ["top.p0.s3.b1.n06", "switch.switch.switch.block.node"]
    cluster.run("srun -N16 true")
    assert cluster.reconfigure()
    wait_for(lambda: "sends along n[00-07] and n[08-15]" in cluster.log(), "a message to all")


def test_tasks_go_in_the_order_of_the_leaves(make_cluster):
    """Before 26.05, only by the order of all nodes."""
    crossed = FABRIC.replace("s0, nodes: \"n[00-01]", "s0, nodes: \"n[01,03]").replace(
        "s1, nodes: \"n[02-03]", "s1, nodes: \"n[00,02]")
    cluster = make_cluster(**sixteen(crossed, slurmd=True, settings={
        "TopologyParam": "SwitchAsNodeRank" * (VERSION < (26, 5))}))
    lines = sorted(cluster.run("srun -l -N4 -w n[00-03] printenv SLURMD_NODENAME").splitlines())
    assert [line.split()[1] for line in lines] == ["n01", "n03", "n00", "n02"]


@pytest.mark.since(25, 5)
def test_a_node_that_moves_in_the_fabric_is_placed_there(make_cluster):
    cluster = make_cluster(**sixteen(FABRIC))
    occupy(cluster, "n[00,02,04,06,08,10,12]")
    cluster.run("scontrol update nodename=n01 topology=racks:b0,net:s1")
    assert cluster.nodes_of(cluster.submit("--exclusive -N2")) == ["n01", "n03"]


@pytest.mark.parametrize("text, status, words", [
    (FABRIC, 0, "0 errors, 0 warnings"),
    (racks(), 1, "topology.yaml:2: error: fabric net is not defined"),
    (racks(key="  fabric: racks\n"), 1, "fabric racks is not a tree"),
    (racks(key="  fabric: [net]\n") + pods(), 1, "give it one value"),
    (pods().replace("  tree:", "  fabric: net\n  tree:"), 1, "only a block topology"),
    (FABRIC.replace("  block:\n", "  block:\n    fabric: net\n"), 1, "given twice"),
    (FABRIC.replace("n[14-15]", "n14"), 0, ":2: warning: no switch of fabric net has n15"),
])
def test_check(tmp_path, text, status, words):
    found, output = strata("check", write(tmp_path, {"topology.yaml": text}))
    assert (found, words in output) == (status, True), output


@pytest.mark.parametrize("leaf, rows", [
    (2, "top:0 p0:1 b0:2 b1:2 s0:2 s1:2"), (4, "top:0 p0:1 s0:2 b0:3 s1:2 b1:3")])
def test_show_draws_blocks_under_their_switches(tmp_path, leaf, rows):
    text = (racks("4, 8") + pods(leaf)).replace("net", "'<n>'")
    folder = write(tmp_path, {"topology.yaml": text})
    blocks = json.loads(strata("show", "--json", "--config", folder)[1])["topologies"][0]
    assert blocks["fabric"] == "<n>"
    assert [f"{unit['name']}:{unit['depth']}" for unit in blocks["units"][:6]] == rows.split()
    assert sorted(unit["name"] for unit in blocks["units"] if unit["kind"] == "block") == [
        "b0", "b0..b1", "b1", "b2", "b2..b3", "b3"]
    assert re.search(r"on fabric <n>(.*\n)+? {6,}b0 ", strata("show", "--config", folder)[1])
    picture = ElementTree.fromstring(strata("show", "--svg", "--config", folder)[1])
    assert re.search(r"on fabric <n>.*top.*p0.*b0", "".join(picture.itertext()), re.S)


def test_place(tmp_path):
    folder = write(tmp_path, {"topology.yaml": FABRIC})
    assert "n[06-07]" in strata("place", "--config", folder, "-N2", "--busy=n[00,02,04,08,12]")[1]
    status, output = strata("place", "--config", folder, "-N3", "--switches=1")
    assert (status, "on 1 leaves, where 2 fit" in output) == (3, True)

# SPDX-License-Identifier: GPL-2.0-or-later
"""What only Slurm 25.05 and later have."""
import json
import re
import signal

import pytest

from cluster import MODE_3_FILE, VERSION, Refused, Rejected, expand, wait_for
from sites import LINKS, POWER, RESOURCES, SEATS, site

pytestmark = pytest.mark.since(25, 5)

SEVERAL = """\
- topology: net
  cluster_default: true
  tree:
    switches:
      - {switch: top, children: "s[1-2]"}
      - {switch: s1, nodes: "node[01-04]"}
      - {switch: s2, nodes: "node[05-08]"}
- topology: pairs
  block:
    block_sizes: [2]
    blocks:
      - {block: a, nodes: "node01,node08"}
      - {block: b, nodes: "node02,node07"}
- topology: none
  flat: true
"""

SIXTEEN = dict(nodes="node[01-16]", topology="block", slurmd=False, files={
    "topology.conf": "".join(f"BlockName=b{i} Nodes=node[{4 * i - 3:02}-{4 * i:02}]\n"
                             for i in range(1, 5)) + "BlockSizes=4,8,16\n"})


def blocks_of(nodes):
    return sorted((int(node[-2:]) - 1) // 4 + 1 for node in nodes)


@pytest.mark.since(25, 11)
def test_native_jobs_are_charged_by_strata_and_the_reverse(make_cluster):
    native = re.sub(r"layer_name: \w+, ", "", RESOURCES)
    cluster = make_cluster(**site(resources=native, strata=False))
    first = cluster.start_job("-w node01 --resources=seat:2")
    second = cluster.start_job("-N3 -w node[01-03] --resources=power:full,seat:1,link:2")
    cluster.cancel(first)
    waiting = cluster.submit("-N3 --resources=power:full")
    assert cluster.waits(waiting)
    assert "seat(node[01-08]):1" in cluster.run(f"scontrol show job {second}")
    cluster.strata = True
    cluster.restart()
    assert cluster.used() == {"power/node[01-04]": 300, "power/node[01-08]": 300,
                              "seat/node[01-08]": 1, "link/node[01-04]": 2, "link/node[01-08]": 2}
    wait_for(lambda: "needs 300 of power" in cluster.comment(waiting), "the reason")
    cluster.start_job("-t5 -w node05 --resources=power:50")
    cluster.strata = False
    cluster.restart()
    rows = re.findall(r"=(\w+) Total=\d+ Used=([1-9]\d*).*Nodes=(\S+)",
                      cluster.run("scontrol -o show licenses"))
    assert {("power", "350", "node[01-08]"), ("link", "2", "node[01-08]")} <= set(rows)
    # Slurm picks the paying layer again.
    assert [used for name, used, _ in rows if name == "seat"] == ["1"]
    assert cluster.waits(waiting) and cluster.job(waiting)["Licenses"] == "power:100"


def test_native_jobs_of_the_first_two_modes_keep_their_charges(make_cluster):
    native = re.sub(r"layer_name: \w+, ", "", SEATS + LINKS)
    cluster = make_cluster(**site(resources=native, strata=False))
    first = cluster.start_job("-w node01 -L seat:2")
    cluster.start_job("-w node02 -L seat:1,link:2")
    cluster.cancel(first)
    cluster.strata = True
    cluster.restart()
    assert cluster.used() == {"seat/node[01-08]": 1, "link/node[01-04]": 2, "link/node[01-08]": 2}


def test_mode_3_in_slurms_own_file_is_capped_and_warned_of_on_25_05(make_cluster):
    cluster = make_cluster(**site(resources=POWER, slurmd=False))
    cluster.stop_controller()
    (cluster.folder / MODE_3_FILE).rename(cluster.folder / "resources.yaml")
    cluster.start_controller()
    cluster.start_job("-N5 --resources=power:full")
    assert cluster.waits(cluster.submit("--resources=power:full")) == "Licenses"
    warned = "warning: Slurm 25.05 logs an error" in cluster.run("strata check")
    assert warned == ('Unknown flag "MODE_3"' in cluster.log()) == (VERSION == (25, 5))


def test_native_reservation_stops_start_up_and_is_kept(make_cluster):
    cluster = make_cluster(**site(resources=LINKS, strata=False))
    cluster.run("scontrol create reservation=old start=now duration=60 users=root "
                "flags=license_only licenses=link(node[01-04]):2")
    cluster.stop_controller()
    saved = (cluster.folder / "state/resv_state").read_bytes()
    cluster.strata = True
    with pytest.raises(Refused, match=r"holds link\(node\[01-04\]\):2 .* does not honour"):
        cluster.restart()
    assert (cluster.folder / "state/resv_state").read_bytes() == saved


def test_kills_during_start_up_lose_no_request(make_cluster):
    cluster = make_cluster(**site(slurmd=False))
    cluster.start_job("-N3 --resources=power:full,seat:1")
    waiting = cluster.submit("-N3 --resources=power:full")
    before = cluster.used()
    cluster.stop_controller()
    for milliseconds in range(10, 400, 15):
        how = "KILL" if milliseconds % 2 else "TERM"
        cluster.attempt(f"timeout -k 9 -s {how} {milliseconds / 1000} slurmctld -D")
    cluster.start_controller()
    assert (cluster.used(), cluster.job(waiting)["Licenses"]) == (before, "power:100")


def test_layers_that_slurm_itself_refuses(make_cluster):
    """Two roots, uneven depth, and two MODE_3 resources in one job."""
    power = POWER.replace("01-08", "01-06").replace("05-08", "07-08")
    cluster = make_cluster(**site(resources=power + power.replace("power", "cooling")))
    cluster.start_job("-w node01,node07 --resources=power:5,cooling:7")
    assert cluster.used() == {"power/r1": 5, "power/r2": 5, "power/hall": 5,
                              "cooling/r1": 7, "cooling/r2": 7, "cooling/hall": 7}


def test_each_partition_has_its_own_topology(make_cluster):
    cluster = make_cluster(slurmd=False, files={"topology.yaml": SEVERAL, "resources.yaml": POWER},
                           lines=["PartitionName=t Nodes=ALL Default=YES",
                                  "PartitionName=b Nodes=ALL Topology=pairs",
                                  "PartitionName=f Nodes=ALL Topology=none"])
    assert cluster.nodes_of(cluster.submit("-p b -N2 --resources=power:1")) == ["node01", "node08"]
    assert cluster.nodes_of(cluster.submit("-N3 -x node[01-02,08]")) == expand("node[05-07]")
    cluster.start_job("-p f -N4 --resources=power:full")
    assert cluster.used() == {"power/r1": 201, "power/r2": 201, "power/hall": 402}
    assert "BlockName=a" in cluster.run("scontrol show topology pairs")


@pytest.mark.since(26, 5)
@pytest.mark.parametrize("topology", [
    'ring: {rings: [{ring: r, nodes: "node[01-08]"}]}',
    'torus3d: {toruses: [{name: t, dims: {x: 8, y: 1, z: 1}, nodes: "node[01-08]",'
    ' placements: [{dims: {x: 1, y: 1, z: 1}}, {dims: {x: 2, y: 1, z: 1}}]}]}',
])
def test_caps_hold_on_slurms_own_topologies(make_cluster, topology):
    cluster = make_cluster(slurmd=False, files={
        "topology.yaml": f"- topology: other\n  {topology}\n", "resources.yaml": POWER})
    cluster.start_job("-w node01 --resources=power:200")
    nodes = cluster.nodes_of(cluster.submit("-N2 --resources=power:full"))
    assert len(nodes) == 2 and cluster.used()["power/r1"] <= 300
    assert cluster.waits(cluster.submit("-N2 --resources=power:full")) == "Licenses"


def test_nodes_join_and_leave_as_with_stock(make_cluster):
    steps = ["scontrol update nodename=node04 topology=net:top:s2,pairs:a",
             "scontrol update nodename=node04 topology=net:s2,pairs:a",
             "scontrol create nodename=node09 cpus=4 state=cloud topology=net:top:s3,pairs:b",
             "scontrol update nodename=node03 topology=net:nowhere",
             "scontrol delete nodename=node09"]
    clusters = [make_cluster(slurmd=False, strata=strata, files={"topology.yaml": SEVERAL},
                             settings={"MaxNodeCount": "12"}) for strata in (False, True)]
    for step in steps:
        assert len({cluster.attempt(step).returncode for cluster in clusters}) == 1, step
        stock, strata = (re.findall(r"Name=\w+|Nodes=\S+", cluster.run(
            "scontrol show topology net") + cluster.run("scontrol show topology pairs"))
            for cluster in clusters)
        assert strata == stock, step
        assert clusters[1].run("scontrol show topoconf") == clusters[0].run(
            "scontrol show topoconf"), step
    assert clusters[1].nodes_of(clusters[1].submit("-N5")) == expand("node[04-08]")


def test_strata_command_follows_moved_nodes(make_cluster):
    cluster = make_cluster(slurmd=False, files={"topology.yaml": SEVERAL},
                           settings={"MaxNodeCount": "12"})
    cluster.run("scontrol update nodename=node01 topology=net:s2")
    cluster.run("scontrol create nodename=node09 cpus=4 state=cloud topology=net:top:s3,pairs:b")
    report = json.loads(cluster.run("strata show --json"))
    assert {unit["name"]: unit["nodes"] for topology in report["topologies"]
            for unit in topology.get("units", []) if unit["name"] != "top"} == {
        "s1": "node[02-04]", "s2": "node[01,05-08]", "s3": "node09",
        "a": "node08", "b": "node[02,07,09]"}


def test_dynamic_node_joins_an_empty_block_and_its_layer(make_cluster):
    cluster = make_cluster(**site("block", nodes="node[01-04]", settings={"MaxNodeCount": "9"},
                                  files={"topology.conf": "BlockName=b1\nBlockSizes=2\n"}))
    cluster.start_node("node07", "-Z", "--conf",
                       f"CPUs=4 Port={cluster.port + 50} Topology=default:b1")
    wait_for(lambda: "node07" in cluster.run("scontrol show topology"), "the node to register")
    assert cluster.nodes_of(cluster.submit("--resources=power:full")) == ["node07"]
    assert cluster.reconfigure()
    assert "Nodes=node07" in cluster.run("scontrol show topology")
    assert cluster.used() == {"power/r2": 100, "power/hall": 100}


@pytest.mark.since(25, 11)
def test_node_is_still_in_its_block_after_powering_down(make_cluster):
    cluster = make_cluster(**site("block", slurmd=False, settings={
        "SuspendProgram": "/bin/true", "ResumeProgram": "/bin/true", "SuspendTime": "9999",
        "SuspendTimeout": "1", "SlurmctldParameters": "power_save_interval=1"}))
    before = cluster.run("scontrol show topology")
    cluster.run("scontrol update nodename=node01 topology=default:b1")
    cluster.run("scontrol update nodename=node02 topology=default:b2")
    cluster.run("scontrol update nodename=node[01-03] state=power_up")
    wait_for(lambda: "POWERING_UP" in cluster.run("scontrol show node node03"), "the resume")
    cluster.run("scontrol update nodename=node[01-03] state=power_down_force")
    wait_for(lambda: cluster.run("scontrol show topology") == before, "the nodes to power down")
    wait_for(lambda: "POWERED_DOWN" in cluster.run("scontrol show node node03"), "the suspend")
    assert cluster.nodes_of(cluster.submit("-N4 -w node[01-03]")) == expand("node[01-04]")


@pytest.mark.since(25, 11)
def test_segment_options(make_cluster):
    cluster = make_cluster(**SIXTEEN)
    cluster.start_job("--exclusive -w node[01-04]")
    for options, expected in {
        "-N4 --segment=2": [2, 2, 2, 2],
        "-N4 --segment=2 --spread-segments": [2, 2, 3, 3],
        "-N8 --segment=4 --consolidate-segments": [3] * 4 + [4] * 4,
        "-N4 --segment=2 --spread-segments --consolidate-segments": [3, 3, 4, 4],
        "-N6 --segment=6": [3, 3, 3, 3, 4, 4],
    }.items():
        job = cluster.submit(f"--exclusive {options}")
        assert blocks_of(cluster.nodes_of(job)) == expected, options
        cluster.cancel(job)
    assert cluster.waits(cluster.submit("--exclusive -N12 --segment=6"))
    cluster.cancel(1)
    assert len(cluster.nodes_of(job + 1)) == 12


@pytest.mark.since(25, 11)
def test_segments_reach_the_imex_plugin_and_survive_a_switch_to_stock(make_cluster):
    cluster = make_cluster(**SIXTEEN | {"slurmd": True}, settings={
        "SwitchType": "switch/nvidia_imex", "DebugFlags": "Switch", "SlurmctldDebug": "verbose"})
    job = cluster.start_job("-N8 --segment=4 --network=unique-channel-per-segment")
    assert re.findall(r"with node_list (\S+)", cluster.log()) == ["node[01-04]", "node[05-08]"]
    for cluster.strata in (False, True):
        cluster.restart(signal.SIGTERM)
        assert cluster.job(job)["NodeList"] == "node[01-08]"


@pytest.mark.since(26, 5)
def test_topology_pending_reasons(make_cluster):
    reasons = []
    for strata in (False, True):
        cluster = make_cluster(**SIXTEEN, strata=strata)
        for node in (1, 5, 9, 13):
            cluster.start_job(f"--exclusive -w node{node:02}")
        for options in ("-N4", "-N8 --segment=4"):
            reasons.append(cluster.waits(job := cluster.submit(f"--exclusive {options}")))
            cluster.cancel(job)
    assert reasons[:2] == reasons[2:]
    assert "Resources" not in reasons


def test_bad_move_is_refused(make_cluster):
    cluster = make_cluster(**site("block", slurmd=False))
    with pytest.raises(Rejected):
        cluster.run("scontrol update nodename=node01 topology=default:b9")
    # To undo a move, 25.05 takes the node out of every topology.
    kept = "node[02-04]" if VERSION == (25, 5) else "node[01-04]"
    assert f"Nodes={kept}" in cluster.run("scontrol show topology")

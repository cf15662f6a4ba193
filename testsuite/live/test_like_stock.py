# SPDX-License-Identifier: GPL-2.0-or-later
"""What Strata must do just as stock Slurm does, seen on two live clusters."""
import re
from collections import Counter

import pytest

from cluster import STOCK, VERSION, wait_for
from sites import site

TREE = """\
SwitchName=top Switches=p[1-2] LinkSpeed=100
SwitchName=p1 Switches=s1,s2
SwitchName=p2 Switches=s3
SwitchName=s1 Nodes=node07,node08
SwitchName=s2 Nodes=node[01-02]
SwitchName=s3 Nodes=node[03-04]
SwitchName=island Nodes=node[05-06]
"""

BLOCKS = """\
BlockName=b1 Nodes=node[09-10]
BlockName=b2 Nodes=node01,node02
BlockName=b3 Nodes=node[03-04]
BlockName=b4 Nodes=node[05-06]
BlockName=b5 Nodes=node[07-08]
BlockName=b6 Nodes=node[11-12]
BlockName=b7 Nodes=node[13-14]
BlockSizes=2,4,8,16
"""

SITES = {
    "tree": dict(topology="tree", files={"topology.conf": TREE}),
    "block": dict(topology="block", files={"topology.conf": BLOCKS}, nodes="node[01-14]"),
    "none": dict(),
}


@pytest.fixture
def pair(make_cluster):
    def make(kind, **options):
        return [make_cluster(strata=strata, **SITES[kind], **options) for strata in (False, True)]
    return make


def assert_same(clusters, command):
    stock, strata = (cluster.attempt(command) for cluster in clusters)
    assert (strata.stdout, strata.returncode) == (stock.stdout, stock.returncode), command
    return strata.stdout


@pytest.mark.parametrize("kind", SITES)
def test_show_topology(pair, kind):
    clusters = pair(kind, slurmd=False)
    filters = (["s1", "b2", "node03", "node[01,03]", "nothing"] if VERSION < (25, 5) else
               ["unit=s1", "unit=b2", "node=node03", "node=node[01,03]", "unit=nothing"])
    everything = assert_same(clusters, "scontrol show topology")
    assert ("Nodes=" in everything) == (kind != "none")
    for word in filters:
        assert_same(clusters, f"scontrol show topology {word}")
    # A client that has only Slurm's own plugins.
    conf = clusters[1].folder / "slurm.conf"
    stock_conf = conf.with_name("stock.conf")
    stock_conf.write_text(conf.read_text() + f"PluginDir={STOCK}\n")
    assert clusters[1].run(f"env SLURM_CONF={stock_conf} scontrol show topology") == everything


@pytest.mark.parametrize("kind", SITES)
def test_topology_address(pair, kind):
    clusters = pair(kind)
    for node in ("node01", "node05"):
        assert node in assert_same(clusters, f"srun -w {node} printenv SLURM_TOPOLOGY_ADDR "
                                             "SLURM_TOPOLOGY_ADDR_PATTERN")


@pytest.mark.parametrize("kind, lists", [
    ("tree", ["switch{p1}", "switch{s3}", "switchwith{node07}"]),
    ("block", ["block{b3}", "blockwith{node09}"]),
])
def test_hostlist_functions(pair, kind, lists):
    clusters = pair(kind, slurmd=False)
    for i, hosts in enumerate(lists):
        assert_same(clusters, f"scontrol create partitionname=p{i} nodes={hosts}")
        assert "node" in assert_same(clusters, f"sinfo -h -p p{i} -o %N")


@pytest.mark.parametrize("kind, option", [
    ("tree", "SwitchAsNodeRank"),
    pytest.param("block", "BlockAsNodeRank", marks=pytest.mark.since(25, 11)),
])
def test_node_ranking(pair, kind, option):
    clusters = pair(kind, slurmd=False, settings={"TopologyParam": option})
    orders = [[line.split()[0] for line in cluster.run("scontrol -o show nodes").splitlines()]
              for cluster in clusters]
    assert orders[0] == orders[1] != sorted(orders[1])


@pytest.mark.since(26, 5)
@pytest.mark.parametrize("kind, hosts", [("tree", "node[01-02,07-08]"),
                                         ("block", "node[01-02,09-10]")])
def test_task_order(pair, kind, hosts):
    outputs = [sorted(cluster.run(f"srun -l -N4 -w {hosts} printenv SLURMD_NODENAME").splitlines())
               for cluster in pair(kind)]
    assert outputs[0] == outputs[1]
    assert "node01" not in outputs[1][0]


def test_fragmentation_score(pair):
    settings = {"DebugFlags": "Backfill,BackfillMap", "SlurmctldDebug": "verbose",
                "SchedulerParameters": "bf_interval=1,bf_topopt_enable"}
    scores = []
    for cluster in pair("block", slurmd=False, settings=settings):
        cluster.start_job("--exclusive -w node03")
        seen = len(cluster.log())
        cluster.submit("--exclusive -N2 -w node03")
        wait_for(lambda c=cluster, at=seen: re.search(
            "(?s)to start at.*completed testing", c.log()[at:]), "a backfill cycle")
        scores.append(set(re.findall(r"Fragmentation:(\d+)", cluster.log()[seen:])) - {"0"})
    assert scores[0] == scores[1] != set()


@pytest.mark.parametrize("options", ["-N4 -n16", "-N4 -n6 -c2", "-N6 -n9", "-N4 -n16 --exclusive"])
def test_segments_share_the_tasks_equally(pair, options):
    def by_block(cluster):
        names = cluster.run(f"srun {options} --segment=2 printenv SLURMD_NODENAME").split()
        return sorted(Counter((int(name[-2:]) + 1) // 2 for name in names).values())

    stock, strata = map(by_block, pair("block", hardware="CPUs=8"))
    assert len(set(strata)) == 1 and sum(strata) == sum(stock)
    assert strata == stock or "-n16" not in options  # Stock's own are not always equal.


@pytest.mark.parametrize("kind, text", [
    ("tree", "SwitchName=a Nodes=host[1,4]\nSwitchName=b Nodes=host[2-3]\n"),
    ("block", "BlockName=a Nodes=host[1,4]\nBlockName=b Nodes=host[2-3]\nBlockSizes=2\n")])
def test_topology_may_name_hosts(make_cluster, kind, text):
    for strata in (False, True):
        cluster = make_cluster(
            nodes="n[1-4]", topology=kind, slurmd=False, strata=strata,
            files={"topology.conf": text},
            node_options={f"n{i}": f"NodeHostname=host{i}" for i in range(1, 5)})
        assert cluster.nodes_of(cluster.submit("-N2 -w n1")) == ["n1", "n4"]
    assert "does not know" not in cluster.log() + cluster.run("strata check")
    assert "n[2-3]" in cluster.run("strata place -N2")


@pytest.mark.parametrize("topology", ["tree", "block", None])
def test_a_reservation_of_cores_takes_the_fewest_nodes(make_cluster, topology):
    cluster = make_cluster(**site(topology, resources=None))
    for cores, nodes in ((4, 1), (6, 2)):
        cluster.run(f"scontrol create reservation=c{cores} start=now duration=9 users=root "
                    f"corecnt={cores}")
        assert f"NodeCnt={nodes} CoreCnt={cores} " in cluster.run(
            f"scontrol show reservation c{cores}")

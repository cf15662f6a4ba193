# SPDX-License-Identifier: GPL-2.0-or-later
"""Whatever stock Slurm places legally, Strata places: two live clusters in one random state."""
import random
import re

import pytest

from cluster import expand

TREE = """\
SwitchName=a Nodes=node[01-03]
SwitchName=b Nodes=node[04-06]
SwitchName=c Nodes=node[07-09]
SwitchName=d Nodes=node[10-12]
SwitchName=p Switches=a,b
SwitchName=top Switches=p,c
"""
BLOCKS = "".join(f"BlockName=b{i} Nodes=node[{2 * i + 1:02}-{2 * i + 2:02}]\n" for i in range(6))
BLOCKS += "BlockSizes=2,8\n"
NODES = expand("node[01-12]")
HARDWARE = {"node[01-02,11]": "CPUs=8 RealMemory=8000 Features=big Weight=5",
            "node[05,07]": "Features=big", "node08": "CPUs=2"}


def is_legal(topology, nodes, options):
    numbers = [int(node[-2:]) - 1 for node in nodes]
    if topology == "tree":
        return "--contiguous" in options or len({n // 9 for n in numbers}) == 1
    if "--segment" in options:
        return all(numbers.count(n ^ 1) for n in numbers)
    size, below = (2, 2) if len(nodes) <= 2 else (8, 2) if len(nodes) <= 8 else (99, 8)
    return (len({n // size for n in numbers}) == 1
            and len({n // below for n in numbers}) <= -(-len(nodes) // below))


def random_job(rng, topology):
    n = rng.choice([1, 1, 2, 2, 3, 4, 5, 6])
    size = rng.choice([
        f"-N{n}", f"-N{n}-{n + 3}", f"-N{n},{n + 2},{n + 5}", f"-n{rng.randint(1, 24)}",
        f"-n{n} -c{rng.randint(2, 5)}", f"-N{n} -n{n * rng.randint(1, 5)}",
        f"-N{n} --ntasks-per-node={rng.randint(1, 5)}", f"-n{2 * n} --ntasks-per-node=2",
        f"-N{n} --gpus-per-node={rng.randint(1, 2)}", f"--gpus={rng.randint(1, 7)}",
        f"-N{n} --gpus={n + rng.randint(0, n)}", f"-n{n} --gpus-per-task={rng.randint(1, 2)}",
        f"--gpus={n} --cpus-per-gpu=2", f"-N{n + 1} -w {rng.choice(NODES)}"])
    extras = ["--exclusive", f"--mem={rng.choice([500, 3000, 6000])}", "-C big",
              f"-x {rng.choice(NODES)}"]
    if topology == "tree":
        extras += ["--contiguous", "--switches=2@0"]
    elif re.match(r"-N[246] ", size + " ") and "-w" not in size:
        extras += ["--segment=2"] * 3
    return " ".join([size, *{extra for extra in extras if rng.random() < 0.15}])


def allocate(cluster, options):
    """The job and its nodes, if it can start at once."""
    result = cluster.attempt(f"salloc --no-shell --immediate -t60 {options}")
    if result.returncode:
        return None, []
    job = int(re.search(r"allocation (\d+)", result.stderr)[1])
    return job, expand(cluster.jobs(f"-j {job}")[job]["NodeList"])


def release(cluster, which):
    cluster.run(f"scancel {which}")
    cluster.wait_released()


def place(cluster, options):
    job, nodes = allocate(cluster, options)
    if job:
        release(cluster, job)
    return nodes


@pytest.mark.usefixtures("both_searches")
@pytest.mark.parametrize("topology", ["tree", "block"])
def test_strata_places_what_stock_does(make_cluster, pytestconfig, topology):
    rng = random.Random(pytestconfig.getoption("seed"))
    clusters = [make_cluster(
        nodes="node[01-12]", topology=topology, strata=strata, gpus=2, node_options=HARDWARE,
        files={"topology.conf": TREE if topology == "tree" else BLOCKS},
        settings={"SelectTypeParameters": "CR_Core_Memory", "DefMemPerCPU": "100"})
        for strata in (False, True)]
    compared = more = 0
    for _ in range(pytestconfig.getoption("rounds") or 8):
        state = [f"-w {node} -c{rng.choice([1, 2, 2, 4])} --mem={rng.choice([100, 2000])} "
                 f"{rng.choice(['', '--gpus=1'])}" for node in rng.sample(NODES, rng.randint(0, 7))]
        for cluster in clusters:
            release(cluster, "--me")
            for options in state:
                allocate(cluster, options)
        for options in [random_job(rng, topology) for _ in range(15)]:
            stock, strata = (place(cluster, options) for cluster in clusters)
            assert not strata or is_legal(topology, strata, options), (state, options, strata)
            if stock and is_legal(topology, stock, options):
                assert strata, (state, options, stock)
                compared += 1
            more += bool(strata and not stock)
    print(f"{topology}: Strata placed all {compared} that stock did legally, and {more} more")
    assert compared >= 30

# SPDX-License-Identifier: GPL-2.0-or-later
"""Stock Slurm and Strata in real controllers, turn about on the same states.

Arguments choose the rows whose titles have one of those words.
"""
from __future__ import annotations

import os
import random
import re
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Iterator

from cluster import TOP, VERSION, Cluster, wait_for

LEAF, POD, ROUNDS, LONG = 16, 15, 3, 900
WHOLE = "--exclusive"
BOTH = (False, True)
Timing = tuple[str, float, int]


@dataclass
class Site:
    count: int
    topology: str | None
    power: int = 0  # the root's cap; each leaf's is for 10 of its nodes
    options: dict[str, Any] = field(default_factory=dict)
    drained: bool = True
    layer: int = LEAF  # nodes in each of the lowest layers

    def files(self) -> dict[str, str]:
        leaves = [f"n[{i:05}-{i + LEAF - 1:05}]" for i in range(0, self.count, LEAF)]
        pods = range(0, len(leaves), POD)
        tree = [f"SwitchName=l{i} Nodes={nodes}" for i, nodes in enumerate(leaves)]
        tree += [f"SwitchName=p{i} Switches=l[{i}-{min(i + POD, len(leaves)) - 1}]" for i in pods]
        tree += ["SwitchName=top Switches=" + ",".join(f"p{i}" for i in pods)]
        blocks = [f"BlockName=b{i} Nodes={nodes}" for i, nodes in enumerate(leaves)]
        blocks += ["BlockSizes=16,64,256"]
        files = {"topology.conf": "\n".join(tree if self.topology == "tree" else blocks) + "\n"}
        if self.power:
            layers = [(f"n[{i:05}-{i + self.layer - 1:05}]", 10000)
                      for i in range(0, self.count, self.layer)] + [(self.nodes(), self.power)]
            files["resources.yaml"] = "- resource: power\n  mode: MODE_3\n  layers:\n" + "".join(
                f'  - {{nodes: ["{nodes}"], count: {count}}}\n' for nodes, count in layers)
        return files

    def nodes(self) -> str:
        return f"n[00000-{self.count - 1:05}]"

    def unavailable(self) -> list[int]:
        """Half of the nodes: for a tree at random, and for blocks by halves of a block."""
        step = 1 if self.topology == "tree" else LEAF // 2
        rng = random.Random(1)
        return [i + j for i in rng.sample(range(0, self.count, step), self.count // step // 2)
                for j in range(step)] if self.drained else []


def hostlist(numbers: list[int]) -> str:
    return "n[" + ",".join(f"{i:05}" for i in sorted(numbers)) + "]"


@contextmanager
def controllers(site: Site) -> Iterator[list[Cluster]]:
    """Stock's, then Strata's."""
    clusters = []
    settings = {"SchedulerParameters": "bf_interval=-1,batch_sched_delay=0,sched_min_interval=0",
                "MessageTimeout": "100", "SlurmctldDebug": "info"}
    options: dict[str, Any] = {"hardware": "Sockets=2 CoresPerSocket=32 RealMemory=256000"}
    options |= site.options
    options["settings"] = settings | site.options.get("settings", {})
    try:
        for strata in BOTH:
            cluster = Cluster(nodes=site.nodes(), topology=site.topology, files=site.files(),
                              strata=strata, slurmd=False, **options)
            clusters.append(cluster)
            timer = cluster.folder / "timer.so"
            subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-D_GNU_SOURCE", "-o", timer,
                            TOP / "testsuite/bench/timer.c"], check=True)
            cluster.daemon_env = {"LD_PRELOAD": str(timer), "STRATA_TIMES": f"{timer}.log"}
            cluster.start()
            away = site.unavailable()
            for i in range(0, len(away), 8000):
                cluster.run(f"scontrol update nodename={hostlist(away[i:i + 8000])} "
                            "state=drain reason=bench")
        yield clusters
    finally:
        for cluster in clusters:
            cluster.stop()


def timings(cluster: Cluster) -> list[Timing]:
    """What was called, for how many milliseconds, and with what result."""
    text = Path(cluster.daemon_env["STRATA_TIMES"]).read_text()
    return [(what, int(ns) / 1e6, int(detail))
            for what, ns, detail in re.findall(r"(\w+) (\d+) (-?\d+)\n", text)]


def process_ms(cluster: Cluster) -> float:
    """The CPU time of all the controller's threads, past and present."""
    return 1000 * time.clock_gettime(~cluster.pid() << 3 | 2)


def report(title: str, stock: float, strata: float, target: float, unit: str = "ms") -> None:
    ratio = stock / strata
    print(f"| {title} | {stock:,.2f} {unit} | {strata:,.2f} {unit} | {ratio:.1f} | {target:g}"
          f"{'' if ratio >= target else ', short'} |", flush=True)


def select(cluster: Cluster, options: str, jobs: int, placed: bool) -> tuple[list[float], float]:
    """The times of the scheduler's selections for some jobs, and the controller's CPU for each."""
    seen, before = len(timings(cluster)), process_ms(cluster)

    def selections() -> list[float]:
        return [ms for what, ms, rc in timings(cluster)[seen:]
                if what == "run_now" and (rc == 0) == placed]

    ids = [cluster.submit(options) for _ in range(jobs)]
    wait_for(lambda: len(selections()) >= (jobs if placed else 1), f"{options}", LONG)
    spent = process_ms(cluster) - before
    times = selections()
    cluster.run("scancel " + " ".join(map(str, ids)))
    return times, spent / jobs


def selection_row(clusters: list[Cluster], title: str, options: str, target: float, jobs: int = 8,
                  placed: bool = True, whole_target: float = 0) -> None:
    times: list[list[float]] = [[], []]
    totals = [0.0, 0.0]
    for _ in range(ROUNDS):
        for i, cluster in enumerate(clusters):
            some, total = select(cluster, options, jobs, placed)
            times[i] += some
            totals[i] += total / ROUNDS
    report(title, statistics.mean(times[0]), statistics.mean(times[1]), target)
    if whole_target:
        report(f"{title}: the whole controller", totals[0], totals[1], whole_target)


def stage(cluster: Cluster, *names: str) -> tuple[float, float]:
    """Milliseconds, and megabytes kept, of the first calls of those names."""
    calls = [next(call for call in timings(cluster) if call[0] == name) for name in names]
    return sum(call[1] for call in calls), sum(call[2] for call in calls) / 1e6


def tree_6k() -> None:
    with controllers(Site(6000, "tree")) as clusters:
        selection_row(clusters, "16 whole nodes, tree, 6k", f"{WHOLE} -N16", 10)
        selection_row(clusters, "128 whole nodes, tree, 6k", f"{WHOLE} -N128", 5)
        selection_row(clusters, "1,024 whole nodes, tree, 6k", f"{WHOLE} -N1024", 1.5, jobs=2)


def block_6k() -> None:
    site = Site(6000, "block")
    with controllers(site) as clusters:
        selection_row(clusters, "16 whole nodes, block, 6k", f"{WHOLE} -N16", 10)
        for cluster in clusters:
            firsts = sorted(set(range(0, site.count, LEAF)) - set(site.unavailable()))
            cluster.start_job(f"{WHOLE} --segment=1 -N{len(firsts)} -x "
                              + hostlist(sorted(set(range(site.count)) - set(firsts))))
        selection_row(clusters, "A block job that does not fit, 6k", f"{WHOLE} -N16", 10, 1, False)


def shared_nodes_6k() -> None:
    with controllers(Site(6000, "tree")) as clusters:
        for cluster in clusters:
            for cores, count in ((8, 2400), (24, 1200), (16, 600)):
                cluster.start_job(f"-N{count} --ntasks-per-node={cores}")
        selection_row(clusters, "One core on partly used nodes, 6k", "-n1", 2)
        selection_row(clusters, "-n512 on partly used nodes, 6k", "-n512", 2)


def gpus_6k() -> None:
    options = {"hardware": "Sockets=4 CoresPerSocket=72 RealMemory=512000", "gpus": 4}
    with controllers(Site(6000, "tree", options=options)) as clusters:
        selection_row(clusters, "16 nodes of 288 cores and 4 GPUs, 6k",
                      f"{WHOLE} -N16 --gpus-per-node=4", 30)


def flat_6k() -> None:
    with controllers(Site(6000, None)) as clusters:
        selection_row(clusters, "16 whole nodes, no topology, 6k", f"{WHOLE} -N16", 1)


def large_16k() -> None:
    with controllers(Site(16384, "tree")) as clusters:
        selection_row(clusters, "16 whole nodes, tree, 16k", f"{WHOLE} -N16", 10, 40,
                      whole_target=2.5)
    with controllers(Site(16384, "block")) as clusters:
        selection_row(clusters, "1,024 nodes in segments of 16, 16k",
                      f"{WHOLE} -N1024 --segment=16", 15, 3, whole_target=5)


def huge_64k() -> None:
    with controllers(Site(64512, "tree")) as clusters:
        stock = stage(clusters[0], "topology_g_build_config")
        strata = stage(clusters[1], "select_g_init", "topology_g_build_config")
        report("Loading a tree of 4,300 switches", stock[0], strata[0], 100)
        report("The memory of that tree", stock[1], strata[1], 10, "MB")
        selection_row(clusters, "16 whole nodes, tree, 64k", f"{WHOLE} -N16", 30)


def power_6k() -> None:
    with controllers(Site(6000, "tree", power=200000)) as clusters:
        job = f"{WHOLE} -N128 --resources=power:1000"
        selection_row(clusters, "128 nodes under MODE_3 caps, tree, 6k", job, 1, jobs=1)
        for cluster in clusters:
            cluster.start_job(job)
        selection_row(clusters, "128 nodes refused for MODE_3, tree, 6k", job, 1000, 1, False)


def backfill(title: str, site: Site, request: str) -> None:
    cycle = ("bf_interval=5,bf_max_job_test=2000,bf_max_time=600,bf_yield_interval=10000000,"
             "bf_continue,bf_window=10080,bf_resolution=3600,bf_node_space_size=4000,"
             "batch_sched_delay=0,default_queue_depth=3000,max_sched_time=30")
    site.options = {"settings": {"SchedulerParameters": cycle}}
    spent = []
    with controllers(site) as clusters:
        for cluster in clusters:
            rng = random.Random(2)
            for _ in range(20):
                cluster.submit(f"{WHOLE} --array=1-100 -N{rng.choice([1, 1, 2])} "
                               f"-t{rng.randint(60, 1400)} {request}")
            wait_for(lambda: not cluster.run("squeue -h -t PD"), "the running jobs", LONG)
            cluster.run("scontrol update partition=all state=down")
            for _ in range(2000):
                cluster.submit(f"{WHOLE} -N{rng.choice([16, 32, 64])} "
                               f"-t{rng.randint(60, 600)} {request}")
            cluster.run("sdiag --reset")
            cluster.run("scontrol update partition=all state=up")
            depth = r"Last depth cycle: (\d+)"
            wait_for(lambda: int(re.findall(depth, cluster.run("sdiag"))[0]) > 1900
                     and cluster.cycles()[1] > 0, "a backfill cycle", LONG)
            spent.append(int(re.findall(r"Last cycle: +(\d+)", cluster.run("sdiag"))[1]) / 1e6)
            cluster.stop_controller()
    report(title, spent[0], spent[1], 3, "s")


def backfill_plain() -> None:
    backfill("A backfill cycle, 6k", Site(6000, "tree"), "")


def backfill_power() -> None:
    backfill("A backfill cycle under a power cap, 6k", Site(6000, "tree", power=1500000),
             "--resources=power:500")


def layers_5k() -> None:
    """Each figure is start-up with the layers less start-up without."""
    hooks = ("select_g_init", "topology_g_build_config", "select_g_node_init",
             "select_g_reconfigure")
    spent = []
    for power in (0, 10**9):
        with controllers(Site(20000, None, power, drained=False, layer=4)) as clusters:
            spent.append((process_ms(clusters[0]), stage(clusters[1], *hooks)[0]))
    report("Loading 5,000 MODE_3 layers", spent[1][0] - spent[0][0], spent[1][1] - spent[0][1], 20)


def main() -> None:
    rows = [tree_6k, block_6k, shared_nodes_6k, gpus_6k, flat_6k, large_16k, huge_64k,
            backfill_plain]
    if VERSION >= (25, 11):
        rows += [power_6k, backfill_power, layers_5k]
    print(f"Slurm {VERSION[0]}.{VERSION[1]:02}, {os.cpu_count()} cores\n"
          "| Work | Stock | Strata | Ratio | Goal |\n|---|---|---|---|---|", flush=True)
    for row in rows:
        if not sys.argv[1:] or any(word in row.__name__ for word in sys.argv[1:]):
            row()


if __name__ == "__main__":
    main()

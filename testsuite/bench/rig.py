# SPDX-License-Identifier: GPL-2.0-or-later
"""Large clusters without slurmd, whose controllers time their calls into the plugins."""
from __future__ import annotations

import itertools
import math
import os
import random
import re
import statistics
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Iterator

from cluster import PREFIX, TOP, VERSION, Cluster, wait_for

LEAF, POD, LONG = 16, 15, 900
Timing = tuple[str, float, int]
RELEASED = os.environ.get("STRATA_RELEASED")  # if set, that Strata takes stock's place
MORE_ROUNDS = 6 if RELEASED else 1  # two Stratas differ by less than the noise of a few
_SERIALS = itertools.count(1)


@dataclass
class Site:
    count: int
    topology: str | None
    power: int = 0  # the root's cap
    options: dict[str, Any] = field(default_factory=dict)
    drained: bool = True
    layer: int = LEAF  # nodes in each of the lowest layers
    leaf_cap: int = 10000  # of each of those
    stock_has_layers: bool = True
    rates: str = ""  # that key of power
    fabric_leaf: int = 0  # if set, Strata's blocks are on a tree with leaves of so many nodes

    def fabric(self) -> str:
        def units(noun: str, size: int) -> list[str]:
            return [f'{{{noun}: u{i // size}, '
                    f'nodes: "n[{i:05}-{min(i + size, self.count) - 1:05}]"}}'
                    for i in range(0, self.count, size)]

        leaves, width = units("switch", self.fabric_leaf), 16 * LEAF // self.fabric_leaf
        pods = [f'{{switch: p{i // width}, children: "u[{i}-{min(i + width, len(leaves)) - 1}]"}}'
                for i in range(0, len(leaves), width)]
        switches = [*leaves, *pods, f'{{switch: top, children: "p[0-{len(pods) - 1}]"}}']
        return ("- {topology: racks, fabric: net, block: {block_sizes: [16, 64, 256], blocks: ["
                + ",\n  ".join(units("block", LEAF)) + "]}}\n- {topology: net, tree: {switches: ["
                + ",\n  ".join(switches) + "]}}\n")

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
            layers = [(f"n[{i:05}-{i + self.layer - 1:05}]", self.leaf_cap)
                      for i in range(0, self.count, self.layer)] + [(self.nodes(), self.power)]
            files["resources.yaml"] = "- resource: power\n  mode: MODE_3\n  layers:\n" + "".join(
                f'  - {{nodes: ["{nodes}"], count: {count}}}\n' for nodes, count in layers
            ) + self.rates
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
def controllers(site: Site, with_stock: bool = True) -> Iterator[list[Cluster]]:
    """Stock's, then Strata's."""
    clusters = []
    settings = {"SchedulerParameters": "bf_interval=-1,batch_sched_delay=0,sched_min_interval=0",
                "MessageTimeout": "100", "SlurmctldDebug": "info"}
    options: dict[str, Any] = {"hardware": "Sockets=2 CoresPerSocket=32 RealMemory=256000"}
    options |= site.options
    settings |= options.pop("settings", {})
    more_files = options.pop("files", {})
    plain_licence = options.pop("stock_settings", {})
    try:
        for strata in (False, True) if with_stock else (True,):
            is_stock, files = not strata and not RELEASED, site.files() | more_files
            if is_stock and not site.stock_has_layers:
                del files["resources.yaml"]
            if strata and site.fabric_leaf:
                files["topology.yaml"] = site.fabric()
            cluster = Cluster(
                nodes=site.nodes(), topology=site.topology, files=files, strata=not is_stock,
                slurmd=False, checked=False,
                settings=settings | (plain_licence if is_stock and VERSION < (25, 11) else {}),
                prefix=Path(RELEASED) if RELEASED and not strata else PREFIX, **options)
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


def select(cluster: Cluster, options: str, jobs: int, placed: bool) -> tuple[list[float], float]:
    """The times of the scheduler's selections for some jobs, and the controller's CPU for each.

    Any {} in the options becomes a number that no earlier job had.
    """
    seen, before = len(timings(cluster)), process_ms(cluster)

    def selections() -> list[float]:
        return [ms for what, ms, rc in timings(cluster)[seen:]
                if what == "run_now" and (rc == 0) == placed]

    ids = [cluster.submit(options.format(next(_SERIALS))) for _ in range(jobs)]
    wait_for(lambda: len(selections()) >= (jobs if placed else 1), f"{options}", LONG)
    spent = process_ms(cluster) - before
    times = selections()
    cluster.run("scancel " + " ".join(map(str, ids)))
    return times, spent / jobs


def stage(cluster: Cluster, *names: str) -> tuple[float, float]:
    """Milliseconds, and megabytes kept, of the first calls of those names."""
    calls = [next(call for call in timings(cluster) if call[0] == name) for name in names]
    return sum(call[1] for call in calls), sum(call[2] for call in calls) / 1e6


def turns(rounds: int) -> Iterator[int]:
    """Which controller is next. Neither is always the first."""
    for number in range(rounds * MORE_ROUNDS):
        yield from (1, 0) if number % 2 else (0, 1)


def report(title: str, stock: float, strata: float, target: float, unit: str = "ms",
           error: float = 0) -> None:
    ratio, target = stock / strata, 1 if RELEASED else target
    spread = f" ± {ratio * error:.2f}" if error else ""
    print(f"| {title} | {stock:,.2f} {unit} | {strata:,.2f} {unit} | {ratio:.2f}{spread} "
          f"| {target:g}{'' if ratio >= target else ', short'} |", flush=True)


def report_rounds(title: str, times: list[list[float]], target: float) -> None:
    """Gives two standard errors of the ratio, from the rounds' own ratios."""
    logs = [math.log(stock / strata) for stock, strata in zip(*times)]
    error = 2 * statistics.stdev(logs) / math.sqrt(len(logs)) if len(logs) > 1 else 0
    report(title, statistics.mean(times[0]), statistics.mean(times[1]), target, error=error)

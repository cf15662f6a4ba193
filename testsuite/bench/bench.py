# SPDX-License-Identifier: GPL-2.0-or-later
"""Stock Slurm and Strata in real controllers, turn about on the same states.

Arguments choose the groups of rows whose function names have one of those words.
"""
from __future__ import annotations

import os
import random
import re
import statistics
import sys

import replay
import worst
from cluster import VERSION, Cluster, wait_for
from hunt import hunt
from meter import meter_16k, readings_10k, throttle_16k
from rig import (LEAF, LONG, RELEASED, Site, controllers, hostlist, process_ms, report,
                 report_rounds, select, stage, turns)
from throttled import throttled_work
from tightness import tightness

WHOLE = "--exclusive"
HOOKS = ("select_g_init", "topology_g_build_config", "select_g_node_init", "select_g_reconfigure")


def selection_row(clusters: list[Cluster], title: str, options: str, target: float, jobs: int = 8,
                  placed: bool = True, whole_target: float = 0, rounds: int = 12) -> None:
    times: list[list[float]] = [[], []]
    totals: list[list[float]] = [[], []]
    for i in turns(rounds):
        some, total = select(clusters[i], options, jobs, placed)
        times[i].append(statistics.mean(some))
        totals[i].append(total)
    report_rounds(title, times, target)
    if whole_target:
        report_rounds(f"{title}: the whole controller", totals, whole_target)


def tree_6k() -> None:
    with controllers(Site(6000, "tree")) as clusters:
        selection_row(clusters, "16 whole nodes, tree, 6k", f"{WHOLE} -N16", 10)
        selection_row(clusters, "The same, each job of a new kind", WHOLE + " -N16 --mem={}", 1)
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


def fabric_6k() -> None:
    """Stock has the blocks alone."""
    for shape, leaf in (("a block on each leaf", LEAF), ("4 blocks on each leaf", 4 * LEAF),
                        ("each block on 4 leaves", LEAF // 4)):
        with controllers(Site(6000, "block", fabric_leaf=leaf)) as clusters:
            selection_row(clusters, f"16 whole nodes, fabric with {shape}, 6k", f"{WHOLE} -N16", 10)
            selection_row(clusters, "The same, 128 in segments of 16",
                          f"{WHOLE} -N128 --segment=16", 1, jobs=2)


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
                      whole_target=2.5, rounds=4)
    with controllers(Site(16384, "block")) as clusters:
        selection_row(clusters, "1,024 nodes in segments of 16, 16k",
                      f"{WHOLE} -N1024 --segment=16", 15, 3, whole_target=5, rounds=4)


def loading_ms(clusters: list[Cluster], stages: list[tuple[str, ...]]) -> list[list[float]]:
    """Stock takes a minute to load, and one start is enough to tell it from Strata."""
    times = [[stage(cluster, *names)[0]] for cluster, names in zip(clusters, stages)]
    for i in turns(2 if RELEASED else 0):
        os.truncate(clusters[i].daemon_env["STRATA_TIMES"], 0)
        clusters[i].restart()
        times[i].append(stage(clusters[i], *stages[i])[0])
    return times


def huge_64k() -> None:
    with controllers(Site(64512, "tree")) as clusters:
        hooks: tuple[str, ...] = "select_g_init", "topology_g_build_config"
        stages = [hooks if cluster.strata else hooks[1:] for cluster in clusters]
        report_rounds("Loading a tree of 4,300 switches", loading_ms(clusters, stages), 100)
        memory = [stage(cluster, *names)[1] for cluster, names in zip(clusters, stages)]
        report("The memory of that tree", memory[0], memory[1], 10, "MB")
        selection_row(clusters, "16 whole nodes, tree, 64k", f"{WHOLE} -N16", 30, rounds=5)


def power_6k() -> None:
    with controllers(Site(6000, "tree", power=200000)) as clusters:
        job = f"{WHOLE} -N128 --resources=power:1000"
        selection_row(clusters, "128 nodes under MODE_3 caps, tree, 6k", job, 1, jobs=1)
        for cluster in clusters:
            cluster.start_job(job)
        selection_row(clusters, "128 nodes refused for MODE_3, tree, 6k", job, 1000, 1, False,
                      rounds=5)


def rates_6k() -> None:
    """Strata against itself: a plain count in one controller, and rates in the other."""
    def site(rates: str) -> Site:
        return Site(6000, "tree", power=2000000, rates=rates, options={"gpus": 4})

    halves = [f'{{nodes: ["{nodes}"], per_node: {each}, per_cpu: 2.5, per_gres: {{gpu: 200}}}}'
              for nodes, each in (("n[00000-02999]", 40), ("n[03000-05999]", 20))]
    with controllers(site(""), with_stock=False) as (plain,), \
            controllers(site(f"  rates: [{', '.join(halves)}]\n"), with_stock=False) as (rated,):
        for title, options, count, jobs in [
                ("16 whole nodes", f"{WHOLE} -N16", 1000, 8),
                ("128 whole nodes", f"{WHOLE} -N128", 1000, 2),
                ("16 nodes, 2 GPUs of each", "-N16 --gpus-per-node=2 -c8", 460, 8),
                ("-n512", "-n512", 200, 8)]:
            times: list[list[float]] = [[], []]
            for i in turns(36):
                request = options if i else f"{options} --resources=power:{count}"
                times[i].append(statistics.mean(select((plain, rated)[i], request, jobs, True)[0]))
            report_rounds(f"A count against rates, {title}, 6k", times, 0.8)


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
    spent = []
    for power in (0, 10**9):
        with controllers(Site(20000, None, power, drained=False, layer=4)) as clusters:
            stock = stage(clusters[0], *HOOKS)[0] if RELEASED else process_ms(clusters[0])
            spent.append((stock, stage(clusters[1], *HOOKS)[0]))
    report("Loading 5,000 MODE_3 layers", spent[1][0] - spent[0][0], spent[1][1] - spent[0][1], 20)


def strata_alone(site: Site, job: str, running: int = 0) -> tuple[float, float, float]:
    """Milliseconds of a selection and of loading, and megabytes kept by loading."""
    with controllers(site, with_stock=False) as (cluster,):
        for _ in range(0, running, 100):
            cluster.submit(f"{WHOLE} --array=1-100 --resources=power:1")
        wait_for(lambda: not cluster.run("squeue -h -t PD"), "the running jobs", LONG)
        if running:
            os.truncate(cluster.daemon_env["STRATA_TIMES"], 0)
            cluster.restart()
        times = [ms for _ in range(8) for ms in select(cluster, job, 8, True)[0]]
        return (statistics.mean(times), *stage(cluster, *HOOKS))


def growth() -> None:
    job = f"{WHOLE} -N16"
    capped = f"{job} --resources=power:1"
    pairs = {
        "Nodes, 6,400 to 64,000": [
            strata_alone(Site(count, "tree"), job) for count in (6400, 64000)],
        "Layers, 500 to 5,000": [
            strata_alone(Site(20000, None, 10**9, layer=size), capped) for size in (40, 4)],
        "Running jobs, 300 to 3,000": [
            strata_alone(Site(6000, "tree", 10**9, drained=False), capped, count)
            for count in (300, 3000)],
    }
    print("\n| Ten times the | Selection | Loading | Memory |\n|---|---|---|---|")
    for title, (small, large) in pairs.items():
        print(f"| {title} | " + " | ".join(f"{b / a:.1f}" for a, b in zip(small, large)) + " |")


def main() -> None:
    rows = [tree_6k, block_6k, shared_nodes_6k, gpus_6k, flat_6k, large_16k, huge_64k,
            backfill_plain]
    if VERSION >= (25, 11):
        rows += [power_6k, backfill_power, layers_5k]
    print(f"Slurm {VERSION[0]}.{VERSION[1]:02}, {os.cpu_count()} cores\n"
          f"| Work | {'Released' if RELEASED else 'Stock'} | Strata | Ratio | Goal |\n"
          "|---|---|---|---|---|", flush=True)
    alone = [*worst.ROWS, fabric_6k, rates_6k, meter_16k, throttle_16k, readings_10k,
             replay.repeating_limits, throttled_work, tightness, growth, hunt]
    for row in [*replay.ROWS, *rows, *([] if RELEASED else alone)]:
        if not sys.argv[1:] or any(word in row.__name__ for word in sys.argv[1:]):
            row()


if __name__ == "__main__":
    main()

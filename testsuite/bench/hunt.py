# SPDX-License-Identifier: GPL-2.0-or-later
"""A seeded search for slow jobs on 6,000 nodes. STRATA_CASES and STRATA_SEED steer it."""
from __future__ import annotations

import os
import random
import re
import subprocess
from dataclasses import dataclass, field
from typing import Any

from cluster import VERSION, Cluster, wait_for
from rig import LONG, Site, controllers, hostlist, timings

NODES, CASES_A_STATE, KEPT = 6000, 250, 5
SLOW_MS, SLOW_RATIO = 50, 3
SCHEDULER = "bf_interval=-1,batch_sched_delay=0,sched_min_interval=0,default_queue_depth=9999"


@dataclass
class RandomSite(Site):
    """Only Strata has the layers: stock's own are far slower, and would flatter it."""
    more_files: dict[str, str] = field(default_factory=dict)

    def files(self) -> dict[str, str]:
        return super().files() | self.more_files


def resource(name: str, mode: int, groups: list[tuple[str, int]]) -> str:
    return f"- resource: {name}\n  mode: MODE_{mode}\n  layers:\n" + "".join(
        f'  - {{nodes: ["{nodes}"], count: {count}}}\n' for nodes, count in groups)


def rows(size: int, count: int) -> list[tuple[str, int]]:
    return [(f"n[{i:05}-{min(i + size, NODES) - 1:05}]", count) for i in range(0, NODES, size)]


def random_resources(rng: random.Random) -> str:
    rack, loops = rng.choice([8, 16, 40]), rng.choice([5, 48])
    cooling = (rows(100, 7000) if rng.random() < 0.5 else
               [(hostlist(list(range(i, NODES, loops))), 70 * NODES // loops)
                for i in range(loops)])
    return (resource("power", 3, rows(rack, 70 * rack) + rows(NODES, 60 * NODES))
            + resource("cooling", 3, cooling) + resource("link", 2, rows(240, 6))
            + resource("seat", 1, [(nodes, rng.choice([0, 0, 3])) for nodes, _ in rows(120, 0)]))


def random_site(rng: random.Random) -> RandomSite:
    options: dict[str, Any] = {
        "gpus": rng.choice([0, 4]),
        "settings": {"SchedulerParameters": SCHEDULER, "PreemptType": "preempt/partition_prio",
                     "PreemptMode": "CANCEL", "SelectTypeParameters": "CR_Core_Memory",
                     "DefMemPerCPU": "100", "TopologyParam": rng.choice(["", "", "Dragonfly"])},
        "lines": ["PartitionName=all Nodes=ALL Default=YES GraceTime=60000",
                  "PartitionName=urgent Nodes=ALL PriorityTier=2 PreemptMode=OFF"],
    }
    files = {"resources.yaml": random_resources(rng)}
    return RandomSite(NODES, rng.choice(["tree", "tree", "block", "block", None]), options=options,
                      drained=rng.random() < 0.3, stock_has_layers=False, more_files=files)


def random_state(rng: random.Random, site: Site) -> list[str]:
    """Commands that set weights, and lay running jobs on given nodes."""
    free = sorted(set(range(NODES)) - set(site.unavailable()))
    if rng.random() < 0.5:
        rng.shuffle(free)
    del free[int(len(free) * rng.choice([0.1, 0.5, 0.9])):]
    commands = [f"scontrol update nodename=n[{i:05}-{i + 299:05}] weight={i + 2}"
                for i in rng.sample(range(0, NODES, 300), rng.choice([0, 6]))]
    segment = "--segment=1" * (site.topology == "block")
    while free:
        nodes = [free.pop() for _ in range(min(len(free), rng.choice([8, 40, 120])))]
        share = rng.choice(["--exclusive", f"--ntasks-per-node={rng.randint(1, 60)}"])
        commands.append(f"sbatch --wrap=true -o /dev/null -t{rng.randint(30, 900)} {share} "
                        f"{segment} -w {hostlist(nodes)} -L power:{rng.choice([10, 60])}")
    return commands


def random_job(rng: random.Random, site: Site) -> str:
    n = rng.choice([1, 3, 16, 17, 60, 100, 256, 700, 1024, 2500])
    sizes = [f"-N{n}", f"-N{n} --exclusive", f"-N{n}-{rng.choice([2 * n, NODES])}", f"-n{8 * n}",
             f"-n{50 * n}", f"-n{n} -c{rng.choice([7, 30])}", f"-N{n} -n{40 * n}",
             f"-N{n}-{3 * n}:{max(n // 8, 1)}", f"-N{n} --ntasks-per-node=20"]
    if site.options["gpus"]:
        sizes += [f"--gpus={2 * n}", f"-N{n} --gpus-per-node=2", f"-n{n} --gpus-per-task=1"]
    extras = ["--contiguous", "--spread-job", "--exclusive", "--mem=200000", "-p urgent",
              f"--switches={rng.choice([1, 2, 9, 70])}@60", "--time-min=10", "-x n[01000-01999]",
              f"-w {hostlist(rng.sample(range(NODES), rng.choice([1, 1, min(n, 8)])))}"]
    if site.topology == "block":
        segment = rng.choice([size for size in (1, 2, 4, 16, 20, 32, 64) if n % size == 0])
        extras += [f"--segment={segment}"] * 3
    asks = [ask for ask in (f"power:{rng.choice([30, 75, 110])}", "cooling:80", "link:1", "seat:1")
            if rng.random() < 0.45]
    return " ".join([rng.choice(sizes), *sorted({e for e in extras if rng.random() < 0.13}),
                     *(["-L", ",".join(asks)] if asks else [])])


def for_cluster(cluster: Cluster, command: str) -> str:
    return command if cluster.strata else re.sub(r" -L \S+", "", command)


def prepare(cluster: Cluster, commands: list[str]) -> None:
    for command in commands:
        cluster.attempt(for_cluster(cluster, command))
    wait_for(lambda: "None" not in cluster.run("squeue -h -t PD -o %r"), "the running jobs", LONG)
    cluster.run("scancel -t PD")
    cluster.run("scontrol create reservation starttime=now+40minutes duration=60 users=root "
                "nodes=n[05000-05399] flags=ignore_jobs"
                + " licenses=power:30000" * cluster.strata)


def slowest(cluster: Cluster, job: str) -> float:
    """Asks when the job would start, and then for its nodes, which salloc tries at once."""
    os.truncate(cluster.daemon_env["STRATA_TIMES"], 0)
    cluster.attempt(for_cluster(cluster, f"sbatch --test-only -t60 --wrap=true {job}"))
    with subprocess.Popen(for_cluster(cluster, f"salloc --no-shell -t60 {job}").split(),
                          env=cluster.env, text=True, stderr=subprocess.PIPE) as salloc:
        answers = (re.search(r"allocation (\d+)", line) for line in salloc.stderr or ())
        answer = next(filter(None, answers), None)
        salloc.kill()
    if answer:
        cancel = f"scancel {answer[1]}"
        # One selection by Slurm's own selector can outlast MessageTimeout.
        wait_for(lambda: "timed out" not in cluster.attempt(cancel).stderr, "the controller", LONG)
    return max((ms for _, ms, _ in timings(cluster)), default=0)


def search_state(seed: int, cases: int) -> list[tuple[float, float, str]]:
    """For each slow case: Strata's time, stock's, and what it was."""
    rng = random.Random(seed)
    site = random_site(rng)
    commands = random_state(rng, site)
    jobs = [random_job(rng, site) for _ in range(cases)]
    with controllers(site) as (stock, strata):
        prepare(strata, commands)
        slow = [(ms, job) for job in jobs if (ms := slowest(strata, job)) > SLOW_MS]
        if slow:
            prepare(stock, commands)
        return [(ms, slowest(stock, job), f"seed {seed}, {site.topology or 'flat'}: {job}")
                for ms, job in slow]


def hunt() -> None:
    cases, first = int(os.environ.get("STRATA_CASES", 10000)), int(os.environ.get("STRATA_SEED", 0))
    slow, too_slow = [], 0
    print(f"\n| Slow on {VERSION[0]}.{VERSION[1]:02} | Stock | Strata |\n|---|---|---|")
    for seed, done in enumerate(range(0, cases, CASES_A_STATE), first):
        for strata, stock, what in search_state(seed, min(CASES_A_STATE, cases - done)):
            slow.append((strata, stock, what))
            if strata > SLOW_RATIO * stock:
                too_slow += 1
                print(f"| Too slow: {what} | {stock:,.0f} ms | {strata:,.0f} ms |", flush=True)
    for strata, stock, what in sorted(slow, reverse=True)[:KEPT]:
        print(f"| {what} | {stock:,.0f} ms | {strata:,.0f} ms |")
    print(f"\nOf {cases:,} cases, {len(slow)} took over {SLOW_MS} ms, and {too_slow} of those "
          f"over {SLOW_RATIO} times stock's time.")

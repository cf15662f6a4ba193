# SPDX-License-Identifier: GPL-2.0-or-later
"""The jobs that cost most, with stock Slurm on the same state. On 24.11 it has a plain licence."""
from __future__ import annotations

import re
import statistics
from typing import Any

from cluster import VERSION, Cluster, wait_for
from rig import LONG, Site, controllers, report, select, timings

WHOLE = "--exclusive"
WITHIN_TWICE = 0.5
QUICK = "bf_interval=-1,batch_sched_delay=0,sched_min_interval=0,default_queue_depth=100000"


def options(cap: int, scheduler: str = QUICK, **settings: str) -> dict[str, Any]:
    more = {"SchedulerParameters": f"{scheduler},max_sched_time=40", "MaxArraySize": "20001",
            "MaxJobCount": "50000"}
    return {"settings": more | settings, "stock_settings": {"Licenses": f"power:{cap}"}}


def power(cluster: Cluster, each: int, nodes: int = 1) -> str:
    return f"-L power:{each if cluster.strata or VERSION >= (25, 11) else each * nodes}"


def fill(cluster: Cluster, jobs: int, what: str) -> None:
    cluster.submit(f"--array=1-{jobs} {what}")
    wait_for(lambda: not cluster.run("squeue -h -t PD"), "the running jobs", LONG)


def slowest(cluster: Cluster, job: str) -> float:
    """Of the selections for one job, up to the main scheduler's first."""
    seen = len(timings(cluster))
    submitted = cluster.submit(job)
    wait_for(lambda: any(call[0] == "run_now" for call in timings(cluster)[seen:])
             and cluster.run(f"squeue -h -t all -j {submitted} -o %T%r") != "PENDINGNone\n",
             job, LONG)
    cluster.run(f"scancel {submitted}")
    return max(ms for _, ms, _ in timings(cluster)[seen:])


def median_row(title: str, clusters: list[Cluster], job: str) -> None:
    stock, strata = (statistics.median(slowest(cluster, job) for _ in range(5))
                     for cluster in clusters)
    report(title, stock, strata, WITHIN_TWICE)


def worst_contiguous() -> None:
    site = Site(4096, "tree", 10**8, options(10**8), drained=False, leaf_cap=16000)
    with controllers(site) as clusters:
        for cluster in clusters:
            cluster.start_job("-w n03500 -n1 -L power:9000")
        median_row("A contiguous range with a required node, one rack short", clusters,
                   "-N100-3000 --contiguous -w n04000 -L power:1000")


def preemption(victims: int, nodes: int, size: int) -> None:
    settings = options(1000 * victims, PreemptType="preempt/partition_prio", PreemptMode="CANCEL",
                       PreemptParameters="reclaim_licenses")
    settings["lines"] = ["PartitionName=all Nodes=ALL Default=YES",
                         "PartitionName=urgent Nodes=ALL PriorityTier=2 PreemptMode=OFF"]
    spent = []
    site = Site(size, "tree", 1000 * victims, settings, drained=False, leaf_cap=16000)
    with controllers(site) as clusters:
        for cluster in clusters:
            fill(cluster, victims, f"{WHOLE} -L power:1000")
            seen = len(timings(cluster))
            cluster.start_job(f"{WHOLE} -p urgent -N{nodes} {power(cluster, 1000, nodes)}")
            spent.append(max(ms for _, ms, _ in timings(cluster)[seen:]))
    report(f"Cap full, {victims:,} victims on {size:,} nodes, a preemptor of {nodes:,}",
           spent[0], spent[1], WITHIN_TWICE)


def worst_preemption() -> None:
    preemption(2048, 256, 4096)
    preemption(4096, 1024, 4096)


def worst_switches() -> None:
    with controllers(Site(4096, "tree", options=options(1), drained=False)) as clusters:
        for cluster in clusters:
            for cores, count in ((8, 4096), (24, 1200), (16, 600)):
                cluster.start_job(f"-N{count} --ntasks-per-node={cores}")
        median_row("-n1024 --switches=1 on partly used nodes", clusters, "-n1024 --switches=1@60")


def licence_rows(size: int) -> None:
    cycle = "bf_licenses,bf_interval=1,bf_max_time=600,bf_continue,batch_sched_delay=0"
    spent = []
    site = Site(size, "tree", 10**8, options(10**8, cycle), drained=False, layer=4, leaf_cap=4000)
    with controllers(site) as clusters:
        for cluster in clusters:
            cluster.start_job(f"{WHOLE} -N{size} -L power:1")
            cluster.run("scontrol update partition=all state=down")
            for i in range(100):
                cluster.submit(f"{WHOLE} -N{16 + 8 * (i % 5)} -t{30 + 7 * i} -L power:100")
            cluster.run("scontrol update partition=all state=up")
            cluster.pass_cycles(2)
            spent.append(int(re.findall(r"Last cycle: +(\d+)", cluster.run("sdiag"))[1]) / 1e3)
            cluster.stop_controller()
    report(f"bf_licenses, a cycle over 100 jobs, {size // 4 + 1:,} layers", spent[0], spent[1],
           WITHIN_TWICE)


def worst_licences() -> None:
    licence_rows(1024)
    licence_rows(4096)


def worst_reservation() -> None:
    site = Site(256, "tree", 10**8, options(10**8), drained=False, leaf_cap=10**6)
    times = []
    with controllers(site) as clusters:
        for cluster in clusters:
            for minutes in range(20, 140, 10):
                fill(cluster, 1000, f"-n1 -t{minutes} -L power:10")
            cluster.run("scontrol create reservation starttime=now+30minutes duration=60 "
                        "users=root flags=any_nodes licenses=power:1000")
            rounds = [select(cluster, "-L power:10", 8, True)[0] for _ in range(5)]
            times.append([ms for some in rounds for ms in some])
    report("A start beside 12,000 running jobs and a reservation", statistics.mean(times[0]),
           statistics.mean(times[1]), WITHIN_TWICE)


def worst_windows() -> None:
    """Stock's reservations are of its plain licence, or from 25.11 on of its layers' top."""
    cycle = "bf_interval=1,bf_max_time=600,batch_sched_delay=0"
    site = Site(6400, "tree", 10**8, options(10**8, cycle), drained=False, layer=2, leaf_cap=2000)
    longest = []
    with controllers(site) as clusters:
        for cluster in clusters:
            for i in range(400):
                layer = f"/n[{16 * i:05}-{16 * i + 1:05}]" if cluster.strata else ""
                cluster.run(f"scontrol create reservation starttime=now+{10 + 3 * i}minutes "
                            f"duration=60 users=root flags=any_nodes licenses=power{layer}:1500")
            cluster.start_job(f"{WHOLE} -N3200 -t5 -L power:1")
            seen = len(timings(cluster))
            for nodes in (16, 1024, 4096, 6000, 6300, 6400):
                cluster.submit(f"{WHOLE} -N{nodes} -t600 -L power:1000")
            cluster.pass_cycles(2)
            longest.append(max(ms for _, ms, _ in timings(cluster)[seen:]))
            cluster.stop_controller()
    report("The longest selection beside 400 future reservations, 3,200 layers", longest[0],
           longest[1], 0.25)


ROWS = [worst_contiguous, worst_preemption, worst_switches, worst_licences, worst_reservation,
        worst_windows]

# SPDX-License-Identifier: GPL-2.0-or-later
"""What Strata's own threads cost on 16,000 nodes. Stock Slurm has nothing to set beside them."""
from __future__ import annotations

import json
import os
import subprocess
import time
from pathlib import Path
from typing import Callable

from cluster import TOP, Cluster, wait_for
from hardware import ENFORCE, METER, shown
from rig import LONG, Site, controllers, report, timings

NODES, PERIOD, SECONDS = 16000, 10, 60
ALL = f"n[00000-{NODES - 1}]"
RATES = (f'  rates: [{{nodes: ["{ALL}"], idle: 200, per_node: 700}}]\n'
         "  minimum: 30%\n  meter: {trust_after: '0:20', shed: true}\n")
THROTTLE = (f'  rates: [{{nodes: ["{ALL}"], per_cpu: 15}}]\n'
            "  minimum: 40%\n  enforce: true\n  throttle: true\n")
MANY_JOBS = {"MaxJobCount": str(2 * NODES), "MaxArraySize": str(NODES + 1),
             "SchedulerParameters": "bf_interval=-1,batch_sched_delay=0,"
                                    f"sched_interval=1,default_queue_depth={NODES}"}


def restart_with(cluster: Cluster, stand_in: str) -> None:
    library = cluster.folder / f"{stand_in}.so"
    subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-D_GNU_SOURCE", "-o", library,
                    *os.environ["STRATA_SLURM_INCLUDES"].split(),
                    *(TOP / f"testsuite/bench/{name}.c" for name in ("locks", stand_in))],
                   check=True)
    cluster.daemon_env["LD_PRELOAD"] = str(library)
    cluster.restart()


def percent_of_a_core(cluster: Cluster, each_second: Callable[[], object] = lambda: None) -> float:
    """What Strata's threads use, over a minute."""
    def nanoseconds() -> int:
        return sum(int((task / "schedstat").read_text().split()[0]) for task in threads)

    threads = [task for task in Path(f"/proc/{cluster.pid()}/task").iterdir()
               if (task / "comm").read_text().startswith("strata")]
    before = nanoseconds()
    for _ in range(SECONDS):
        each_second()
        time.sleep(1)
    return (nanoseconds() - before) / 1e7 / SECONDS


def fill(cluster: Cluster, *arrays: tuple[int, int]) -> None:
    """Each array is a count of jobs, and their nodes."""
    for jobs, nodes in arrays:
        cluster.submit(f"--exclusive -N{nodes} -t600 --array=1-{jobs}")
    wait_for(lambda: cluster.log().count("Allocate") >= sum(jobs for jobs, _ in arrays),
             "the running jobs", LONG)


def meter_row(title: str, jobs: int) -> None:
    settings = METER | {"AcctGatherNodeFreq": str(PERIOD)} | MANY_JOBS
    site = Site(NODES, None, 1000 * NODES, {"settings": settings}, False, leaf_cap=16000,
                rates=RATES)
    with controllers(site, with_stock=False) as (cluster,):
        fill(cluster, (jobs, NODES // jobs))
        restart_with(cluster, "readings")
        time.sleep(PERIOD)
        seen = len(timings(cluster))
        used = percent_of_a_core(cluster)
        spells = timings(cluster)[seen:]
        if shown(cluster, f"power/{ALL}")["unmetered"]:
            raise RuntimeError("the controller did not take the readings")
    report(f"Meters of 16k nodes, {title}: 1% of a core against Strata's use", 1, used, 1, "%")
    report(f"Meters of 16k nodes, {title}: 5 ms against the longest lock", 5,
           max(spell[1] for spell in spells), 1)


def meter_16k() -> None:
    meter_row("a job on each", NODES)
    meter_row("one job on all", 1)


def throttle_16k() -> None:
    reach = {"state/strata_reach": f"strata/1 reach\n{2**61 - 1} {2**61 - 1} {ALL}\n"}
    site = Site(NODES, None, 960 * NODES, {"settings": ENFORCE | MANY_JOBS, "files": reach}, False,
                leaf_cap=16000, rates=THROTTLE)
    with controllers(site, with_stock=False) as (cluster,):
        def use_in_a_second() -> float:
            time.sleep(1)  # Asking more often would be counted as the controller's work.
            return cluster.layers()[f"power/{ALL}"][1] / 960 / NODES

        def await_use(percent: int) -> None:
            wait_for(lambda: abs(use_in_a_second() - percent / 100) < 0.002,
                     f"shares of {percent}%", LONG)

        fill(cluster, (8000, 1), (2000, 4))
        restart_with(cluster, "obedient")
        time.sleep(3 * PERIOD)
        seen = len(timings(cluster))
        cluster.run(f"strata limit power/{ALL} 70%")
        began = time.monotonic()
        await_use(70)
        seconds = time.monotonic() - began
        quiet = percent_of_a_core(cluster)
        cluster.run(f"strata limit --clear power/{ALL}")
        await_use(100)
        longest = max(spell[1] for spell in timings(cluster)[seen:])
    title = "Shares of 10,000 jobs on 16k nodes"
    report(f"{title}: 50 ms against the longest lock", 50, longest, 1)
    report(f"{title}: 10 s against the time for a cut", 10, seconds, 1, "s")
    report(f"{title}, quiet: 2% of a core against Strata's use", 2, quiet, 1, "%")


def readings_10k() -> None:
    """A new file comes every 10 seconds."""
    site = Site(10000, None, 10**8, drained=False, layer=1,
                rates="  meter: {readings: '@FOLDER@/readings', shed: true}\n")
    with controllers(site, with_stock=False) as (cluster,):
        names = [layer["name"] for layer in
                 json.loads(cluster.run("strata show --json"))["resources"][0]["layers"][1:]]

        def write() -> None:
            if (now := int(time.time())) % PERIOD == 0:
                draft = cluster.folder / "draft"
                draft.write_text("".join(f"{name} {500 + (now + i) % 97} W {now}\n"
                                         for i, name in enumerate(names)))
                draft.replace(cluster.folder / "readings")

        used = percent_of_a_core(cluster, write)
        if cluster.layers()[f"power/{site.nodes()}"][1] < 500 * len(names):
            raise RuntimeError("the controller did not take the readings")
    report("A file of 10,000 readings: 1% of a core against Strata's use", 1, used, 1, "%")

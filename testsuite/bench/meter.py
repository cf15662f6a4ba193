# SPDX-License-Identifier: GPL-2.0-or-later
"""What following the meters of 16,000 nodes costs. Stock Slurm has nothing to set beside it."""
from __future__ import annotations

import os
import subprocess
import time

from cluster import TOP, wait_for
from hardware import METER, shown
from rig import LONG, Site, controllers, report, timings

NODES, PERIOD, SECONDS = 16000, 10, 60
RATES = (f'  rates: [{{nodes: ["n[00000-{NODES - 1}]"], idle: 200, per_node: 700}}]\n'
         "  minimum: 30%\n  meter: {trust_after: '0:20', shed: true}\n")


def meter_row(title: str, jobs: int) -> None:
    settings = METER | {"AcctGatherNodeFreq": str(PERIOD), "MaxJobCount": str(2 * NODES),
                        "MaxArraySize": str(NODES + 1),
                        "SchedulerParameters": "bf_interval=-1,batch_sched_delay=0,"
                                               f"sched_interval=1,default_queue_depth={NODES}"}
    site = Site(NODES, None, 1000 * NODES, {"settings": settings}, False, leaf_cap=16000,
                rates=RATES)
    with controllers(site, with_stock=False) as (cluster,):
        library = cluster.folder / "readings.so"
        subprocess.run(["cc", "-O2", "-shared", "-fPIC", "-o", library,
                        *os.environ["STRATA_SLURM_INCLUDES"].split(),
                        TOP / "testsuite/bench/readings.c"], check=True)
        cluster.submit(f"--exclusive -N{NODES // jobs} --array=1-{jobs}")
        wait_for(lambda: cluster.log().count("Allocate") >= jobs, "the running jobs", LONG)
        cluster.daemon_env["LD_PRELOAD"] = str(library)
        cluster.restart()
        time.sleep(PERIOD)
        seen = len(timings(cluster))
        time.sleep(SECONDS)
        spells = timings(cluster)[seen - 1:]
        if shown(cluster, f"power/{site.nodes()}")["unmetered"]:
            raise RuntimeError("the controller did not take the readings")
    report(f"Meters of 16k nodes, {title}: 1% of a core against Strata's use", 1,
           (spells[-1][2] - spells[0][2]) / 1e4 / SECONDS, 1, "%")
    report(f"Meters of 16k nodes, {title}: 5 ms against the longest lock", 5,
           max(spell[1] for spell in spells[1:]), 1)


def meter_16k() -> None:
    meter_row("a job on each", NODES)
    meter_row("one job on all", 1)

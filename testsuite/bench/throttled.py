# SPDX-License-Identifier: GPL-2.0-or-later
"""The work that throttle gains under a cap, by strata simulate. It is no timing."""
from __future__ import annotations

import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from cluster import PREFIX
from queues import as_sacct, saturated
from replay import simulate, site

FULL = 576 * (1640 + 2760)
JOBS, UNTIL = 900, "--until=4d"
ENFORCE = ", minimum: 40%, enforce: true"
THROTTLE = ENFORCE + ", throttle: {plan_at: 60%}"
CAPS = {"None": "", "75% all the time": "--limit=power/hall:75%",
        "75% from 16:00 to 20:00": "--limit=power/hall:75% --from=16:00 --for=4h --repeat=daily"}

# The resource's keys, each job's request, and the curve.
WAYS = {"Jobs wait": ("", "", "sweep"), "`throttle`": (THROTTLE, "", "sweep"),
        "`throttle`, speed equal to share": (THROTTLE, "", "linear"),
        "Every job at 60%": (ENFORCE, "power:60%", "sweep")}


def replay(cap: str, way: str) -> dict[str, Any]:
    keys, request, curve = WAYS[way]
    files = site(576) | {"strata-resources.yaml": (
        f"- {{resource: power, mode: MODE_3{keys}, rates: [{{nodes: ALL, idle: 1640, "
        f"per_cpu: {2760 / 64}}}], layers: [{{layer_name: hall, nodes: ALL, count: {FULL}}}]}}")}
    jobs = (job | {"Licenses": request} for job in saturated(JOBS))
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        return simulate(PREFIX, folder, as_sacct(jobs), UNTIL, f"--speed={curve}",
                        *CAPS[cap].split())[0]


def throttled_work() -> None:
    rows = [(cap, way) for cap in CAPS for way in WAYS if CAPS[cap] or way == "Jobs wait"]
    print("\n| Cap | How it is met | Node-hours | Of the uncapped | Slowdown, mean and worst "
          "| Minutes over |\n|---|---|---|---|---|---|")
    with ThreadPoolExecutor(2) as pool:
        runs = list(pool.map(lambda row: replay(*row), rows))
    work = [run["node_hours"] + run["node_hours_running"] for run in runs]
    for (cap, way), run, done in zip(rows, runs, work):
        over = f"{run['measured']['seconds_over'] / 60:g}" if "measured" in run else "-"
        print(f"| {cap} | {way} | {done:,.0f} | {done / work[0]:.1%} | {run['slowdown_mean']:.2f} "
              f"and {run['slowdown_worst']:.2f} | {over} |", flush=True)

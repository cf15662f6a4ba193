# SPDX-License-Identifier: GPL-2.0-or-later
"""What waiting for a tight place, and a fabric, do to a saturated queue; by strata simulate."""
from __future__ import annotations

import json
import subprocess
import tempfile
from pathlib import Path

from cluster import PREFIX
from queues import as_sacct, saturated
from replay import JOBS, LEAF, site

NODES, RACKS_A_SWITCH = 576, 4


def waiting(option: str) -> dict[str, str]:
    files = site(NODES)
    files["slurm.conf"] += f"SchedulerParameters=strata_tight={option}\n"
    return files


def units(noun: str, size: int) -> str:
    return "".join(
        f'      - {{{noun}: {noun[0]}{i // size}, nodes: "n[{i:04}-{i + size - 1:04}]"}}\n'
        for i in range(0, NODES, size))


def racks(key: str) -> dict[str, str]:
    """Base blocks under a tree of two levels."""
    size = RACKS_A_SWITCH * LEAF
    return {"slurm.conf": site(NODES, str(LEAF))["slurm.conf"],
            "topology.yaml": f"- topology: racks\n{key}  block:\n    block_sizes: [{LEAF}]\n"
                             f"    blocks:\n{units('block', LEAF)}"
                             f"- topology: net\n  tree:\n    switches:\n{units('switch', size)}"
                             f'      - {{switch: top, children: "s[0-{NODES // size - 1}]"}}\n'}


def tightness() -> None:
    sites = {"default": site(NODES), "leaves@60": waiting("leaves@60"),
             "leaves@240": waiting("leaves@240"), "leaves": waiting("leaves"),
             "blocks": racks(""), "fabric": racks("  fabric: net\n")}
    with tempfile.TemporaryDirectory() as folder:
        for name, files in sites.items():
            Path(folder, name).mkdir()
            for file, text in files.items():
                Path(folder, name, file).write_text(text)
        output = subprocess.check_output(
            [PREFIX / "bin/strata", "simulate", "--jobs=-", "--stock", "--json", *sites],
            input=as_sacct(saturated(JOBS)), text=True, cwd=folder)
    print("\n| Run | Leaves over minimum | Utilisation | Mean wait, h | Of the largest, h "
          "| Longest for tightness, min | Below the top | CPU, s |\n" + "|---" * 8 + "|")
    for run in json.loads(output)["runs"]:
        largest = run["sizes"][-1]
        print(f"| {run['name']} | {run['leaves_over_minimum']:.3f} | {run['utilisation']:.1%} "
              f"| {run['wait_mean'] / 3600:.1f} "
              f"| {largest['wait_mean'] / 3600:.1f} "
              f"({largest['started']} from {largest['min_nodes']} nodes) "
              f"| {(run['longest_tight_wait'] or 0) / 60:.0f} | {run['below_top_switch']:.1%} "
              f"| {run['scheduler_cpu']:.1f} |")

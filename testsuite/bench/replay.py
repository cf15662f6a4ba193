# SPDX-License-Identifier: GPL-2.0-or-later
"""Backfill's CPU over a saturated queue, by strata simulate."""
from __future__ import annotations

import json
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Iterable

from cluster import PREFIX, VERSION
from queues import Job, as_sacct, saturated, shared_gpus
from rig import RELEASED, report_rounds

LEAF, JOBS = 18, 500
NODE = "Sockets=2 CoresPerSocket=32 RealMemory=256000"


def site(nodes: int, sizes: str = "", hardware: str = NODE) -> dict[str, str]:
    """Leaves of 18 under one switch; or with sizes, base blocks."""
    units = [f"u{i // LEAF} Nodes=n[{i:04}-{i + LEAF - 1:04}]" for i in range(0, nodes, LEAF)]
    last = f"BlockSizes={sizes}" if sizes else f"SwitchName=top Switches=u[0-{len(units) - 1}]"
    return {
        "slurm.conf": "SelectTypeParameters=CR_Core_Memory\n"
                      f"TopologyPlugin=topology/{'block' if sizes else 'tree'}\n"
                      f"NodeName=n[0000-{nodes - 1:04}] {hardware}\n"
                      "PartitionName=all Nodes=ALL Default=YES\n",
        "topology.conf": "".join(f"{'Block' if sizes else 'Switch'}Name={unit}\n" for unit in units)
                         + f"{last}\n",
    }


def simulate(prefix: Path, folder: str, history: str, *options: str) -> list[dict[str, Any]]:
    runs: list[dict[str, Any]] = json.loads(subprocess.check_output(
        [prefix / "bin/strata", "simulate", "--jobs=-", "--json", *options, folder],
        input=history, text=True))["runs"]
    if any(run["rejected"] for run in runs):
        raise RuntimeError("jobs were rejected")
    return runs


def replay_row(title: str, files: dict[str, str], jobs: Iterable[Job], target: float,
               *options: str) -> None:
    """Two Stratas take turns, and neither is always the first."""
    history = as_sacct(jobs)
    runs: list[list[dict[str, Any]]] = [[], []]
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        if RELEASED:
            for i in (0, 1, 1, 0):
                runs[i] += simulate(PREFIX if i else Path(RELEASED), folder, history, *options)
        else:
            runs = [[run] for run in simulate(PREFIX, folder, history, "--stock", *options)[::-1]]
    title += "; utilisation " + " and ".join(f"{own[0]['utilisation']:.1%}" for own in runs)
    report_rounds(title, [[1000 * run["scheduler_cpu"] for run in own] for own in runs], target)


def replay_tree() -> None:
    replay_row("Replay: tree", site(576), saturated(JOBS), 10)


def replay_block() -> None:
    replay_row("Replay: blocks of 18", site(576, "18"), saturated(JOBS), 10)


def replay_sizes() -> None:
    replay_row("Replay: blocks of 18, 72 and 288", site(576, "18,72,288"), saturated(JOBS), 10)


def replay_segments() -> None:
    replay_row("Replay: segments", site(576, "18"), saturated(JOBS, segments=True), 10)


def replay_capped() -> None:
    """Only the hall's cap binds. Stock Slurm heeds none unless there are racks too."""
    layers = [(i, LEAF, 1000 * LEAF) for i in range(0, 576, LEAF)] + [(0, 576, 800 * 576)]
    cap = "- resource: power\n  mode: MODE_3\n  default: 1000\n  layers:\n" + "".join(
        f'  - {{nodes: ["n[{first:04}-{first + size - 1:04}]"], count: {count}}}\n'
        for first, size, count in layers)
    replay_row("Replay: tree under an 80% cap", site(576) | {"resources.yaml": cap},
               saturated(JOBS), 10)


def replay_large() -> None:
    replay_row("Replay: tree of 5,760 nodes, first day", site(5760), saturated(JOBS, 10), 20,
               "--until=1d")


def replay_gpus() -> None:
    files = site(72, hardware=f"{NODE} Gres=gpu:8")
    files["slurm.conf"] += "GresTypes=gpu\n"
    files["gres.conf"] = "Name=gpu File=/dev/nvidia[0-7]\n"
    replay_row("Replay: jobs that share 72 GPU nodes", files, shared_gpus(800, 72), 3)


ROWS = [replay_tree, replay_block, replay_sizes, replay_segments, replay_large, replay_gpus]
if VERSION >= (25, 11):
    ROWS.append(replay_capped)

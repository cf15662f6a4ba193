# SPDX-License-Identifier: GPL-2.0-or-later
"""Backfill's CPU over a saturated queue, by strata simulate."""
from __future__ import annotations

import json
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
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


def side_by_side(files: dict[str, str], history: str,
                 *sides: tuple[Path, Iterable[str]]) -> list[list[dict[str, Any]]]:
    """Both run at the same time, twice, since the machine's speed drifts more than they differ."""
    def run(side: tuple[Path, Iterable[str]]) -> list[dict[str, Any]]:
        return [one for _ in range(len(sides))
                for one in simulate(side[0], folder, history, *side[1])]

    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as pool:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        return list(pool.map(run, sides))


def report_runs(title: str, runs: list[list[dict[str, Any]]], target: float) -> None:
    title += "; utilisation " + " and ".join(f"{own[0]['utilisation']:.1%}" for own in runs)
    report_rounds(title, [[1000 * run["scheduler_cpu"] for run in own] for own in runs], target)


def replay_row(title: str, files: dict[str, str], jobs: Iterable[Job], target: float,
               *options: str) -> None:
    history = as_sacct(jobs)
    if RELEASED:
        runs = side_by_side(files, history, (Path(RELEASED), options), (PREFIX, options))
    else:
        (both,) = side_by_side(files, history, (PREFIX, ("--stock", *options)))
        runs = [[run] for run in both[::-1]]
    report_runs(title, runs, target)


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


def repeating_limits() -> None:
    """Each takes a node's worth from a rack for an hour. The first column has no limit."""
    racks = ('- {resource: power, mode: MODE_3, default: 1000, layers: [{layer_name: hall, '
             'nodes: ALL, count: 576000}, {layer_name: "r[1-32]", nodes: ALL, count: 18000}]}')
    limits = [word for i in range(20) for word in (
        f"--limit=power/r{i + 1}:17000", f"--from={i}:00", "--for=1h",
        f"--repeat={('daily', 'weekday')[i % 2]}")]
    report_runs("Replay: tree with no limit against 20 that repeat", side_by_side(
        site(576) | {"strata-resources.yaml": racks}, as_sacct(saturated(JOBS)),
        (PREFIX, ()), (PREFIX, limits)), 1 / 1.3)


ROWS = [replay_tree, replay_block, replay_sizes, replay_segments, replay_large, replay_gpus]
if VERSION >= (25, 11):
    ROWS.append(replay_capped)

# SPDX-License-Identifier: GPL-2.0-or-later
"""Job histories for strata simulate, in sacct's form. As a program, writes the example's."""
from __future__ import annotations

import random
from pathlib import Path
from typing import Iterable, Iterator

Job = dict[str, object]
START = 1700000000
SATURATED = Path(__file__).with_name("saturated-576.swf")


def job(submit: int, run: int, limit: int, nodes: int, **more: object) -> Job:
    """Times are in seconds; more has other fields of sacct's."""
    return {"Submit": START + submit, "ElapsedRaw": run, "TimelimitRaw": -(-limit // 60),
            "NNodes": nodes} | more


def as_sacct(jobs: Iterable[Job]) -> str:
    rows = list(jobs)
    keys = list({key: None for row in rows for key in row})
    lines = [keys, *([str(row.get(key, "")) for key in keys] for row in rows)]
    return "".join("|".join(line) + "\n" for line in lines)


def saturated(count: int, scale: int = 1, segments: bool = False) -> Iterator[Job]:
    """Its first jobs. A segment is the largest that divides the job and has at most 16 nodes."""
    lines = [line for line in SATURATED.read_text().splitlines() if not line.startswith(";")]
    for fields in (list(map(int, line.split())) for line in lines[:count]):
        nodes = scale * fields[4]
        segment = max(size for size in range(1, 17) if nodes % size == 0)
        yield job(fields[1], fields[3], fields[8], nodes, SegmentSize=segment if segments else "")


def arrivals(rng: random.Random, works: list[float], capacity: float) -> Iterator[int]:
    """Times at which such work offers a little more than the capacity can do."""
    gap, now = sum(works) / len(works) / capacity / 1.15, 0.0
    for _ in works:
        yield int(now)
        now += rng.expovariate(1 / gap)


def runs(rng: random.Random, count: int) -> list[tuple[int, int]]:
    """Seconds run, and asked for."""
    limits = rng.choices([1800, 3600, 7200, 14400, 28800], k=count)
    return [(int(limit * rng.uniform(0.2, 1)), limit) for limit in limits]


def shared_gpus(count: int, nodes: int) -> Iterator[Job]:
    """For nodes of 8 GPUs and 64 cores. Most jobs take a part of one."""
    rng = random.Random(1)
    times = runs(rng, count)
    sizes = rng.choices([1, 2, 4, 8, 16, 32, 64], [30, 18, 18, 16, 9, 6, 3], k=count)
    works = [float(gpus * run) for gpus, (run, _) in zip(sizes, times)]
    for submit, gpus, (run, limit) in zip(arrivals(rng, works, 8 * nodes), sizes, times):
        yield job(submit, run, limit, -(-gpus // 8),
                  AllocTRES=f"cpu={6 * gpus},mem={24 * gpus}G,gres/gpu={gpus}")


def example() -> Iterator[Job]:
    """Two days of 64 nodes, whose jobs draw from 400 to 1,000 W on each."""
    rng = random.Random(1)
    times = runs(rng, 200)
    sizes = rng.choices([1, 2, 4, 8, 16, 32], [4, 4, 5, 5, 3, 1], k=len(times))
    works = [float(nodes * run) for nodes, (run, _) in zip(sizes, times)]
    for submit, nodes, (run, limit) in zip(arrivals(rng, works, 48), sizes, times):
        yield job(submit, run, limit, nodes, Licenses=f"power:{rng.choice([400, 700, 1000])}")


if __name__ == "__main__":
    print(as_sacct(example()), end="")

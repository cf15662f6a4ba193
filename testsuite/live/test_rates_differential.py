# SPDX-License-Identifier: GPL-2.0-or-later
"""Random jobs: the price that Strata foresees and charges, against Slurm's own record."""
import math
import random
import re
from collections import Counter

import pytest

from cluster import expand, wait_for
from sites import BY_BACKFILL, RATES, rated

ROOMY = RATES.replace("7.2kW", "72kW").replace("16.4 kW", "164 kW")


def even_job(rng):
    gpus = rng.choice(["", f"--gres=gpu:{rng.randint(1, 4)}", "--gpus-per-task=1",
                       f"--gpus-per-node={rng.randint(1, 2)} --cpus-per-gpu={rng.randint(1, 4)}"])
    tasks = "" if "per-gpu" in gpus else (
        f"--ntasks-per-node={rng.randint(1, 2)} -c{rng.randint(1, 4)}")
    extra = rng.choice(["", "", "--exclusive", "--threads-per-core=1", "--ntasks-per-core=1"])
    return f"-N{rng.randint(1, 3)} {tasks} {gpus} {extra}"


def uneven_job(rng):
    nodes = rng.choice(["", "", "-N2", "-N3"])
    return rng.choice([f"{nodes} -n{rng.randint(3, 16)} -c{rng.randint(1, 2)}",
                       f"{nodes} --gpus={rng.randint(3, 8)}",
                       f"{nodes} -n{rng.randint(3, 8)} --gpus-per-task=1 -c{rng.randint(1, 3)}"])


def audit(cluster, job):
    """What the job must pay each layer, from its CPUs and GPUs on each node."""
    cost = Counter()
    record = cluster.run(f"scontrol -d show job {job}")
    for hosts, ranges, memory, gres in re.findall(r"Nodes=(\S+) CPU_IDs=(\S*) Mem=(\d+) GRES=(\S*)",
                                                  record):
        # CPU_IDs has whole cores even where Slurm allocates threads.
        by_thread = "CR_CPU" in cluster.settings.get("SelectTypeParameters", "")
        cpus = int(memory) if by_thread else len(expand(f"[{ranges}]"))
        gpus = sum(map(int, re.findall(r"(?:h100:|CNT:)(\d+)", gres)))
        for node in expand(hosts):
            price = math.ceil(2.5 * cpus + 500 * gpus) if node[0] == "g" else 40 + 4 * cpus
            cost.update({"power/hall": price, f"power/rack{(int(node[-1]) + 1) // 2}": price})
    return cost


def run_once(cluster, options):
    """Its cost, or None if it waits."""
    job = cluster.submit(options)
    passes = cluster.cycles()[1] + 3

    def is_decided():
        cluster.run("scontrol update partition=all GraceTime=0")  # Backfill rests otherwise.
        return cluster.job(job)["State"] != "PENDING" or cluster.cycles()[1] >= passes

    wait_for(is_decided, "backfill to try the job")
    cost = None if cluster.job(job)["State"] == "PENDING" else audit(cluster, job)
    assert cost is None or cluster.used() == cost, options
    cluster.cancel(job)
    cluster.wait_used({})
    return cost


def starts_within(cluster, options, cost):
    """With no room in any layer but what the job was seen to cost."""
    capacity = {layer: total for layer, (total, _) in cluster.layers().items()}
    racks = ",".join(f"{layer}:{capacity[layer] - cost[layer]}" for layer in capacity
                     if "rack" in layer)
    cluster.run("scontrol create reservation=rest start=now duration=600 users=daemon "
                f"flags=license_only licenses={racks}")
    again = run_once(cluster, options)
    wait_for(lambda: not cluster.attempt("scontrol delete reservation=rest").returncode, "its end")
    assert again is None or not again - cost, options
    return again is not None


@pytest.mark.parametrize("make_job, most_missed", [(even_job, 0), (uneven_job, 0.25)])
@pytest.mark.parametrize("settings", [
    {}, BY_BACKFILL, {"SelectTypeParameters": "CR_Socket"},
    {"SelectTypeParameters": "CR_CPU_Memory", "DefMemPerCPU": "1"},
], ids=["cores", "backfill", "sockets", "cpus"])
def test_a_job_starts_in_just_the_room_that_it_costs(make_cluster, pytestconfig, settings,
                                                     make_job, most_missed):
    rng = random.Random(pytestconfig.getoption("seed"))
    cluster = make_cluster(**rated(ROOMY, settings=settings, slurmd=True, sampled=True))
    tried, missed = 0, []
    for _ in range(pytestconfig.getoption("rounds") or 10):
        options = make_job(rng)
        if not cluster.attempt(f"sbatch --test-only {options} --wrap true").returncode:
            cost = run_once(cluster, options)
            tried += 1
            missed += [] if starts_within(cluster, options, cost) else [options]
    print(f"missed {len(missed)} of {tried}: {missed}")
    assert tried > 5 and len(missed) <= most_missed * tried
    assert "Strata: stopped" not in cluster.log()

# SPDX-License-Identifier: GPL-2.0-or-later
"""The sampled search gives what the full search gives."""
import random
import re
import time

import pytest

from cluster import STARTED, expand, wait_for

LEAVES = [f"n[{i:03}-{i + 7:03}]" for i in range(0, 192, 8)]
TOPOLOGIES = {
    "tree": "".join(f"SwitchName=l{i} Nodes={nodes}\n" for i, nodes in enumerate(LEAVES))
    + "".join(f"SwitchName=p{i} Switches=l[{4 * i}-{4 * i + 3}]\n" for i in range(6))
    + "SwitchName=top Switches=p[0-5]\n",
    "block": "".join(f"BlockName=b{i} Nodes={nodes}\n" for i, nodes in enumerate(LEAVES))
    + "BlockSizes=8,32\n",
}
POWER = "- resource: power\n  mode: MODE_3\n  layers:\n" + "".join(
    f'  - {{nodes: ["{nodes}"], count: {count}}}\n'
    for nodes, count in [(leaf, 600) for leaf in LEAVES] + [("n[000-191]", 5000)])
HARDWARE = {"n[016-039]": "Sockets=2 CoresPerSocket=4 RealMemory=8000 Features=big",
            "n[100-119]": "Weight=9", "n[144-159]": "CpuSpecList=0"}
SCHEDULER = "bf_interval=-1,batch_sched_delay=0,sched_min_interval=0,sched_interval=1"
FULL_MISSED = ()
VERBOSE = {"DebugFlags": "SelectType", "SlurmctldDebug": "verbose"}


def random_job(rng, topology):
    n = rng.choice([1, 2, 3, 4, 6, 9, 14])
    size = rng.choice([f"-N{n}", f"-N{n}", f"-N{n}-{n + 3}", f"-n{3 * n}", f"-n{n} -c3",
                       f"-N{n} --ntasks-per-node=2", f"-N{n} --gpus-per-node=1", f"--gpus={n}",
                       f"-N{n + 1} -w n{rng.randrange(192):03}"])
    extras = ["--exclusive", "--exclusive", f"--mem={rng.choice([900, 3000])}",
              f"--resources=power:{rng.choice([20, 90])}", "-x n[040-079]", "-p narrow",
              rng.choice(["--ntasks-per-socket=1", "--cores-per-socket=2", "--mem-per-cpu=1500",
                          "--overcommit", "--spread-job", "--mincpus=3", "--hint=nomultithread"])]
    if topology == "block" and re.fullmatch("-N(4|6|14)", size):
        extras += ["--segment=2"] * 4
    return " ".join([size, *sorted({extra for extra in extras if rng.random() < 0.25})])


def forecast(cluster, options):
    """When and where the controller expects the job to start."""
    result = cluster.attempt(f"sbatch --test-only -t60 --wrap=true {options}")
    match = re.search(r"start at (\d+).* on nodes (\S+)", result.stderr)
    return match and (int(match[1]), expand(match[2]))


def forecasts(clusters, options, full_may_miss=False):
    """The sampled and the full search's, or nothing where the second gave up.

    cons_tres leaves off looking ahead after two seconds by the clock, which a busy machine uses up.
    """
    quick, began = forecast(clusters[0], options), time.monotonic()
    slow = forecast(clusters[1], options)
    if quick and not slow and time.monotonic() - began >= 2:
        return None, None
    if quick and not slow and full_may_miss:
        return FULL_MISSED, None
    assert bool(quick) == bool(slow), options
    return quick, slow


def run_batch(cluster, batch):
    """Lets one pass of the scheduler over each partition start what it can."""
    partitions = ("all", "narrow")
    for name in partitions:
        cluster.run(f"scontrol update partition={name} state=down")
    for options in batch:
        cluster.attempt(f"sbatch -t60 --wrap=true {options}")
    for name in partitions:
        cluster.run(f"scontrol update partition={name} state=up")
        wait_for(lambda: not {"None", "PartitionDown"} & set(
            cluster.run(f"squeue -h -t PD -p {name} -o %r").split()), "the scheduler")
        cluster.run(f"scancel -t PD -p {name}")


@pytest.mark.parametrize("topology, unit", [("tree", "Core"), ("block", "Core"), ("tree", "Socket"),
                                            ("block", "CPU")])
def test_sampled_equals_full_search(make_cluster, pytestconfig, topology, unit):
    rng = random.Random(pytestconfig.getoption("seed"))
    clusters = short, full = [make_cluster(
        nodes="n[000-191]", topology=topology, slurmd=False, gpus=2, node_options=HARDWARE,
        files={"topology.conf": TOPOLOGIES[topology], "resources.yaml": POWER},
        lines=["PartitionName=all Nodes=ALL Default=YES",
               "PartitionName=narrow Nodes=ALL MaxCPUsPerNode=3"],
        settings=VERBOSE | {"SelectTypeParameters": f"CR_{unit}_Memory", "DefMemPerCPU": "100",
                            "SchedulerParameters": SCHEDULER + option})
        for option in ("", ",strata_full_search")]
    for _ in range(pytestconfig.getoption("rounds") or 4):
        batch = [random_job(rng, topology) for _ in range(10)]
        for cluster in clusters:
            run_batch(cluster, batch)
        placed = [cluster.run("squeue -h -t R,CF -S i -o '%i %N %C'") for cluster in clusters]
        assert placed[0] == placed[1], batch
        for _ in range(10):
            options = random_job(rng, topology)
            quick, slow = forecasts(clusters, options)
            # Slurm's own search steps through time coarsely, so it may be later.
            assert not quick or quick[0] <= slow[0] + 30, options
    assert short.log().count("Strata: settled") >= 20
    assert short.log().count(", as guessed") >= 5
    assert "Strata: settled" not in full.log()


@pytest.mark.parametrize("topology", ["tree", "block"])
def test_sampled_equals_full_search_in_backfill(make_cluster, pytestconfig, topology):
    """With bf_window_linear, Slurm's own search stops at each job's end.

    A deadline keeps backfill from skipping tries, after which it would offer other nodes.
    """
    rng = random.Random(pytestconfig.getoption("seed"))
    clusters = [make_cluster(
        nodes="n[000-191]", topology=topology, slurmd=False,
        files={"topology.conf": TOPOLOGIES[topology], "resources.yaml": POWER},
        lines=["PartitionName=all Nodes=ALL Default=YES State=DOWN"],
        settings={"SchedulerParameters": "bf_interval=1,bf_window_linear=1,bf_resolution=1,"
                                         "bf_window=43200,batch_sched_delay=0" + option})
        for option in ("", ",strata_full_search")]
    jobs = [f"--exclusive -N{rng.choice([3, 8, 8, 14, 24, 32])} -t{minutes} "
            "--deadline=now+90days " + rng.choice(["", "-L power:40", "-L power:70"])
            for minutes in rng.sample(range(20, 4000, 2), 30)]
    plans = []
    for cluster in clusters:
        ids = [cluster.submit(options) for options in jobs]
        cluster.run("scontrol update partition=all state=up")
        cluster.pass_cycles(3)
        rows = cluster.jobs()
        plans.append([int(rows[job]["StartTime"]) - int(rows[1]["StartTime"]) for job in ids])
    assert sum(start > 60 for start in plans[1]) >= 10
    assert plans[0] == pytest.approx(plans[1], abs=30)
    assert clusters[0].searches()[0] >= 30 and not clusters[1].searches()[0]


def large_topology(topology):
    leaves = [f"n[{i:04}-{i + 15:04}]" for i in range(0, 2048, 16)]
    if topology == "block":
        return "".join(f"BlockName=b{i} Nodes={nodes}\n"
                       for i, nodes in enumerate(leaves)) + "BlockSizes=16,64\n"
    return ("".join(f"SwitchName=l{i} Nodes={nodes}\n" for i, nodes in enumerate(leaves))
            + "".join(f"SwitchName=p{i} Switches=l[{8 * i}-{8 * i + 7}]\n" for i in range(16))
            + "SwitchName=top Switches=p[0-15]\n")


@pytest.mark.parametrize("topology", ["tree", "block"])
def test_the_two_searches_agree_on_2048_nodes(make_cluster, pytestconfig, topology):
    """Starts, refusals, future starts and victims, above every threshold of size."""
    rng = random.Random(pytestconfig.getoption("seed"))
    power = "- resource: power\n  mode: MODE_3\n  layers:\n" + "".join(
        f'  - {{nodes: ["n[{i:04}-{i + size - 1:04}]"], count: {count}}}\n'
        for size, count in ((64, 5600), (2048, 120000)) for i in range(0, 2048, size))
    clusters = [make_cluster(
        nodes="n[0000-2047]", topology=topology, slurmd=False,
        files={"topology.conf": large_topology(topology), "resources.yaml": power},
        settings={"SchedulerParameters": SCHEDULER + ",bf_window_linear=1" + option,
                  "PreemptType": "preempt/partition_prio", "PreemptMode": "CANCEL"},
        lines=["PartitionName=all Nodes=ALL Default=YES", "PartitionName=narrow Nodes=ALL",
               "PartitionName=high Nodes=ALL PriorityTier=2 PreemptMode=OFF"])
        for option in ("", ",strata_full_search")]
    minutes = iter(rng.sample(range(20, 4000, 10), 60))
    for _ in range(3):
        batch = [f"-N{rng.choice([3, 16, 40, 64, 192])} -t{next(minutes)} "
                 + rng.choice(["--exclusive", "--exclusive", "--ntasks-per-node=3"])
                 + rng.choice(["", " -L power:40", " -L power:80"]) for _ in range(10)]
        for cluster in clusters:
            run_batch(cluster, batch)
        placed = [cluster.run("squeue -h -t R,CF -S i -o '%i %N %C'") for cluster in clusters]
        assert placed[0] == placed[1], batch
    assert len(placed[0].splitlines()) >= 15
    assert all("power in layer" in cluster.attempt("sbatch --wrap=true -N1600 -L power:80").stderr
               for cluster in clusters)
    later = 0
    for options in ("-N1280 --exclusive", "-N1536 --ntasks-per-node=3", "-N1024 -L power:70"):
        quick, slow = forecasts(clusters, options)
        assert not quick or quick[0] == pytest.approx(slow[0], abs=290), options
        later += bool(quick) and quick[0] > time.time() + 600
    assert later >= 1
    left = []
    for cluster in clusters:
        cluster.start_job("-p high -N1280 --exclusive")
        left.append(len(cluster.run("squeue -h -p all -t R,CF").splitlines()))
    assert len(placed[0].splitlines()) > left[0] >= left[1]
    assert clusters[0].searches()[0] >= 20 and not clusters[1].searches()[0]


def pair(make_cluster, topology, scheduler=SCHEDULER, settings=None, **options):
    """One cluster with the sampled search, and one with the full."""
    return [make_cluster(
        nodes="n[000-191]", topology=topology, slurmd=False,
        files={"topology.conf": TOPOLOGIES[topology], "resources.yaml": POWER},
        settings=(settings or {}) | {"SchedulerParameters": scheduler + option}, **options)
        for option in ("", ",strata_full_search")]


@pytest.mark.parametrize("topology", ["tree", "block"])
def test_future_starts_on_a_full_cluster_are_those_of_the_full_search(
        make_cluster, pytestconfig, topology):
    rng = random.Random(pytestconfig.getoption("seed"))
    clusters = pair(make_cluster, topology, SCHEDULER + ",bf_window_linear=1", gpus=2, settings={
        "SelectTypeParameters": "CR_Core_Memory", "DefMemPerCPU": "100"})
    shares = ["--exclusive", "--ntasks-per-node=3", "--ntasks-per-node=2 --gpus-per-node=2",
              "--mem=3000", "--gpus-per-node=1"]
    together = [shares[:1], shares[1:2], shares[2:4], shares[1::2], shares[3:], 2 * shares[4:]]
    minutes = iter(rng.sample(range(20, 4000, 10), 96))
    running = [f"-N4 -w n[{i:03}-{i + 3:03}] -t{next(minutes)} -L power:10 {share}"
               for i in range(0, 192, 4) for share in rng.choice(together)]
    for cluster in clusters:
        for options in running:
            cluster.submit(options)
        wait_for(lambda: not cluster.run("squeue -h -t PD"), "the running jobs")
    later = misses = 0
    for _ in range(10 * (pytestconfig.getoption("rounds") or 6)):
        n = rng.choice([1, 2, 6, 14, 30])
        by_nodes = (rng.choice([f"-N{n} ", f"-N{n} ", f"-N{n}-{2 * n + 4}:2 "])
                    + rng.choice(shares + ["--exclusive", "--ntasks-per-node=4"]))
        options = " ".join([
            rng.choice(4 * [by_nodes] + [f"-n{9 * n}", f"-n{n} -c3", f"-N{n} -n{3 * n}"]),
            rng.choice(["", "", "-L power:90", f"-w n{rng.randrange(192):03}", "--switches=2@60"])])
        # With unequal shares in blocks, or a list of sizes, the full search can run out of budget.
        is_hard = topology == "block" and options.startswith("-n")
        quick, slow = forecasts(clusters, options, is_hard)
        misses += quick is FULL_MISSED
        # The jobs' ends are 600 s apart, and the two clusters started theirs in turn.
        assert not quick or quick[0] <= slow[0] + 290, options
        if quick and quick[0] < slow[0] - 290:
            assert is_hard or ":2 " in options, options
            misses += 1
        later += bool(quick) and quick[0] > time.time() + 600
    assert later >= 20
    assert misses <= later / 10


def preempting_pair(make_cluster, topology, scheduler=SCHEDULER):
    return pair(
        make_cluster, topology, scheduler + ",default_queue_depth=500,bf_window_linear=1",
        settings={"PreemptType": "preempt/partition_prio", "PreemptMode": "CANCEL"},
        lines=["PartitionName=all Nodes=ALL Default=YES",
               "PartitionName=high Nodes=ALL PriorityTier=2 PreemptMode=OFF"])


@pytest.mark.parametrize("options, needed", [
    ("-N24 --exclusive", 24), ("-N24 --ntasks-per-node=3", 24), ("-N8 -L power:100", 31),
    ("-N2 -w n[100,190] --exclusive", 2), ("-n222", 10), ("-n20 -c2", 10), ("-N24 -n48", 8),
    ("-N150 --exclusive", 150), ("-N150 --ntasks-per-node=3", 150)])
def test_victims_among_many_are_as_few_as_in_the_full_search(make_cluster, options, needed):
    victims = []
    for cluster in preempting_pair(make_cluster, "tree"):
        cluster.submit("--array=1-192 --ntasks-per-node=3 -N1 -L power:26")
        wait_for(lambda: not cluster.run("squeue -h -t PD"), "the running jobs")
        cluster.start_job(f"-p high {options}")
        victims.append(192 - len(cluster.run("squeue -h -r -p all -t R,CF").splitlines()))
    assert needed <= victims[0] <= victims[1]
    assert victims[0] == needed or "power" in options


def with_memory_that_counts_miss(make_cluster):
    """The job needs 1,600 MB of a node. By count it is 800, which half of them have left."""
    cluster = make_cluster(
        nodes="n[000-191]", topology="tree", slurmd=False,
        files={"topology.conf": TOPOLOGIES["tree"]},
        settings=VERBOSE | {"PreemptType": "preempt/partition_prio", "PreemptMode": "CANCEL",
                            "SelectTypeParameters": "CR_Core_Memory",
                            "SchedulerParameters": SCHEDULER + ",default_queue_depth=500"},
        lines=["PartitionName=all Nodes=ALL Default=YES",
               "PartitionName=high Nodes=ALL PriorityTier=2 PreemptMode=OFF"])
    cluster.submit("--array=1-96 -x n[000-095] -t60 --mem=100 -n3 -N1")
    cluster.submit("--array=1-96 -x n[096-191] -t600 --mem=3000")
    wait_for(lambda: not cluster.run("squeue -h -t PD"), "the running jobs")
    return cluster, "-N150 --ntasks-per-node=2 --mem-per-cpu="


@pytest.mark.parametrize("memory, minutes", [(100, 60), (800, 600)])
def test_cons_tres_checks_a_large_jobs_future_start(make_cluster, memory, minutes):
    cluster, options = with_memory_that_counts_miss(make_cluster)
    start, nodes = forecast(cluster, f"{options}{memory}")
    assert len(nodes) == 150
    assert start == pytest.approx(time.time() + 60 * minutes, abs=290)


@pytest.mark.parametrize("memory, needed", [(100, 54), (800, 150)])
def test_cons_tres_checks_a_large_jobs_victims(make_cluster, memory, needed):
    cluster, options = with_memory_that_counts_miss(make_cluster)
    cluster.start_job(f"-p high {options}{memory}")
    victims = 192 - len(cluster.run("squeue -h -r -p all -t R,CF").splitlines())
    # An array's last task has its id, and so comes early among the victims.
    assert victims in (needed, needed + 1)


@pytest.mark.parametrize("topology", ["tree", "block"])
def test_a_preemptors_start_among_many_victims_is_that_of_the_full_search(
        make_cluster, pytestconfig, topology):
    """Each node has a job to preempt, one that must end by itself, or both."""
    rng = random.Random(pytestconfig.getoption("seed"))
    clusters = preempting_pair(make_cluster, topology)
    minutes = rng.sample(range(20, 4000, 10), 36)
    for cluster in clusters:
        for i, limit in zip(range(0, 144, 4), minutes):
            cluster.submit(f"-p high -N4 -w n[{i:03}-{i + 3:03}] -t{limit} "
                           f"--ntasks-per-node={1 if i < 96 else 3} -L power:10")
        wait_for(lambda: not cluster.run("squeue -h -t PD"), "the jobs that stay")
        cluster.submit("--array=1-96 -N1 -n3 -x n[096-191] -t9000 -L power:5")
        cluster.submit("--array=1-48 -N1 -n4 -x n[000-143] -t9000")
        wait_for(lambda: not cluster.run("squeue -h -t PD"), "the jobs to preempt")
    before, later = clusters[0].searches()[1], 0
    for _ in range(5 * (pytestconfig.getoption("rounds") or 6)):
        n = rng.choice([2, 30, 56, 64, 150])
        options = "-p high " + rng.choice([
            f"-N{n} --exclusive", f"-N{n} --ntasks-per-node=3", f"-N{n} --ntasks-per-node=4",
            f"-n{4 * n}"]) + rng.choice(["", " -L power:20"])
        quick, slow = forecasts(clusters, options)
        assert not quick or quick[0] == pytest.approx(slow[0], abs=290), options
        later += bool(quick) and quick[0] > time.time() + 600
    assert later >= 5
    assert clusters[0].searches()[1] - before <= 10


def test_a_forecast_names_victims_only_if_the_job_needs_them(make_cluster):
    for cluster in preempting_pair(make_cluster, "tree"):
        cluster.submit("--array=1-192 --ntasks-per-node=3 -N1")
        wait_for(lambda: not cluster.run("squeue -h -t PD"), "the running jobs")
        for tasks, victims in (1, 0), (2, 12):
            said = cluster.attempt(
                f"sbatch --test-only --wrap=true -p high -N12 --ntasks-per-node={tasks}").stderr
            assert "to start at" in said
            assert len(re.findall(r"\d+", "".join(re.findall("Preempts: (.*)", said)))) == victims


def test_a_heterogeneous_victim_among_many_frees_all_its_nodes(make_cluster):
    for cluster in preempting_pair(make_cluster, "tree", "bf_interval=1,batch_sched_delay=0"):
        cluster.submit("--array=1-190 --ntasks-per-node=3 -N1 -x n[190-191]")
        cluster.run("sbatch -o /dev/null -t60 -n3 -w n190 : -t60 -n3 -w n191 --wrap=true")
        wait_for(lambda: not cluster.run("squeue -h -t PD"), "the running jobs")
        options = "-p high -N1 -n2 -w n191"
        assert forecast(cluster, options)[0] < time.time() + 60
        assert cluster.nodes_of(cluster.submit(options)) == ["n191"]
        assert len(cluster.run("squeue -h -r -p all -t R,CF").splitlines()) == 190


def test_a_licence_is_reclaimed_among_many_victims(make_cluster):
    cluster = make_cluster(
        nodes="n[000-191]", topology="tree", slurmd=False,
        files={"topology.conf": TOPOLOGIES["tree"]},
        settings={"PreemptType": "preempt/partition_prio", "PreemptMode": "CANCEL",
                  "PreemptParameters": "reclaim_licenses", "Licenses": "cad:150"},
        lines=["PartitionName=all Nodes=ALL Default=YES",
               "PartitionName=high Nodes=ALL PriorityTier=2 PreemptMode=OFF"])
    cluster.submit("--array=1-150 --exclusive -L cad -x n191")
    wait_for(lambda: not cluster.run("squeue -h -t PD"), "the running jobs")
    assert cluster.nodes_of(cluster.submit("-p high -w n191 -L cad:2")) == ["n191"]


def test_a_list_of_sizes_gets_the_largest_that_the_cap_allows(make_cluster):
    for cluster in pair(make_cluster, "tree"):
        job = cluster.start_job("-N10-150:20 -L power:60")
        assert len(cluster.nodes_of(job)) == 70
        assert cluster.waits(waiting := cluster.submit("-N20-70:20 -L power:60"))
        cluster.cancel(job)
        assert len(cluster.nodes_of(waiting)) == 60


@pytest.mark.parametrize("request_", ["", "-L power:10"])
def test_a_long_list_of_sizes_gets_the_largest_that_the_blocks_allow(make_cluster, request_):
    """Each block of 32 has 20 nodes free. Up to 64 nodes must fit in two, and 65 in three."""
    for cluster in pair(make_cluster, "block"):
        cluster.start_job("--exclusive -t100 -N72 --segment=3 -w n["
                          + ",".join(f"{i:03}-{i + 2:03}" for i in range(0, 192, 8)) + "]")
        options = f"--exclusive -N3-190:2 {request_}"
        start, nodes = forecast(cluster, options)
        assert start < time.time() + 60
        assert len(nodes) == len(cluster.nodes_of(cluster.start_job(options))) == 39


@pytest.mark.parametrize("sizes, size", [("4,6,40", 4), ("8,12,40", 12)])
def test_a_list_of_sizes_in_blocks_preempts_for_the_first_that_can_fit(make_cluster, sizes, size):
    """Each base block keeps 2 nodes of its 8, so 8 nodes never fit in one, but 12 do in two."""
    for cluster in preempting_pair(make_cluster, "block"):
        cluster.start_job("-p high --exclusive -N48 --segment=2 -w n["
                          + ",".join(f"{i:03}-{i + 1:03}" for i in range(0, 192, 8)) + "]")
        cluster.submit("--array=1-144 --exclusive")
        wait_for(lambda: not cluster.run("squeue -h -t PD"), "the running jobs")
        assert len(cluster.nodes_of(cluster.start_job(f"-p high --exclusive -N{sizes}"))) == size
        assert len(cluster.run("squeue -h -r -p all -t R,CF").splitlines()) == 144 - size


def test_a_wait_for_switches_is_settled_from_samples(make_cluster):
    cluster = make_cluster(nodes="n[000-191]", topology="tree", slurmd=False, settings=VERBOSE,
                           files={"topology.conf": TOPOLOGIES["tree"]})
    job = cluster.submit("-N12 --switches=1@4:00")
    assert cluster.waits(job)
    assert f"Strata: settled JobId={job} from" in cluster.log()
    assert cluster.searches()[1] == 0
    cluster.run(f"scontrol update job={job} switches=1@0:01")
    assert len(cluster.nodes_of(job)) == 12


def test_backfill_skips_tries_that_must_fail(make_cluster):
    tries, waits = [], []
    for cluster in pair(make_cluster, "tree", "bf_interval=1,bf_window=9000,batch_sched_delay=0",
                        VERBOSE | {"DebugFlags": "BackfillMap,Backfill"}):
        cluster.start_job("--exclusive -N192")
        for i in range(40):
            last = cluster.submit(f"--exclusive -N{20 + i % 7} -t{60 + 7 * i} -L power:70")
        cluster.pass_cycles(2)
        cycles = cluster.log().split("beginning")
        tries.append(max(cycle.count(f"Test JobId={last} at") for cycle in cycles))
        waits.append(cluster.expected_start(last) - cluster.end_of(1))
    assert 0 < 2 * tries[0] <= tries[1]
    assert waits[0] == pytest.approx(waits[1], rel=0.05)


def test_a_wrong_guess_is_dropped(make_cluster):
    """What is remembered of a kind of job leaves out its sockets."""
    cluster = make_cluster(
        nodes="n[000-191]", topology="tree", slurmd=False, settings=VERBOSE,
        hardware="Sockets=2 CoresPerSocket=4",
        node_options={"n[184-191]": "Sockets=2 CoresPerSocket=8"},
        files={"topology.conf": TOPOLOGIES["tree"]})
    for _ in range(2):
        cluster.start_job("-N1 -n8")
    assert ", as guessed" in cluster.log()
    job = cluster.start_job("-N1 -n8 --sockets-per-node=1 --ntasks-per-socket=8")
    assert cluster.nodes_of(job) == ["n184"]
    assert "did not settle" not in cluster.log()


def test_a_full_cluster_refuses_from_samples(make_cluster):
    cluster = make_cluster(nodes="n[000-191]", topology="tree", slurmd=False, settings=VERBOSE,
                           files={"topology.conf": TOPOLOGIES["tree"]})
    holder = cluster.start_job("-N192 --ntasks-per-node=3")
    job = cluster.submit("-n1 -c2")
    assert cluster.waits(job) == "Resources"
    assert f"Strata: settled JobId={job} from 1 samples" in cluster.log()
    assert cluster.nodes_of(cluster.submit("-n1 --priority=4294967000"))
    assert cluster.job(holder)["State"] in STARTED


def test_a_suspended_job_keeps_its_gpus(make_cluster):
    cluster = make_cluster(
        nodes="n[000-039]", topology="tree", gpus=1, settings=VERBOSE,
        files={"topology.conf": "SwitchName=s Nodes=n[000-039]\n"})
    first = cluster.start_job("--gpus=1 -w n000")
    cluster.wait_state(first, "RUNNING")
    cluster.run(f"scontrol suspend {first}")
    second = cluster.submit("--gpus=1")
    assert cluster.nodes_of(second) == ["n001"]
    assert f"Strata: settled JobId={second} from 2 samples" in cluster.log()


def test_changed_hardware_is_noticed(make_cluster):
    cluster = make_cluster(
        nodes="n[000-191]", topology="tree", slurmd=False, hardware="CPUs=4 Gres=disk:1",
        settings=VERBOSE | {"GresTypes": "disk"}, files={"topology.conf": TOPOLOGIES["tree"]})
    cluster.start_job("-N1 --gres=disk:1")
    cluster.run("scontrol update nodename=n100 gres=disk:3")
    job = cluster.submit("-N1 --gres=disk:3")
    assert cluster.nodes_of(job) == ["n100"]

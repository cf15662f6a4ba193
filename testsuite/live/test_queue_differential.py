# SPDX-License-Identifier: GPL-2.0-or-later
"""The same queue and the same commands go to stock Slurm and to Strata, under caps that never bind.

The two may choose different nodes, so stock follows: it starts each job on the nodes that Strata
chose, and must lay it out alike. Then it gets the jobs that still wait. Whichever it starts must
be kept waiting, under Strata, by the plan of a job ahead.
"""
import random
import re
import time
from collections import Counter
from dataclasses import dataclass

import pytest

from accounting import AccountingCluster
from cluster import expand, wait_for

NODES = expand("n[00-15]")
TIERS = {"all": 1, "half": 1, "urgent": 2}
LINES = ["PartitionName=all Nodes=n[00-15] Default=YES", "PartitionName=half Nodes=n[04-11]",
         "PartitionName=urgent Nodes=n[02-15] PriorityTier=2", "PartitionName=never Nodes=n00"]
SETTINGS = {"AccountingStorageEnforce": "limits,qos", "Licenses": "taken:1",
            # Only so does 26.05 log the starts that backfill makes.
            "DebugFlags": "Hetjob", "SlurmctldDebug": "verbose"}
POWER = """\
- resource: power
  mode: MODE_3
  layers: [{nodes: "n[00-06]", count: 70000}, {nodes: "n[00-15]", count: 160000}]
"""
SQUEUE = "squeue -o '%i %j %t %r %N %Y %S'"
ROUNDS = 5
SLACK = 90  # seconds: backfill rounds its table to the minute


def pytest_generate_tests(metafunc):
    first, count = (metafunc.config.getoption(name) for name in ("seed", "seeds"))
    metafunc.parametrize("seed", range(first, first + count))


def shuffled_topology(kind, rng):
    names = rng.sample(NODES, len(NODES))
    word = "SwitchName" if kind == "tree" else "BlockName"
    text = "".join(f"{word}=u{i} Nodes={','.join(names[4 * i:4 * i + 4])}\n" for i in range(4))
    return text + ("SwitchName=top Switches=u[0-3]\n" if kind == "tree" else "BlockSizes=4,16\n")


@dataclass
class Job:
    options: str
    minutes: int
    priority: int
    partitions: list

    def words(self, partitions=None):
        return (f"{self.options} -t{self.minutes} --priority={self.priority} "
                f"-p {','.join(partitions or self.partitions)}")


def random_job(rng, serial):
    n = rng.choice([1, 1, 2, 2, 3, 4, 6, 8])
    size = rng.choice([f"-N{n} --exclusive"] * 3 + [
        f"-N{n} -n{n * rng.randint(1, 4)}", f"-N{n} --ntasks-per-node=2", f"-N{n} -n{n + 1} -c2"])
    return Job(size + rng.choice(["", "", " --qos=limited"]), 10 * rng.randint(1, 30) + serial % 7,
               1000 * rng.randint(1, 5) - serial,
               rng.choice([["all"]] * 4 + [["half"], ["urgent"], ["urgent", "all"],
                                           ["half", "all"]]))


def queue_of(cluster):
    keys = ["JobID", "ArrayJobID", "ArrayTaskID", "State", "Reason", "Partition", "NodeList",
            "SchedNodes", "StartTime", "Name"]
    text = cluster.run("squeue -h -p all,half,urgent -O " + ",".join(f"{k}:0|" for k in keys))
    return [dict(zip(keys, line.split("|"))) for line in text.splitlines()]


def is_held(row):
    return row["Reason"].startswith("JobHeld")


def set_partitions(cluster, state):
    for name in TIERS:
        cluster.run(f"scontrol update partition={name} state={state}")


def let_schedule(cluster):
    """Until a whole backfill cycle starts nothing."""
    set_partitions(cluster, "up")
    for _ in range(10):
        before = cluster.run("squeue -h -t R,CF -o %A")
        cluster.pass_cycles(1)
        if cluster.run("squeue -h -t R,CF -o %A") == before:
            return queue_of(cluster)
    raise AssertionError("the queue never came to rest")


def cpus_by_node(cluster, job):
    record = next(text for text in cluster.run(f"scontrol -d show job {job}").split("\n\n")
                  if text.startswith(f"JobId={job} "))
    return {node: len(expand(f"c[{ids}]"))
            for hosts, ids in re.findall(r" Nodes=(\S+) CPU_IDs=(\S+)", record)
            for node in expand(hosts)}


class Pair:
    def __init__(self, stock, strata, rng):
        self.stock, self.strata, self.rng = stock, strata, rng
        self.jobs = {}  # by Strata's id of the job or array
        self.twins = {}  # stock's id, by Strata's, of each job that runs
        self.seen = Counter()
        self.read = 0  # of Strata's log

    def both(self, command):
        for cluster in (self.stock, self.strata):
            cluster.run(command)

    def submit(self):
        rng = self.rng
        job = random_job(rng, len(self.jobs))
        more = rng.choice(["", "--resources=power:100"]) + rng.choice([""] * 4 + [" --array=1-3"])
        ours = self.strata.attempt(f"sbatch --parsable --wrap true {job.words()} {more}")
        if ours.returncode == 0:
            self.jobs[int(ours.stdout)] = job
        else:
            assert self.stock.attempt(f"sbatch --wrap true {job.words()}").returncode, ours.stderr

    def end_a_job(self):
        if self.twins:
            job = self.rng.choice(sorted(self.twins))
            row = next(row for row in queue_of(self.strata) if int(row["JobID"]) == job)
            self.strata.run(f"scancel {job}" if row["ArrayTaskID"] == "N/A" else
                            f"scancel {row['ArrayJobID']}_{row['ArrayTaskID']}")
            self.stock.run(f"scancel {self.twins.pop(job)}")

    def hold_or_release(self):
        if waiting := [row for row in queue_of(self.strata) if row["State"] == "PENDING"]:
            row = self.rng.choice(sorted(waiting, key=lambda row: int(row["JobID"])))
            job = int(row["ArrayJobID"])
            if is_held(row):
                self.strata.attempt(f"scontrol release {job}")
                self.strata.attempt(f"scontrol update job={job} priority={self.jobs[job].priority}")
            else:
                self.strata.attempt(f"scontrol hold {job}")

    def drain_or_resume(self):
        # With no slurmd a job never gets past booting, and a drain would requeue it.
        busy = {node for row in queue_of(self.strata) for node in expand(row["NodeList"])}
        if not (idle := sorted(set(NODES[1:]) - busy)):
            return
        node = self.rng.choice(idle)
        drained = "DRAIN" in self.strata.run(f"scontrol show node {node}")
        self.both(f"scontrol update nodename={node} "
                  + ("state=undrain" if drained else "state=drain reason=test"))

    def limit(self):
        nodes = self.rng.randint(2, 12)
        self.both(f"sacctmgr -i modify qos limited set GrpTRES=node={nodes} "
                  f"Description=limit{self.rng.random()}")
        for cluster in (self.strata, self.stock):
            wait_for(lambda: re.search(rf"GrpTRES=.*node={nodes}\(", cluster.run(
                "scontrol show assoc_mgr qos=limited flags=qos")), "the new limit")

    def reserve(self):
        name, count = f"r{self.seen['reservations']}", self.rng.randint(1, 4)
        command = (f"scontrol create reservation={name} users=root duration=45 "
                   f"start=now+{self.rng.choice([0, 25, 125])}minutes")
        theirs, ours = (cluster.attempt(f"{command} nodecnt={count} partition=all").returncode == 0
                        for cluster in (self.stock, self.strata))
        assert ours or not theirs, command
        self.stock.attempt(f"scontrol delete reservation={name}")
        if ours:
            nodes = re.search(r"Nodes=(\S+)", self.strata.run(f"scontrol show res {name}"))[1]
            assert len(expand(nodes)) == count
            # A reservation by count would swap a node that drains, each in its own way.
            self.strata.run(f"scontrol delete reservation={name}")
            self.both(f"{command} nodes={nodes} flags=ignore_jobs")
            self.seen["reservations"] += 1

    def follow_starts(self, queue):
        log = self.strata.log()
        started = re.findall(r"(?:Allocate|Started) JobId=(?:\S+\()?(\d+)", log[self.read:])
        self.read = len(log)
        rows = {row["JobID"]: row for row in queue}
        set_partitions(self.stock, "up")
        for row in (rows[job] for job in started):
            job = self.jobs[int(row["ArrayJobID"])]
            twin = self.stock.start_job(f"{job.words([row['Partition']])} -w {row['NodeList']}")
            assert cpus_by_node(self.strata, row["JobID"]) == cpus_by_node(self.stock, twin), job
            self.twins[int(row["JobID"])] = twin
            self.seen["layouts"] += 1
        set_partitions(self.stock, "down")
        assert set(self.twins) == {int(row["JobID"]) for row in queue if row["NodeList"]}

    def is_explained(self, own, start, waiting):
        job, nodes = self.jobs[int(own["ArrayJobID"])], set(expand(start["NodeList"]))
        for row in waiting:
            other = self.jobs[int(row["ArrayJobID"])]
            tier = max(TIERS[name] for name in other.partitions)
            if (row is own or not row["StartTime"].isdigit() or row["SchedNodes"] == "(null)"
                    or (tier, other.priority) < (TIERS[start["Partition"]], job.priority)):
                continue
            # Slurm shows one of the plans of an array, or of a job in several partitions.
            has_more = len(other.partitions) > 1 or re.search("[-,]", row["ArrayTaskID"])
            if (int(row["StartTime"]) < time.time() + 60 * job.minutes + SLACK
                    and (has_more or nodes & set(expand(row["SchedNodes"])))):
                return True
        return False

    def describe(self, queue):
        return "\n".join(f"{' '.join(row.values())} {self.jobs[int(row['ArrayJobID'])].words()}"
                         for row in queue) + self.strata.run("scontrol -o show reservation")

    def offer_the_rest(self, queue):
        waiting = [row for row in queue if row["State"] == "PENDING" and not is_held(row)]
        for i, row in enumerate(waiting):
            tasks = "" if row["ArrayTaskID"] == "N/A" else f"--array={row['ArrayTaskID']}"
            self.stock.attempt(f"sbatch --wrap true -J offer{i} {tasks} "
                               + self.jobs[int(row["ArrayJobID"])].words())
        offers = [row for row in let_schedule(self.stock) if row["Name"].startswith("offer")]
        set_partitions(self.stock, "down")
        for row in offers:
            own = waiting[int(row["Name"][len("offer"):])]
            if row["State"] != "PENDING" and not self.is_explained(own, row, waiting):
                pytest.fail(f"stock starts job {own['JobID']} on {row['NodeList']}; Strata has\n"
                            f"{self.describe(queue)}\nwhere stock has\n{self.stock.run(SQUEUE)}")
            self.seen["wait in both" if row["State"] == "PENDING" else "explained"] += 1
        for name in {row["Name"] for row in offers}:
            self.stock.run(f"scancel -n {name}")


def test_no_job_waits_where_stock_would_start_it(make_cluster, seed):
    rng = random.Random(seed)
    kind = rng.choice(["tree", "block"])
    files = {"topology.conf": shuffled_topology(kind, rng)}
    clusters = [make_cluster(
        AccountingCluster, nodes="n[00-15]", topology=kind, strata=strata, slurmd=False,
        files=files | ({"resources.yaml": POWER} if strata else {}), lines=LINES,
        sampled=seed % 2 == 0, settings=SETTINGS) for strata in (False, True)]
    pair = Pair(*clusters, rng)
    for cluster in clusters:
        cluster.add_qos("limited")
        # With a job always in its queue, backfill counts every cycle.
        cluster.run("scontrol create reservation=taken start=now duration=infinite users=root "
                    "flags=license_only licenses=taken:1")
        cluster.submit("-p never -L taken --priority=1")
    for _ in range(ROUNDS):
        for cluster in clusters:
            set_partitions(cluster, "down")
        for act in rng.choices([pair.end_a_job, pair.hold_or_release, pair.drain_or_resume,
                                pair.limit, pair.reserve], [6, 2, 2, 1, 1], k=4):
            act()
        for _ in range(4):
            pair.submit()
        queue = let_schedule(pair.strata)
        pair.follow_starts(queue)
        pair.offer_the_rest(queue)
    print("differential:", dict(pair.seen))
    assert pair.seen["layouts"] >= 3 and pair.seen["wait in both"] + pair.seen["explained"]

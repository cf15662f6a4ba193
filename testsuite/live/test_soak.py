# SPDX-License-Identifier: GPL-2.0-or-later
"""A seeded storm of jobs and faults, under an auditor that knows only the rules."""
import itertools
import math
import random
import re
import signal
import time
from collections import Counter

import pytest

from cluster import PATIENCE, expand, wait_for
from hardware import METER, Wired, shed

NODES = expand("node[01-12]")
SPANS = {"a": "01-04", "b": "05-08", "c": "09-12", "ab": "01-08", "all": "01-12",
         "odd": "01,03,05,07,09,11", "even": "02,04,06,08,10"}
RESOURCES = {
    "seat": (1, {"a": 4, "c": 4, "ab": 3, "all": 3}),
    "link": (2, {"a": 9, "b": 9, "c": 9, "all": 20}),
    "power": (3, {"a": 900, "b": 700, "c": 900, "ab": 1300, "all": 1900}),
    "cooling": (3, {"ab": 40, "c": 25}),
    "watts": (3, {"a": 110, "b": 150, "c": 190, "all": 390}),
    "feed": (3, {"odd": 200, "even": 170}),
}
RATES = {"01-06": (10, 3, 2.5), "07-12": (20, 10, 4)}  # idle, for a node, for a CPU
RATE_OF = {node: rate for span, rate in RATES.items() for node in expand(f"node[{span}]")}
KEYS = {"feed": "  follows: watts\n", "watts": "  meter: {shed: true}\n  rates:\n" + "".join(
    '  - {{nodes: ["node[{}]"], idle: {}, per_node: {}, per_cpu: {}}}\n'.format(span, *rate)
    for span, rate in RATES.items())}
MEMBERS = {name: set(expand(f"node[{span}]")) for name, span in SPANS.items()}
CAPS = {f"{name}/{layer}": count - sum(RATE_OF[node][0] for node in MEMBERS[layer] if name in KEYS)
        for name, (_, layers) in RESOURCES.items() for layer, count in layers.items()}
LONGEST_JOB = 2  # seconds
TREE = "".join(f"SwitchName={leaf} Nodes=node[{SPANS[leaf]}]\n" for leaf in "abc")
TREE += "SwitchName=top Switches=a,b,c\n"


def resources_text(rng):
    """The same caps each time, in another order."""
    return "".join(
        f"- resource: {name}\n  mode: MODE_{mode}\n{KEYS.get(name, '')}  layers:\n" + "".join(
            f'  - {{layer_name: {layer}, nodes: ["node[{SPANS[layer]}]"], count: {count}}}\n'
            for layer, count in rng.sample(list(layers.items()), len(layers)))
        for name, (mode, layers) in RESOURCES.items())


def snapshot(cluster):
    fields = "JobID:0|,State:0|,NodeList:0|,Licenses:0|,cpus-per-task:0|,system_comment:0"
    text = cluster.run(f"squeue -h -t R,S,CG,CF -S i -O {fields}")
    return [line.split("|", 5) for line in text.splitlines()]


def watts_on(node, licences, cpus):
    if count := re.search(r"watts:(\d+)", licences):
        return int(count[1])
    share = int((re.findall(r"watts%:(\d+)", licences) or [100])[0])
    return math.ceil(share * (RATE_OF[node][1] + RATE_OF[node][2] * int(cpus)) / 100)


def most_cost(licences, cpus, nodes):
    """Every MODE_1 layer that might pay does."""
    cost, amounts = Counter(), dict(re.findall(r"(\w+):(\d+)", licences))
    for name, (mode, layers) in RESOURCES.items():
        for layer in layers:
            prices = [watts_on(node, licences, cpus) if name in KEYS else int(amounts.get(name, 0))
                      for node in set(nodes) & MEMBERS[layer]]
            cost[f"{name}/{layer}"] = sum(prices if mode == 3 else prices[:1])
    return cost


def recompute(jobs):
    """A completing job lists only the nodes still at it, so its share is a lower bound."""
    use = Counter()
    for _, state, hosts, licences, cpus, comment in jobs:
        use += most_cost(re.sub(r"seat:\d+", "", licences), cpus, expand(hosts))
        for amount in re.findall(r"seat:(\d+)", licences):
            paying = re.search(r"seat:\d+ total=\d+ layers=(\w+)", comment)
            assert paying or state == "COMPLETING", comment
            if paying:
                use[f"seat/{paying[1]}"] += int(amount)
    return +use


def metered(jobs, draws):
    """The same, with each node at the more of its jobs' prices and its draw."""
    use = recompute(jobs)
    for node, watts in draws.items():
        paid = sum(watts_on(node, job[3], job[4]) for job in jobs if node in expand(job[2]))
        use += {f"{name}/{layer}": max(watts - RATE_OF[node][0] - paid, 0) for name in KEYS
                for layer in RESOURCES[name][1] if node in MEMBERS[layer]}
    return use


def queue_of(cluster):
    """The jobs that may be scheduled, the first in the queue first."""
    keys = ["JobID", "State", "Reason", "Partition", "PriorityLong", "NumNodes", "NodeList",
            "SchedNodes", "StartTime", "TimeLimit", "Licenses", "SubmitTime", "cpus-per-task"]
    text = cluster.run("squeue -h -O " + ",".join(f"{key}:0|" for key in keys))
    rows = [dict(zip(keys, line.split("|"))) for line in text.splitlines()]
    return sorted((row for row in rows
                   if row["Reason"] != "BeginTime" or row["SchedNodes"] != "(null)"),
                  key=lambda row: (row["Partition"] != "high", -int(row["PriorityLong"]),
                                   int(row["SubmitTime"]), int(row["JobID"])))


def is_left_waiting(job, ahead, use, idle):
    """Whether it fits on idle nodes, beside all that runs and every plan that it would meet."""
    end = time.time() + 60 * int(job["TimeLimit"].split(":")[0]) + 120
    for plan in ahead:
        if plan["SchedNodes"] != "(null)" and int(plan["StartTime"]) < end:
            use = use + most_cost(plan["Licenses"], plan["cpus-per-task"],
                                  expand(plan["SchedNodes"]))
            idle = idle - set(expand(plan["SchedNodes"]))
    return any(all(use[layer] + cost <= CAPS[layer]
                   for layer, cost
                   in most_cost(job["Licenses"], job["cpus-per-task"], nodes).items() if cost)
               for nodes in itertools.combinations(idle, int(job["NumNodes"].split("-")[0])))


class Storm:
    def __init__(self, cluster, rng):
        self.cluster, self.rng = cluster, rng
        self.done = Counter()
        self.peak = Counter()
        self.active = []
        self.head = None, 0  # of the queue, and since when
        self.draws = {}  # each node's last reading that can be true
        self.limit = None  # its layer, what it leaves, and since when
        self.calm()

    def draw(self, node, above_idle):
        self.draws[node] = RATE_OF[node][0] + above_idle
        self.cluster.draw(node, self.draws[node])

    def calm(self, most=0):
        for node in NODES:
            self.draw(node, self.rng.randint(0, most))

    def make_noise(self):
        """None of this may shed a job."""
        self.calm(3)
        for node in self.rng.sample(NODES, 2):
            self.cluster.draw(node, self.rng.choice([0, 93, 10**6]))

    def cancel_victims(self, before):
        """They would wait for two minutes, and then pay another price."""
        self.cluster.attempt("scancel " + " ".join(map(str, shed(self.cluster)[before:])))

    def surge(self):
        cluster, before = self.cluster, len(shed(self.cluster))
        assert before == self.done["shed"], "a job was shed with no cause"
        job = cluster.start_job("-t1 --priority=9999 -w node01")
        # A node's reading is no evidence while it may still show a job that has ended.
        self.set_partitions("down")
        wait_for(lambda: [row[0] for row in snapshot(cluster)] == [str(job)], "the others to end")
        self.calm()
        time.sleep(4 * int(METER["AcctGatherNodeFreq"]))
        for node in MEMBERS["a"]:
            self.draw(node, 36)
        wait_for(lambda: job in shed(cluster), "the meter to shed")
        self.calm()
        self.set_partitions("up")
        self.compare_with_display()
        self.cancel_victims(before)
        self.done["shed"] = len(shed(cluster))

    def fill_the_rated_layers(self):
        """The storm's own jobs come near those caps only by chance."""
        self.calm()
        jobs = [self.cluster.start_job(f"-p high -t1 --priority=9999 -w {node} "
                                       f"--resources=watts:{watts}")
                for node, watts in (("node01", CAPS["watts/a"]), ("node09", 40))]
        self.audit()
        self.cluster.cancel(*jobs)

    def shed_for_a_limit(self):
        cluster, before = self.cluster, len(shed(self.cluster))
        job = cluster.start_job("-t1 --priority=9999 -w node05 --resources=power:400")
        cluster.run("strata limit power/b 399 --shed")
        wait_for(lambda: recompute(snapshot(cluster))["power/b"] <= 399, "the limit to shed")
        assert job in shed(cluster)
        self.cancel_victims(before)
        self.done["shed"] += len(shed(cluster)) - before
        cluster.run("strata limit --clear power/b")

    def move_the_limit(self, lift=False):
        """Any one job still fits under it."""
        if self.limit:
            self.cluster.run(f"strata limit --clear {self.limit[0]}")
        self.limit = None
        if not lift:
            layer, least = self.rng.choice([("power/all", 600), ("link/all", 4), ("power/ab", 500)])
            count = self.rng.randint(least, CAPS[layer] // 2)
            self.cluster.run(f"strata limit {layer} {count}")
            self.limit = layer, count, time.time()
            self.done["limits"] += 1

    def audit_the_limit(self, use):
        """Jobs that were there before it may stay over it, but then no other may join them."""
        layer, count, since = self.limit
        starts = self.cluster.jobs()
        for job in self.active:
            if use[layer] > count and job[1] == "RUNNING" and recompute([job])[layer]:
                now = starts[int(job[0])]
                assert now["State"] != "RUNNING" or int(now["StartTime"]) <= since, self.active

    def request(self):
        amounts = {"seat": 2, "link": 3, "power": 160, "cooling": 4}
        watts = self.rng.choice(["", ",watts", f",watts:{self.rng.randint(1, 100)}%",
                                 f",watts:{self.rng.randint(1, 30)}"])
        return ",".join(f"{name}:{self.rng.randint(1, amounts[name])}"
                        for name in self.rng.sample(list(amounts), self.rng.randint(1, 3))) + watts

    def act(self, name, command):
        self.done[name] += self.cluster.attempt(command).returncode == 0

    def submit(self):
        rng = self.rng
        self.act("jobs", f"sbatch -o /dev/null -t{rng.randint(1, 9)} -N{rng.choice('1111223')} "
                         f"-p {rng.choice(['low'] * 6 + ['high'])} --resources={self.request()} "
                         f"{rng.choice(['', '--no-kill'])} -c{rng.choice('1123')} "
                         f"--wrap 'sleep {rng.choice([0, 0, 0, 0, 1, LONGEST_JOB])}'")

    def disturb(self, pending):
        rng = self.rng
        job, _, hosts = rng.choice(self.active or [["0", "", "node01"]])[:3]
        node = rng.choice(NODES)
        name, command = rng.choice([
            ("cancels", f"scancel {job}"),
            ("requeues", f"scontrol requeue {job}"),
            ("shrinks", f"scontrol update job={job} nodelist={(expand(hosts) or NODES)[0]}"),
            ("updates", f"scontrol update job={rng.choice(pending or ['0'])} "
                        f"licenses={self.request()}"),
            ("node failures", f"scontrol update nodename={node} state=down reason=soak")])
        self.act(name, command)
        if name == "node failures":
            self.cluster.attempt(f"scontrol update nodename={node} state=resume")

    def preempt(self):
        """The storm's own jobs are too short to be sure victims."""
        cluster = self.cluster
        before = cluster.log().count("preempted")
        victim = cluster.start_job("-t1 --priority=9999 -w node12 --resources=cooling:20")
        cluster.submit("-p high -t1 -w node09 --resources=cooling:20", "true")
        wait_for(lambda: cluster.log().count("preempted") > before, "a preemption")
        self.audit()
        cluster.run(f"scancel {victim}")

    def reconfigure(self, good):
        """A slip in the resource file fails no reconfigure, so a bad one has it in the topology."""
        files = self.cluster.files
        files["resources.yaml"] = resources_text(self.rng) + self.rng.choice(["", "- x\n"])
        files["topology.conf"] = TREE + ("" if good else "x\n")
        assert self.cluster.reconfigure() == good
        files |= {"resources.yaml": resources_text(self.rng), "topology.conf": TREE}
        self.done["good reconfigures" if good else "bad reconfigures"] += 1

    def set_partitions(self, state):
        for name in ("low", "high"):
            self.cluster.run(f"scontrol update partition={name} state={state}")

    def fail_a_reconfigure(self):
        """Slurm itself can crash if a job ends meanwhile, so only lasting jobs are left.

        It can also lose a poll of the meters, and then makes no other until a good reconfigure.
        """
        def is_still():
            jobs = snapshot(self.cluster)
            time.sleep(LONGEST_JOB + 1)
            return snapshot(self.cluster) == jobs and all(job[1] != "COMPLETING" for job in jobs)

        keeper = self.cluster.start_job("-p high --priority=9999 --resources=seat,link,power:50")
        self.set_partitions("down")
        wait_for(is_still, "the short jobs to end", 2 * PATIENCE)
        self.compare_with_display()
        self.reconfigure(good=False)
        self.compare_with_display(new_draws=False)
        self.set_partitions("up")
        self.cluster.run(f"scancel {keeper}")

    def kill_the_controller(self):
        """The saved state may have jobs that ended since, which Slurm keeps for minutes."""
        self.cluster.restart(signal.SIGKILL)
        recovered = [job[0] for job in snapshot(self.cluster)]
        self.done["kills"] += 1
        self.compare_with_display()
        self.cluster.attempt("scancel " + " ".join(recovered))

    def cancel_lost_jobs(self):
        """A start that a crash lost is made again elsewhere, and Slurm may miss its end.

        On the same node, slurmd may refuse it. Slurm then holds the job and drains the node.
        """
        cluster, log = self.cluster, self.cluster.log()
        lost = set(re.findall(r"Registered JobId=(\d+) .* on wrong node", log))
        for job in lost & {job[0] for job in snapshot(cluster)}:
            cluster.attempt(f"scancel {job}")
        for nodes in set(re.findall(r"Duplicate jobid on nodes (\S+),", log)):
            cluster.attempt(f"scontrol update nodename={nodes} state=resume")
            for row in queue_of(cluster):
                if row["Reason"] == "launch failed requeued held":
                    cluster.attempt(f"scancel {row['JobID']}")

    def is_drained(self):
        self.cancel_lost_jobs()
        return not queue_of(self.cluster)

    def audit(self):
        self.active = snapshot(self.cluster)
        use = recompute(self.active)
        assert all(use[layer] <= cap for layer, cap in CAPS.items()), (use, self.active)
        if self.limit:
            self.audit_the_limit(use)
        self.peak |= use
        self.done["audits"] += 1

    def watch_the_head(self):
        """Only short jobs run, so the job at the head of the queue must soon start."""
        waiting = [row["JobID"] for row in queue_of(self.cluster) if row["State"] == "PENDING"]
        if waiting[:1] != self.head[0]:
            self.head = waiting[:1], time.monotonic()
        assert not waiting or time.monotonic() - self.head[1] < PATIENCE, f"{self.head} starves"

    def look_for_idle_nodes(self):
        """Lasting jobs bring the queue to rest. After two cycles, none that fits may wait."""
        cluster, rng = self.cluster, self.rng
        cluster.wait_for_nodes()
        self.calm()
        for _ in range(16):
            cluster.attempt(f"sbatch -J lasting -o /dev/null -t{rng.randint(3, 59)} --wrap "
                            f"'exec sleep 900' -N{rng.choice('11223')} -c{rng.choice('123')} "
                            f"--resources={self.request()}")
        for _ in range(2):  # One of these waits, so backfill has a queue.
            cluster.submit("-J lasting -t59 --resources=cooling:26")

        def idle_nodes():
            return set(cluster.run("sinfo -h -N --responding -t idle -o %N").split())

        def rests():
            self.cancel_lost_jobs()
            before, self.idle, used = snapshot(cluster), idle_nodes(), cluster.used()
            cluster.pass_cycles(2)
            self.queue = queue_of(cluster)
            return (all(row["PriorityLong"] != "0" for row in self.queue)
                    and snapshot(cluster) == before and idle_nodes() == self.idle
                    and used == cluster.used() == recompute(before)
                    and not cluster.run("squeue -h -t CG")
                    and set(cluster.run("squeue -h -t R -o %j").split()) <= {"lasting"})

        wait_for(rests, "the queue to come to rest")
        idle = self.idle
        waiting = [row for row in self.queue if row["State"] == "PENDING"]
        for i, job in enumerate(waiting):
            assert not is_left_waiting(job, waiting[:i], recompute(snapshot(cluster)), idle), (
                f"job {job['JobID']} fits:\n" + "\n".join(map(str, self.queue)))
        self.done["waits beside idle nodes"] += len(waiting) * bool(idle)
        cluster.run("scancel -n lasting")

    def compare_with_display(self, new_draws=True):
        """Needs a moment in which no job starts or ends."""
        def agrees():
            jobs = snapshot(self.cluster)
            return (all(job[1] != "COMPLETING" for job in jobs)
                    and self.cluster.used() == metered(jobs, self.draws)
                    and snapshot(self.cluster) == jobs)

        if new_draws:
            self.calm(4)
        keeper = self.cluster.submit(f"-p high -t1 --resources={self.request()}", "sleep 3")
        wait_for(agrees, "the display to equal the audit", 2 * PATIENCE)
        self.cluster.attempt(f"scancel {keeper}")
        self.done["comparisons"] += 1


@pytest.mark.usefixtures("both_searches")
def test_soak(make_cluster, pytestconfig):
    rng = random.Random(pytestconfig.getoption("seed"))
    total, kills = pytestconfig.getoption("rounds") or 200, pytestconfig.getoption("kills")
    cluster = make_cluster(
        Wired, nodes="node[01-12]", topology="tree", idle=10,
        files={"topology.conf": TREE, "resources.yaml": resources_text(rng)},
        settings={"PreemptType": "preempt/partition_prio", "PreemptMode": "REQUEUE",
                  "MinJobAge": "5", "MaxBatchRequeue": "99"} | METER,
        lines=["PartitionName=low Nodes=ALL Default=YES PriorityTier=1",
               "PartitionName=high Nodes=ALL PriorityTier=2 PreemptMode=OFF"])
    storm = Storm(cluster, rng)
    for _ in range(20 * total):
        if storm.done["jobs"] >= total:
            break
        pending = cluster.run("squeue -h -t PD -o %i").split()
        for _ in range(8 if len(pending) < 60 else 0):
            storm.submit()
        if len(pending) >= 60:
            time.sleep(0.2)
        storm.audit()
        storm.watch_the_head()
        storm.disturb(pending)
        storm.make_noise()
        if rng.random() < 0.3:
            storm.move_the_limit()
        if storm.done["jobs"] * kills >= total * (storm.done["kills"] + 0.5):
            storm.move_the_limit(lift=True)
            storm.preempt()
            storm.fill_the_rated_layers()
            storm.shed_for_a_limit()
            storm.surge()
            storm.fail_a_reconfigure()
            storm.reconfigure(good=True)
            storm.compare_with_display()
            storm.audit()
            storm.kill_the_controller()
            storm.look_for_idle_nodes()
            storm.head = None, 0
    storm.move_the_limit(lift=True)
    for _ in range(8):  # By chance, the lasting jobs may have left no node idle each time.
        if not storm.done["waits beside idle nodes"]:
            storm.look_for_idle_nodes()
    storm.calm()
    wait_for(storm.is_drained, "every job to have run", 2 * PATIENCE)
    cluster.run("scancel --me")  # Slurm makes a requeued job wait for two minutes.
    cluster.wait_used({})
    storm.done["preemptions"] = cluster.log().count("preempted")
    print("soak:", dict(storm.done))
    assert storm.done["jobs"] >= total and storm.done["kills"] >= kills
    assert storm.done["waits beside idle nodes"] and re.search(r"[1-9]\d* checks", cluster.log())
    assert storm.done["limits"] and len(shed(cluster)) == storm.done["shed"] >= 2 * kills
    assert "Strata: stopped" not in cluster.log()
    assert any(storm.peak[layer] == cap for layer, cap in CAPS.items())
    for name in KEYS:
        assert any(storm.peak[layer] > 0.8 * cap for layer, cap in CAPS.items() if name in layer)

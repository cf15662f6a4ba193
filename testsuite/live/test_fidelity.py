# SPDX-License-Identifier: GPL-2.0-or-later
"""strata simulate beside what really happened, and from the files that sites really have."""
import itertools
import json
import random
import re
import statistics
import subprocess
import time
from xml.etree import ElementTree

import pytest

from accounting import AccountingCluster
from cluster import PREFIX, TOP, next_second, wait_for
from test_command import write
from test_simulate import HEADER, SITE, declared, drawing, pick, runs, simulate

RAN = "JobID|Submit|Start|End|NNodes|TimelimitRaw"
ALL = "PartitionName=all Nodes=ALL Default=YES\n"


def report(jobs, *words):
    result = simulate(jobs, "--json", "--each-job", *words)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def waits(run):
    return [job["wait"] for job in sorted(run["each_job"], key=lambda job: job["line"])]


def replayed_waits(jobs, *words):
    (run,) = report(jobs, *words)["runs"]
    assert not run["rejected"] and not run["dropped"]
    return waits(run)


def test_it_begins_with_the_jobs_that_were_running_and_waiting(tmp_path):
    """The first two waited for jobs that the history lacks."""
    jobs = (f"{RAN}\n1|1000|7000|19000|6|300\n2|1600|9400|13000|2|60\n3|2200|13000|16600|2|60\n"
            "4|16600|16600|Unknown|2|60\n")
    both = report(jobs, write(tmp_path, SITE))
    assert waits(both["recorded"]) == waits(both["runs"][0]) == [6000, 7800, 10800, 0]
    assert both["recorded"]["utilisation"] == both["runs"][0]["utilisation"] == 1
    assert not both["far_from_recorded"] and both["history"]["unfinished"] == 1
    assert re.match(r" +recorded +/", simulate(jobs, tmp_path).stdout)


def test_it_says_when_it_is_far_from_what_was_recorded(tmp_path):
    jobs = RAN + "".join(f"\n{i}|{600 * i}|{600 * i + 3000}|{600 * i + 3060}|1|5"
                         for i in range(1, 40))
    table = " ".join(simulate(jobs, write(tmp_path, SITE)).stdout.split())
    assert re.search(r"is far from what was recorded: a mean wait of \d+ s for 3000 s", table)
    assert "Left out: holds and dependencies" in table and "Left out: reservations" in table


GPU_NODES = {"slurm.conf": "GresTypes=gpu\nNodeName=g[1-4] CPUs=112 Gres=gpu:8\n" + ALL,
             "strata-resources.yaml": "- {resource: power, mode: MODE_3, unit: W, rates: [{nodes: "
             "ALL, idle: 1900, per_gres: {gpu: 60}}], layers: [{nodes: ALL, count: 20kW}]}"}


@pytest.mark.parametrize("tres, lists, peak", [
    ("cpu=16,gres/gpu=8", (), 27200), ("cpu=56,gres/gpu=4", (1, 1, 2, 2), 2 * 6800 + 2 * 1900),
    ("cpu=16,gres/gpu=5", (1, 2, 3, 4), 27200)])
def test_a_job_draws_its_part_of_what_its_nodes_drew(tmp_path, tres, lists, peak):
    jobs = f"{RAN}|AllocTRES|ConsumedEnergyRaw|NodeList" + "".join(
        f"\n{i}|60|60|3660|1|60|{tres}|{6800 * 3600}|{f'g{lists[i]}' if lists else ''}"
        for i in range(4))
    both = report(jobs, write(tmp_path, GPU_NODES))
    for run in both["recorded"], both["runs"][0]:
        assert pick(run["measured"], "peak", "watt_hours") == [peak, peak]
    assert both["runs"][0]["measured"]["seconds_over"] == 3600 * (peak > 20000)
    assert any("prices come to only" in note for note in both["notes"])


def test_every_column_has_its_draw_and_its_waits_by_group(tmp_path):
    jobs = drawing(1000, 8).replace("Raw\n", "Raw|Account|Partition\n")
    jobs = jobs.replace("3600000\n", "3600000|<a>|all\n", 4).replace("3600000\n", "3600000|b|all\n")
    (tmp_path / "free").mkdir()
    words = write(tmp_path / "free", SITE), declared(tmp_path / "capped")
    free, capped = (both := report(jobs, *words))["runs"]
    assert pick(free["measured"], "peak", "watt_hours", "seconds_over") == [8000, 8000, None]
    assert pick(capped["measured"], "peak", "watt_hours") == [4400, 8800]
    assert [pick(row, "name", "wait_mean") for row in capped["accounts"]] == [
        ["<a>", 0], ["b", 3600]]
    assert pick(capped["partitions"][0], "name", "started") == ["all", 8]
    assert not any("prices come to" in note for note in both["notes"])
    assert re.search(r"account b +0 / 0 +60 / 60", simulate(jobs, *words).stdout)
    limit = words[1], "--limit=power/hall:2600", "--from=1h", "--for=1h"
    series = runs(jobs, *limit)[0]["series"]
    assert series["seconds_a_point"] == 36 and series["utilisation"][150] == 0.25
    assert series["cap"][50::100] == [4400, 2600, 4400]
    assert series["measured"][50::100] == [2600, 2600, 4400]
    text = "".join(ElementTree.fromstring(simulate(jobs, "--svg", *limit).stdout).itertext())
    assert "Measured draw" in text and "4.4 kW" in text


THREADS = "NodeName=n1 Sockets=2 CoresPerSocket=4 ThreadsPerCore=2 RealMemory=1000"
SHARED = "GresTypes=gpu,shard,mps\n" + THREADS


@pytest.mark.parametrize("conf, gres, tres, at_once", [
    ("SelectTypeParameters=CR_Core,CR_ONE_TASK_PER_CORE\n" + THREADS, "", "cpu=16", 1),
    ("SelectTypeParameters=CR_Core,CR_ONE_TASK_PER_CORE\n" + THREADS, "", "cpu=8", 2),
    ("SelectType=select/linear\nSelectTypeParameters=CR_Memory\n" + THREADS, "", "cpu=2,mem=9M", 1),
    (SHARED + " Gres=gpu:2,shard:8", "AutoDetect=nvml\nName=shard Count=8\n",
     "cpu=2,gres/shard=4", 2),
    (SHARED + " Gres=gpu:a:2,mps:200", "NodeName=n1 AutoDetect=nvml Name=mps Count=200\n",
     "cpu=2,gres/mps=50", 2),
    (SHARED + " Gres=gpu:a:2,gpu:b:1\nNodeName=n2 CPUs=2",
     "Name=gpu Type=a File=/dev/nvidia[0-1] Cores=0-3\n"
     "Name=gpu Type=b File=/dev/nvidia2 Cores=4-7\n",
     "cpu=2,gres/gpu:a=1,gres/gpu:b=1", 1),
    (SHARED + " Gres=gpu:2,shard:8", "NodeName=n1 Name=gpu File=/dev/nvidia[0-1] Cores=0-3\n",
     "cpu=2,gres/gpu=1", 2),
    (THREADS + " Gres=gpu:2", "", "cpu=8", 2),
    (SHARED + " Gres=gpu:1g.5gb:2", "AutoDetect=nvml\n", "cpu=2,gres/gpu:1g.5gb=1", 2),
    ("Licenses=ansys:5\n" + THREADS, "", "cpu=2,license/ansys=2", 2),
])
def test_jobs_share_a_node_as_they_did(tmp_path, conf, gres, tres, at_once):
    write(tmp_path, {"slurm.conf": f"DefMemPerCPU=1\n{conf}\n{ALL}", "gres.conf": gres})
    jobs = f"{HEADER}|AllocTRES\n" + f"1|600|10|1|{tres}\n" * 3
    assert replayed_waits(jobs, tmp_path) == [600 * (i // at_once) for i in range(3)]


def test_a_job_that_really_ran_is_never_rejected(tmp_path):
    write(tmp_path, {"slurm.conf": """SelectTypeParameters=CR_Core_Memory\nGresTypes=gpu
        NodeName=small CPUs=2 RealMemory=100 Gres=gpu:new:1\nNodeName=large CPUs=8 RealMemory=800
        PartitionName=all Nodes=ALL Default=YES MaxTime=10 MaxNodes=1\n"""})
    jobs = f"""{RAN}|AllocTRES|Constraints
        1|60|60|3660|1|60|cpu=1,mem=50M|
        2|4000|4000|4060|2|5|cpu=10,mem=900M|
        3|5000|5000|5060|1|5|cpu=1,mem=50M|retired
        4|6000|6000|6060|1|5|cpu=1,mem=50M,gres/gpu:old=1|
        5|7000|7000|7060|1|5|cpu=16,mem=50M|"""
    (run,) = runs(jobs, tmp_path)
    assert pick(run, "rejected", "finished", "beyond_partition_limits") == [0, 5, 2]
    assert run["seconds"] >= 7000 and run["node_hours"] > 0.125
    assert [row["first_line"] for row in run["dropped"]] == [4, 5, 3, 6]


def test_a_job_that_a_cap_leaves_no_room_for_is_rejected_whole(tmp_path):
    (run,) = runs(f"{RAN}|AllocTRES\n1|60|60|600|5|10|cpu=20,mem=500M\n", declared(tmp_path))
    assert pick(run, "rejected", "dropped") == [1, []]


def test_constraints_exclusivity_and_priorities_order_the_queue(tmp_path):
    write(tmp_path, {"slurm.conf": "NodeName=a CPUs=4 Features=old\n"
                                   "NodeName=b CPUs=4 Features=new\n"
                                   "SelectTypeParameters=CR_Core\n" + ALL})
    head, job = f"{HEADER}|NCPUS|", "\n1|600|10|1|{}|{}".format
    assert replayed_waits(head + "Constraints" + job(4, "new") * 2 + job(4, "new|old"),
                          tmp_path) == [0, 600, 0]
    assert replayed_waits(head + "Exclusive" + job(1, "NODE") * 3, tmp_path) == [0, 0, 600]
    assert replayed_waits(head + "User|SubmitLine" + "".join(
        job(1, f"{user}|sbatch --exclusive=user x") for user in "aabc"), tmp_path) == [0, 0, 0, 600]
    assert replayed_waits(head + "Priority" + "".join(job(4, rank) for rank in (5, 7, 9)),
                          tmp_path) == [600, 0, 0]


def test_reservations_and_nodes_that_were_down_are_replayed(tmp_path):
    write(tmp_path, SITE | {
        "events": "NodeName|TimeStart|TimeEnd|State\nnode08|500|2200|DOWN*\nnode08|900|1600|DRAIN\n"
                  "gone|900|1600|DRAIN\nnode01|500|Unknown|IDLE~\n",
        "reserved": "Name|TimeStart|TimeEnd|NodeName\nclass|4600|8200|node[01-02]\n"
                    "class|91000|94600|node[01-02]\n"})
    jobs = (f"{HEADER}|Reservation\n1000|600|10|8|\n4000|1200|20|7|\n4000|600|10|2|class\n"
            "90400|600|10|2|class\n")
    assert replayed_waits(jobs, tmp_path, f"--events={tmp_path}/events",
                          f"--reservations={tmp_path}/reserved") == [1200, 4200, 600, 600]


def manuals_commands():
    """The commands that export a site's files, as the manual has them."""
    text = (TOP / "doc/simulate.md").read_text()
    return "\n".join(re.findall(r"^(?:export SLURM_TIME|sacct|mkdir state|for file)(?:.*\\\n)*.*",
                                text, re.M))


def export(cluster):
    """slurmctld saves the usage when it stops, and otherwise every five minutes."""
    wait_for(lambda: not cluster.run("sacct -aXn -s R,PD"), "accounting")
    cluster.stop_controller()
    (out := cluster.folder / "out").mkdir()
    (out / "export").write_text(
        manuals_commands().replace("/var/spool/slurmctld", f"{cluster.folder}/state"))
    cluster.run("sh -ec 'cd out && . ./export'")
    return (out / "jobs").read_text(), [f"--{name}={out}/{name}"
                                        for name in ("state", "reservations", "events")]


ACCOUNTS = {"physics": ("daemon", 6), "biology": ("bin", 3), "arts": ("sys", 1)}


def accounted(make_cluster, **settings):
    cluster = make_cluster(kind=AccountingCluster, nodes="node[1-3]", settings={
        "AccountingStorageEnforce": "limits,qos", "PriorityCalcPeriod": "1",
        "PriorityWeightFairshare": "10000", "PriorityWeightQOS": "3000"} | settings)
    cluster.run("sacctmgr -i add qos high Priority=10")
    for account, (user, shares) in ACCOUNTS.items():
        cluster.run(f"sacctmgr -i add account {account} Fairshare={shares}")
        cluster.run(f"sacctmgr -i add user {user} Account={account} QOS=normal,high "
                    "DefaultQOS=normal")
    trial = "sbatch --test-only -q high --wrap true"
    wait_for(lambda: not cluster.attempt(trial, "sys").returncode, "the users")
    return cluster


def agreement(recorded, run):
    """The share of pairs that start in the same order, and each account's ratio of waits."""
    real, again = ([job["submit"] + job["wait"] for job in one["each_job"]]
                   for one in (recorded, run))
    same = statistics.mean(
        (real[a] < real[b], real[a] > real[b]) == (again[a] < again[b], again[a] > again[b])
        for a, b in itertools.combinations(range(200), 2))
    return same, {old["name"]: round(new["wait_mean"] / old["wait_mean"], 3)
                  for old, new in zip(recorded["accounts"], run["accounts"])}


def test_a_real_backlog_is_replayed_in_its_order(make_cluster):
    cluster = accounted(make_cluster)
    cluster.run("sacctmgr -i modify account biology set GrpJobs=5")
    rng = random.Random(1)
    for _ in range(200):
        user = rng.choice(list(ACCOUNTS.values()))[0]
        qos, tasks = rng.choice(["normal", "normal", "high"]), rng.choice([1, 1, 1, 2])
        cluster.submit(f"-q {qos} -n{tasks} -N1 -t1", f"sleep {rng.randint(4, 12)}", user)
    wait_for(lambda: time.sleep(1) or not cluster.run("squeue -h"), "the backlog", 600)
    jobs, words = export(cluster)
    for title, text, options in (("Neither", jobs.replace("Priority", "Rank"), []),
                                 ("Priority", jobs, []), ("The state files", jobs, words)):
        both = report(text, "--step=1", cluster.folder, *options)
        print(title, *(figures := agreement(both["recorded"], both["runs"][0])))
    assert not both["runs"][0]["dropped"] and not both["history"]["unused"]
    same, ratios = figures
    assert same >= 0.9 and ratios == pytest.approx(dict.fromkeys(ACCOUNTS, 1), abs=0.15)


def test_a_sites_own_exports_give_its_limits_its_preemption_and_its_outages(make_cluster):
    cluster = accounted(make_cluster, PreemptType="preempt/qos", PreemptMode="REQUEUE",
                        Licenses="ansys:9", AccountingStorageTRES="license/ansys")
    cluster.run("sacctmgr -i modify account physics set GrpTRES=license/ansys=3")
    cluster.run("sacctmgr -i modify qos high set Preempt=normal")
    cluster.run("sacctmgr -i modify account arts set MaxJobs=1")
    cluster.run("scontrol update node=node3 state=drain reason=fan|psu")
    cluster.run("scontrol create reservation=class users=bin nodes=node2 start=now duration=60")
    next_second()
    for options, user in ("-C ''", "sys"), ("--reservation=class --mem=100", "bin"):
        cluster.submit(options, "sleep 1 | cat\nsleep 1", user)
    wait_for(lambda: not cluster.run("squeue -h"), "the jobs")
    jobs, (state, *outages) = export(cluster)
    saved = {path: path.read_bytes() for path in (cluster.folder / "out/state").iterdir()}
    fields = "JobID,SubmitLine,Submit,Start,End,NNodes,User,Reservation"
    for text in jobs, cluster.run("sacct -aX --json"), cluster.run(f"sacct -aP -o {fields}"):
        both = report(text, "--step=1", state, *outages, cluster.folder)
        assert pick(both["runs"][0], "jobs", "finished", "dropped") == [2, 2, []]
    now = int(time.time())
    job = "\n{}|600|10|{}|{}|{}|{}".format
    head = f"{HEADER}|User|Account|QOS"
    assert replayed_waits(head + job(now, 1, "bin", "biology", "normal") * 2, *outages,
                          cluster.folder) == [0, 600]
    assert replayed_waits(head + job(now, 1, "sys", "arts", "normal") * 2, state,
                          cluster.folder) == [0, 600]
    with (cluster.folder / "slurm.conf").open("a") as conf:
        conf.write("AccountingStorageTRES=license/ansys,license/power_total\n")
    licensed = job(now, 1, "daemon", "physics", "normal|ansys:2")
    assert replayed_waits(f"{head}|Licenses{licensed * 2}", state, cluster.folder) == [0, 600]
    (run,) = runs(head + job(now, 3, "bin", "biology", "normal")
                  + job(now + 120, 3, "sys", "arts", "high")
                  + job(now, 1, "left", "gone", "normal"), state, cluster.folder)
    assert pick(run, "preemptions", "finished") == [1, 3]
    assert [row["part"] for row in run["dropped"]] == ["user and account"]
    assert saved == {path: path.read_bytes() for path in saved}
    (cluster.folder / "out/state/assoc_usage").write_bytes(b"\0\1")
    assert "it is no state file" in simulate(jobs, state, cluster.folder).stderr
    assert "needs each job's owner" in simulate(drawing(1, 1), state, cluster.folder).stderr


def fit(jobs, *words):
    return subprocess.run([PREFIX / "bin/strata", "fit", "--jobs=-", *words], input=jobs, text=True,
                          capture_output=True, timeout=60)


def noisy_history(count):
    """Two jobs share each node for a while. A node draws its rates, give or take 5%."""
    rng, lines = random.Random(1), []
    for i in range(count):
        node, start, run = rng.choice(["g1", "g2", "c1"]), 1000 + 10000 * i, rng.randint(600, 9000)
        pair = [(rng.randint(1, 56), rng.randint(0, 4) * (node != "c1")) for _ in range(2)]
        cpus, gpus = map(sum, zip(*pair))
        watts = (180 if node == "c1" else 1900) + 4 * cpus + 580 * gpus
        joules = round(watts * run * rng.uniform(0.95, 1.05))
        lines += [f"{2 * i + j}|{start}|{start}|{start + run}|1|600|{node}|cpu={own[0]},"
                  f"gres/gpu={own[1]}|{joules}" for j, own in enumerate(pair)]
    return [f"{RAN}|NodeList|AllocTRES|ConsumedEnergyRaw\n" + "\n".join(half)
            for half in (lines[:count], lines[count:])]


def test_rates_fitted_on_half_a_history_are_the_true_ones_and_can_be_pasted(tmp_path):
    write(tmp_path, {"slurm.conf": "GresTypes=gpu\nNodeName=g[1-2] CPUs=112 Gres=gpu:h100:8\n"
                                   "NodeName=c1 CPUs=128\nNodeName=spare CPUs=2\n" + ALL})
    first, second = noisy_history(60000)
    gpu, cpu, spare = json.loads(fit(first, "--json", tmp_path).stdout)["kinds"]
    assert [gpu[key]["watts"] for key in ("idle", "per_cpu", "per_gres")] == pytest.approx(
        [1900, 4, 580], rel=0.05)
    assert [cpu[key]["watts"] for key in ("idle", "per_cpu")] == pytest.approx([180, 4], rel=0.05)
    assert spare == {"nodes": "spare", "jobs": 0}
    assert gpu["ratio_p95"] == pytest.approx(1.045, 0.005)
    write(tmp_path, {"strata-resources.yaml": "- resource: power\n  mode: MODE_3\n"
                     + fit(first, tmp_path).stdout + "  layers: [{nodes: ALL, count: 99000}]\n"})
    for kind in json.loads(fit(second, "--json", tmp_path).stdout)["kinds"][:2]:
        assert kind["given"] == {"share_above": pytest.approx(0.5, abs=0.03),
                                 "drawn_over_priced": pytest.approx(1, abs=0.01)}


def test_fit_says_what_the_jobs_cannot_tell_apart(tmp_path):
    write(tmp_path, GPU_NODES)
    head = f"{HEADER}|AllocTRES|ConsumedEnergyRaw"
    in_step = "".join(f"\n1|100|9|1|cpu={14 * n},gres/gpu={n}|{100 * (1900 + 636 * n)}"
                      for n in range(1, 9))
    text = fit(head + in_step, tmp_path).stdout
    assert "idle: 1900, per_gres: {gpu: 636}}" in text and "cannot tell per_cpu" in text
    assert "present rates, 100% drew more" in text and "7 jobs on part of a node" in text
    text = fit(drawing(700, 5), tmp_path).stdout
    assert "per_node: 700}" in text and "cannot tell idle" in text
    assert "add ConsumedEnergyRaw" in fit(drawing(0, 5), tmp_path).stderr


def test_a_history_too_large_for_memory_says_so(tmp_path):
    result = simulate(HEADER + "\n1|60|1|1" * 2000000, tmp_path,
                      before=["prlimit", "--as=200000000"])
    assert result.returncode == 1 and "there is no memory for more than" in result.stderr

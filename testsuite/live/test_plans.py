# SPDX-License-Identifier: GPL-2.0-or-later
"""When a plan protects its job, and when it must be gone."""
import json
import re
import time

import pytest

from accounting import AccountingCluster
from cluster import wait_for
from sites import BY_BACKFILL, FULL, hall, site

pytestmark = pytest.mark.usefixtures("both_searches")
SCHEDULERS = "bf_interval=1,sched_interval=1,batch_sched_delay=0,"


def test_plan_goes_when_a_node_that_it_needs_is_drained(make_cluster):
    cluster = make_cluster(**hall())
    holder = cluster.start_job(f"{FULL} -t10")
    large = cluster.submit("--exclusive -N8 --resources=power:500")
    cluster.expected_start(large)
    cluster.run("scontrol update nodename=n7 state=drain reason=test")
    cluster.cancel(holder)
    cluster.start_job(FULL)


@pytest.mark.parametrize("option", ["bf_min_age_reserve=3600", "bf_min_prio_reserve=5000"])
def test_job_below_backfills_thresholds_has_no_plan(make_cluster, option):
    cluster = make_cluster(**hall(settings={"SchedulerParameters": SCHEDULERS + option}))
    cluster.start_job(f"{FULL} -N2 -t10")
    assert cluster.waits(cluster.submit(f"{FULL} -N4 --priority=4000")) == "Licenses"
    cluster.start_job(f"{FULL} --priority=3000")


@pytest.mark.parametrize("limit", ["GrpTRES=node=5", "GrpJobs=1", "MinPrioThresh=5000"])
def test_job_that_its_qos_blocks_has_no_plan(make_cluster, limit):
    cluster = make_cluster(AccountingCluster, **hall(
        settings={"AccountingStorageEnforce": "limits,qos"}))
    cluster.add_qos("limited")
    cluster.start_job(f"{FULL} -N2 -t10 --qos=limited")
    cluster.expected_start(cluster.submit(f"{FULL} -N4 --qos=limited --priority=4000"))
    assert cluster.waits(small := cluster.submit(f"{FULL} --priority=3000")) == "Licenses"
    cluster.run(f"sacctmgr -i modify qos limited set {limit}")
    cluster.nodes_of(small)


@pytest.mark.parametrize("options", ["--array=0-9 -p hi", "-p hi,lo", "-p lo,hi --array=0-1"])
def test_plan_of_an_array_or_in_several_partitions_protects(make_cluster, options):
    cluster = make_cluster(**hall(lines=["PartitionName=lo Nodes=ALL Default=YES PriorityTier=1",
                                         "PartitionName=hi Nodes=ALL PriorityTier=2"]))
    holder = cluster.start_job(f"{FULL} -N2 -t10")
    large = cluster.submit(f"{FULL} -N4 {options}")
    cluster.expected_start(large)
    late = cluster.submit(f"{FULL} -t30 -p hi")
    cluster.start_job(f"{FULL} -t5 -p hi")
    cluster.pass_cycles(2)
    assert cluster.job(late)["State"] == "PENDING"
    assert cluster.expected_start(large) == cluster.end_of(holder)


def test_later_array_tasks_are_planned_one_after_another(make_cluster):
    cluster = make_cluster(**hall())
    holder = cluster.start_job(f"{FULL} -N2 -t10")
    cluster.submit(f"{FULL} -N3 --array=0-2")
    late = cluster.submit(f"{FULL} -N2")
    assert cluster.expected_start(late) >= cluster.end_of(holder) + 3 * 3600


@pytest.mark.parametrize("scheduler", ["sched/backfill", "sched/builtin"])
def test_planned_nodes_are_kept_from_a_job_that_asks_for_nothing(make_cluster, scheduler):
    cluster = make_cluster(**hall(settings={"SchedulerType": scheduler}))
    holder = cluster.start_job("--exclusive -N2 -t10 --resources=power:2000")
    large = cluster.submit("--exclusive -N6 --resources=power:500")
    assert cluster.waits(large) == "Licenses"
    late = cluster.submit("--exclusive -N4 -t600")
    assert cluster.waits(late)
    wait_for(lambda: "waiting" in cluster.comment(late), "the reason")
    assert json.loads(cluster.run(f"strata why {late} --json"))["planned_for"] == large
    cluster.run(f"scontrol update job={late} timelimit=5")
    cluster.nodes_of(late)
    cluster.cancel(holder, late)
    assert len(cluster.nodes_of(large)) == 6


@pytest.mark.parametrize("options", ["-t60", "-t60 --array=0-1", "-t60 --hold"])
def test_no_reserve_job_keeps_out_of_a_reservation(make_cluster, options):
    cluster = make_cluster(AccountingCluster, **hall(settings=BY_BACKFILL | {
        "AccountingStorageEnforce": "limits,qos", "PreemptType": "preempt/qos",
        "PreemptMode": "CANCEL"}))
    cluster.add_qos("scavenger", "Flags=NoReserve")
    cluster.run("scontrol create reservation=grid start=now+10minutes duration=60 users=root "
                "flags=license_only licenses=power/hall:3000")
    allowed = cluster.submit(f"{FULL} --qos=scavenger {options}")
    second = cluster.submit(f"{FULL} --qos=scavenger -t60")
    cluster.run(f"scontrol release {allowed}")
    brief = cluster.submit(f"{FULL} --qos=scavenger -t5")
    cluster.nodes_of(brief)
    cluster.pass_cycles(3)
    assert cluster.used() == {"power/hall": 2000}
    cluster.run("scontrol delete reservation=grid")
    cluster.nodes_of(second)


def test_no_reserve_job_may_use_planned_power(make_cluster):
    cluster = make_cluster(AccountingCluster, **hall(settings={
        "AccountingStorageEnforce": "limits,qos", "PreemptType": "preempt/qos",
        "PreemptMode": "CANCEL"}))
    cluster.add_qos("scavenger", "Flags=NoReserve")
    cluster.start_job(f"{FULL} -N2 -t10")
    cluster.expected_start(cluster.submit(f"{FULL} -N4"))
    cluster.start_job(f"{FULL} --qos=scavenger")


def test_job_with_no_limit_is_tested_for_the_one_that_backfill_gives_it(make_cluster):
    cluster = make_cluster(**hall(settings=BY_BACKFILL, lines=[
        "PartitionName=all Nodes=ALL Default=YES DefaultTime=5 MaxTime=60"]))
    cluster.run("scontrol create reservation=grid start=now+10minutes duration=60 users=root "
                "flags=license_only licenses=power/hall:4000")
    start = int(re.search(r"StartTime=(\d+)", cluster.run("scontrol show reservation"))[1])
    job = int(cluster.run(f"sbatch --parsable {FULL} --wrap true"))
    cluster.start_job(f"{FULL} -t5")
    assert cluster.job(job)["State"] == "PENDING" or cluster.end_of(job) <= start


def test_floating_reservation_binds(make_cluster):
    cluster = make_cluster(**hall())
    cluster.run("scontrol create reservation=grid start=now+30minutes duration=60 users=root "
                "flags=license_only,time_float licenses=power/hall:4000")
    assert cluster.waits(cluster.submit(FULL)) == "Licenses"
    assert cluster.end_of(cluster.start_job(f"{FULL} -t20")) < time.time() + 1800


def test_queued_job_is_never_held_for_a_cap(make_cluster):
    cluster = make_cluster(**hall(slurmd=True))
    holder = cluster.start_job("--exclusive -N6")
    job = cluster.submit(f"{FULL} -N4")
    assert cluster.waits(job) == "Resources"
    cluster.files |= hall(3000)["files"]
    assert cluster.reconfigure()
    wait_for(lambda: cluster.job(job)["Reason"] in ("Licenses", "BadConstraints"), "the scheduler")
    assert cluster.job(job)["Reason"] == "Licenses"
    assert "needs 4000 of power in layer hall" in cluster.run(f"strata why {job}")
    cluster.files |= hall()["files"]
    assert cluster.reconfigure()
    cluster.cancel(holder)
    cluster.nodes_of(job)


@pytest.mark.parametrize("limited", [False, True])
def test_components_that_never_fit_together_hold_up_nobody(make_cluster, limited):
    count = 2000 if limited else 1000
    cluster = make_cluster(nodes="n[0-7]", slurmd=False, files={"resources.yaml": (
        "- {resource: power, mode: MODE_3, layers: "
        f"[{{layer_name: 'r[1-2]', nodes: 'n[0-7]', count: {count}}}]}}\n")})
    for rack in ("r1", "r2") * limited:
        cluster.run(f"strata limit power/{rack} 1000")
    part = "-t60 --resources=power:600"
    stuck = cluster.submit(f"{part} : {part} : {part}")
    cluster.pass_cycles(3)
    why = cluster.run(f"strata why {stuck}")
    assert "all its components fit together" in why and "expects" not in why
    cluster.start_job(part)
    assert cluster.job(stuck)["State"] == "PENDING"


def test_why_gives_no_time_to_a_job_that_can_never_start(make_cluster):
    """The job needs a whole block, and each block has three nodes on one feed."""
    def feeds(count):
        return ("- {resource: feed, mode: MODE_3, layers: ["
                f"{{layer_name: A, nodes: 'node[01-03,05]', count: {count}}}, "
                f"{{layer_name: B, nodes: 'node[04,06-08]', count: {count}}}]}}\n")

    cluster = make_cluster(**site("block", feeds(400)))
    for node in ("node01", "node08"):
        cluster.start_job(f"-w {node} --resources=feed:100")
    job = cluster.submit("--hold -N4 --resources=feed:100")
    cluster.files["resources.yaml"] = feeds(200)
    assert cluster.reconfigure()
    cluster.run(f"scontrol release {job}")
    wait_for(lambda: "waiting" in cluster.comment(job), "the reason")
    cluster.pass_cycles(2)
    why = cluster.run(f"strata why {job}")
    assert "No start has been found" in why and "enough is free" not in why


def test_why_gives_one_time_under_a_coming_limit(make_cluster):
    cluster = make_cluster(**hall())
    cluster.start_job(f"-N3 -t20 {FULL}")
    end = json.loads(cluster.run(
        "strata limit power/hall 1000 --from now+30minutes --for 60 --json"))["limit"]["end"]
    job = cluster.submit(f"-N2 -t45 {FULL}")
    wait_for(lambda: cluster.expected_start(job) >= end and "waiting" in cluster.comment(job),
             "the plan")
    report = json.loads(cluster.run(f"strata why {job} --json"))
    assert report["limit"]["frees"] == end <= report["start"] <= end + 60

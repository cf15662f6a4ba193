# SPDX-License-Identifier: GPL-2.0-or-later
"""Start times, their protection, and reservations of a layer."""
import re
import signal
import time

import pytest

from cluster import Rejected, preloaded, stays, wait_for
from sites import SOFT_LIMITS, single_cap, site

pytestmark = pytest.mark.usefixtures("both_searches")
MODES = pytest.mark.parametrize("mode", [1, 2, 3])


def trial_start(cluster, options):
    result = cluster.attempt(f"sbatch --test-only --wrap true {options}")
    return int(re.search(r"to start at (\d+)", result.stderr)[1])


@MODES
def test_start_time_is_that_of_the_release_that_suffices(make_cluster, mode):
    cluster = make_cluster(**site(resources=single_cap(mode, 10)))
    holders = [cluster.start_job(f"-t{minutes} --resources=r:3") for minutes in (30, 10, 20)]
    assert trial_start(cluster, "-t5 --resources=r:4") == cluster.end_of(holders[1])
    assert trial_start(cluster, "-t5 --resources=r:7") == cluster.end_of(holders[2])
    first = cluster.submit("-t60 --resources=r:8")
    second = cluster.submit("-t60 --resources=r:8")
    assert cluster.expected_start(first) == cluster.end_of(holders[0])
    assert cluster.expected_start(second) == cluster.end_of(holders[0]) + 3600


def test_start_time_waits_for_nodes_and_power_both(make_cluster):
    cluster = make_cluster(**site())
    cluster.start_job("-t10 -N3 -w node[01-03] --resources=power:full")
    blocker = cluster.start_job("-t20 --exclusive -w node[05-08]")
    assert trial_start(cluster, "-t5 -N5 --resources=power:full") == cluster.end_of(blocker)
    assert trial_start(cluster, "-t5 -w node04 --resources=power:full") == cluster.end_of(1)


@MODES
@pytest.mark.parametrize("more", ["", ",bf_licenses"])
def test_only_jobs_that_do_not_delay_it_pass_a_waiting_job(make_cluster, mode, more):
    cluster = make_cluster(**site(resources=single_cap(mode, 10), settings={
        "SchedulerParameters": "bf_interval=1,batch_sched_delay=0" + more}))
    holder = cluster.start_job("-t30 --resources=r:6")
    large = cluster.submit("--resources=r:8")
    delaying = cluster.submit("-t60 --resources=r:3")
    assert cluster.waits(delaying)
    cluster.start_job("-t10 --resources=r:2")
    cluster.start_job("-t60 --resources=r:2")
    cluster.start_job("-t60")
    assert cluster.expected_start(large) == cluster.end_of(holder)


@pytest.mark.parametrize("scheduler", ["sched/backfill", "sched/builtin"])
def test_protection_needs_no_backfill_cycle_even_after_a_crash(make_cluster, scheduler):
    cluster = make_cluster(**site(resources=single_cap(3, 10), settings={
        "SchedulerType": scheduler,
        "SchedulerParameters": "bf_interval=600,sched_interval=1,batch_sched_delay=0"}))
    cluster.start_job("-t30 --resources=r:6")
    cluster.submit("--resources=r:8")
    delaying = cluster.submit("--resources=r:3")
    cluster.wait_until_saved()
    cluster.restart(signal.SIGKILL)
    cluster.start_job("-t5 --resources=r:1")
    assert cluster.job(delaying)["State"] == "PENDING"


def test_plan_ends_with_a_hold_and_follows_a_time_limit(make_cluster):
    cluster = make_cluster(**site(resources=single_cap(3, 10)))
    holder = cluster.start_job("-t30 --resources=r:6")
    large = cluster.submit("--resources=r:10")
    delaying = cluster.submit("-t60 --resources=r:2")
    assert cluster.waits(delaying) == "Licenses"
    cluster.run(f"scontrol update job={holder} timelimit=90")
    cluster.nodes_of(delaying)
    assert cluster.waits(long := cluster.submit("-t200 --resources=r:2")) == "Licenses"
    cluster.run(f"scontrol hold {large}")
    cluster.nodes_of(long)


def reserve(cluster, licences, start="now"):
    cluster.run(f"scontrol create reservation=event start={start} duration=60 users=root "
                f"flags=license_only licenses={licences}")


def test_reservation_binds_the_layer_and_its_ancestors_through_a_restart(make_cluster):
    cluster = make_cluster(**site(slurmd=False))
    reserve(cluster, "power/r1:300")
    cluster.restart()
    assert cluster.waits(inside_r1 := cluster.submit("-w node01 --resources=power:1")) == "Licenses"
    cluster.cancel(inside_r1)
    cluster.start_job("-N2 -w node[05-06] --resources=power:full")
    assert cluster.waits(outside := cluster.submit("-w node07 --resources=power:1")) == "Licenses"
    assert "layer hall" in cluster.comment(outside)
    cluster.start_job("-N3 -w node[01-03] --reservation=event --resources=power:full")


@MODES
def test_backfill_plans_around_a_future_reservation(make_cluster, mode):
    cluster = make_cluster(**site(resources=single_cap(mode, 10)))
    reserve(cluster, "r/all:8", "now+30minutes")
    too_long = cluster.submit("-t60 --resources=r:5")
    assert cluster.waits(too_long) == "Licenses"
    assert abs(cluster.expected_start(too_long) - time.time() - 90 * 60) < 120
    cluster.start_job("-t20 --resources=r:5")
    cluster.run("scontrol delete reservation=event")
    cluster.nodes_of(too_long)


def test_only_operators_reserve_and_never_more_than_the_layer(make_cluster):
    cluster = make_cluster(**site())
    with pytest.raises(Rejected):
        reserve(cluster, "power/r1:301")
    with pytest.raises(Rejected, match="Invalid user|denied"):
        cluster.run("scontrol create reservation start=now duration=9 users=daemon "
                    "flags=license_only licenses=power/r1:1", user="nobody")
    reserve(cluster, "power:450")
    assert cluster.waits(cluster.submit("--resources=power:51")) == "Licenses"


def test_reservation_outlives_a_cap_lowered_below_it(make_cluster):
    cluster = make_cluster(**site(resources=single_cap(3, 10)))
    reserve(cluster, "r/all:8")
    cluster.files["resources.yaml"] = single_cap(3, 5)
    assert cluster.reconfigure()
    job = cluster.submit("-t5 --resources=r:1")
    # Slurm validates its reservations again within 5 seconds of either.
    cluster.run("scontrol update partition=all GraceTime=1")
    cluster.run("scontrol update nodename=node08 state=down reason=test")
    stays(lambda: "r/all:8" in cluster.run("scontrol show reservation"), "the reservation", 7)
    assert cluster.waits(job) == "Licenses"
    assert 'strata_layer_capacity{resource="r",layer="all"} 5\n' in cluster.run(
        "strata show --prometheus")
    cluster.run("scontrol delete reservation=event")
    cluster.nodes_of(job)
    assert cluster.layers()["r/all"] == (5, 1)


def test_text_in_a_reservation_is_no_request(make_cluster):
    cluster = make_cluster(**site())
    reserve(cluster, "power/r1:300 comment='power(A feed),power/B'")
    cluster.restart()
    assert cluster.reconfigure()
    assert "power/B" not in cluster.layers()
    job = cluster.submit("-w node01 --resources=power:1")
    wait_for(lambda: "layer r1, which has room for 0" in cluster.comment(job), "the reason")


@pytest.mark.since(25, 5)
@pytest.mark.parametrize("limit", ["60", "UNLIMITED"])
def test_time_min_job_ends_before_a_plan(make_cluster, limit):
    """Slurm 24.11's backfill leaves such a job at its least time."""
    cluster = make_cluster(**site(resources=single_cap(3, 10)))
    holder = cluster.start_job("-t30 --resources=r:6")
    large = cluster.submit("--resources=r:8")
    assert cluster.expected_start(large) == cluster.end_of(holder)
    flexible = cluster.start_job(f"--time={limit} --time-min=5 -w node08 --resources=r:3")
    harmless = cluster.start_job("-t60 --time-min=5 -w node07 --resources=r:1")
    wait_for(lambda: 0 <= cluster.end_of(holder) - cluster.end_of(flexible) < 60, "the cut")
    assert cluster.end_of(harmless) == int(cluster.job(harmless)["StartTime"]) + 3600
    assert cluster.expected_start(large) == cluster.end_of(holder)


def test_time_min_job_ends_before_a_reservation(make_cluster):
    cluster = make_cluster(**site(resources=single_cap(3, 10), settings=SOFT_LIMITS))
    reserve(cluster, "r/all:8", "now+30minutes")
    start = int(re.search(r"StartTime=(\d+)", cluster.run("scontrol show reservation"))[1])
    job = cluster.start_job("-t60 --time-min=5 --resources=r:5")
    wait_for(lambda: 0 <= start - cluster.end_of(job) < 60, "the cut")


@pytest.mark.parametrize("fault", ["", "x\n"], ids=["good", "failed"])
def test_time_min_cut_outlasts_a_reconfigure(make_cluster, tmp_path, fault):
    """The reconfigure comes in the second between the job's start and its cut."""
    cluster = make_cluster(**site(resources=single_cap(3, 10), settings=SOFT_LIMITS,
                                  daemon_env=preloaded("slow_resume", tmp_path)))
    reserve(cluster, "r/all:8", "now+30minutes")
    start = int(re.search(r"StartTime=(\d+)", cluster.run("scontrol show reservation"))[1])
    cluster.files["topology.conf"] += fault
    job = cluster.start_job("-t60 --time-min=5 --resources=r:5")
    assert cluster.reconfigure() == (not fault)
    wait_for(lambda: 0 <= start - cluster.end_of(job) < 60, "the cut")
    assert cluster.comment(job) == "strata/1 charged r:5 total=5 layers=all:5"
    cluster.start_job("-t5 --resources=r:5")
    if fault:
        # Beside slurmdbd, a cut in this stretch would use freed records.
        recovery = re.search("(?s)reconfigure failed.*Running as primary", cluster.log())[0]
        assert "time limit changed" not in recovery

# SPDX-License-Identifier: GPL-2.0-or-later
"""Who is shed and who is not, and what a victim is told. Files stand in for the sensors."""
import json
import os
import re
import signal
import time

import pytest

from accounting import AccountingCluster
from cluster import compile_library, wait_for
from hardware import shed, shown, wait_shown
from meters import PERIOD, SHED, metered, start_on
from sites import SLOW_EPILOG

PLAIN = ("- {resource: power, mode: MODE_3, unit: W, meter: {shed: true}, "
         "layers: [{layer_name: hall, nodes: ['n[1-4]'], count: 1000}]}\n")
FOUR = ("- {resource: power, mode: MODE_3, default: 100, "
        "layers: [{layer_name: hall, nodes: ['n[1-4]'], count: 400}]}\n")
TRAP = "trap 'date +%s >>warned' USR1; touch ready; for i in $(seq 9000); do sleep .1; done"


def plain(**options):
    """No rates, so nothing tells a wild reading from a true one."""
    return metered(files={"strata-resources.yaml": PLAIN}, idle=1, **options)


def four(**options):
    return dict(nodes="n[1-4]", files={"strata-resources.yaml": FOUR}) | options


def pass_readings(cluster, count):
    """Waits until the meter has had so many more readings of n4."""
    for watts in range(count):
        before = shown(cluster)["measured"]
        cluster.draw("n4", cluster.get("n4", "sys/cray/pm_counters/power") + (-1) ** watts)
        wait_for(lambda: shown(cluster)["measured"] != before, "a reading")


def victims(cluster, arguments):
    report = json.loads(cluster.run(f"strata limit --json {arguments}"))
    return {victim["job"]: victim["outcome"] for victim in report["victims"]}


def test_nobody_is_shed_for_a_job_that_has_ended(make_cluster):
    cluster = make_cluster(**metered(SHED))
    jobs = start_on(cluster, "n1", "n2", "n3")
    cluster.draw("n[1-3]", 500)
    wait_shown(cluster, measured=1600)
    cluster.cancel(jobs[2])
    cluster.wait_released()
    pass_readings(cluster, 2)
    assert shown(cluster)["stray"] == 400
    assert not victims(cluster, "power/hall 1200 --shed")
    wait_for(lambda: "has shed" in cluster.run("strata limit --list"), "the limit")
    pass_readings(cluster, 4)
    assert not shed(cluster)


def test_a_meter_that_averages_costs_one_victim(make_cluster):
    cluster = make_cluster(**metered(SHED))
    start_on(cluster, "n1", "n2")
    liar, = start_on(cluster, "n3", options="--exclusive --resources=power:100")
    cluster.draw("n[1-2]", 500)
    cluster.draw("n3", 1000)
    wait_for(lambda: shed(cluster), "the victim")
    for watts in (950, 900, 800, 700, 600):
        cluster.draw("n3", watts)
        wait_shown(cluster, measured=1100 + watts)
    assert shed(cluster) == [liar]


def test_a_wild_reading_of_an_idle_node_sheds_nobody(make_cluster):
    cluster = make_cluster(**plain())
    start_on(cluster, "n1", "n2", options="--exclusive --resources=power:300")
    cluster.draw("n[1-2]", 300)
    cluster.draw("n3", 65535)
    wait_shown(cluster, stray=65536)
    pass_readings(cluster, 4)
    waiting = cluster.submit("--resources=power:1")
    assert cluster.waits(waiting) == "Licenses" and not shed(cluster)
    assert "no job: 65.536 kW" in cluster.run("strata show")
    why = cluster.run(f"strata why {waiting}")
    assert "with no job to count it against" in why and "cannot see" not in why
    assert not victims(cluster, "power/hall 600 --shed --dry-run")


def test_a_job_does_not_pay_for_the_one_beside_it(make_cluster):
    cluster = make_cluster(**plain())
    honest = cluster.start_job("-w n1 --priority=1 --resources=power:300")
    silent = cluster.start_job("-w n1 --priority=9")
    cluster.draw("n1", 1200)
    wait_for(lambda: shed(cluster), "the victim")
    pass_readings(cluster, 4)
    assert shed(cluster) == [silent] and "price=0}" in cluster.comment(silent)
    assert cluster.job(honest)["State"] == "RUNNING"


def test_the_price_of_a_shed_job_never_bars_it_and_can_be_cleared(make_cluster):
    cluster = make_cluster(**plain())
    job = cluster.start_job("-w n1 --resources=power:300")
    cluster.draw("n1", 1500)
    cluster.wait_state(job, "PENDING")
    cluster.draw("n1", 1)
    cluster.run(f"scontrol hold {job}")
    assert "It was seen to draw 1500 W" in cluster.run(f"strata why {job}")
    wait_shown(cluster, used=4)
    cluster.end_requeue_delay(job)
    cluster.run(f"scontrol release {job}")
    cluster.nodes_of(job)
    assert "power:996 " in cluster.comment(job)
    cluster.run(f"scontrol requeuehold {job}")
    cluster.wait_state(job, "PENDING")
    cluster.run(f"scontrol update job={job} Licenses=power:300")
    assert "price=" not in cluster.comment(job)


def test_a_victim_that_hangs_causes_no_shed_and_puts_off_none(make_cluster):
    cluster = make_cluster(**metered(SHED, count=1700, files={"epilog": SLOW_EPILOG},
                                     settings={"Epilog": "@FOLDER@/epilog"}))
    jobs = start_on(cluster, "n1", "n2", "n3")
    cluster.draw("n[1-2]", 500)
    cluster.draw("n3", 700)
    wait_for(lambda: shed(cluster), "the victim")
    pass_readings(cluster, 4)
    assert shed(cluster) == jobs[2:]
    cluster.draw("n1", 1000)
    cluster.draw("n2", 550)
    wait_for(lambda: len(shed(cluster)) == 2, "the second victim")
    assert cluster.job(jobs[2])["State"] == "COMPLETING"


def test_a_sensor_six_times_slower_than_the_polls_sheds(make_cluster, tmp_path):
    library = compile_library("slow_sensor", tmp_path / "slow.so")
    preload = f"LD_PRELOAD='{os.environ.get('STRATA_PRELOAD', '')} {library}'"
    cluster = make_cluster(**metered(SHED, count=1000, node_env={
        f"n{i}": preload for i in range(1, 5)}))
    job, = start_on(cluster, "n1")
    # Just after a sample, so that the next is as far off as it can be.
    wait_for(lambda: int(time.time()) % 12 == 1, "a sample")
    cluster.draw("n1", 1000)
    wait_for(lambda: shed(cluster) == [job], "the victim", 45 * PERIOD)
    assert shown(cluster)["unmetered"] == 0


def test_a_qos_that_nothing_may_preempt_goes_last_and_sacct_says_why(make_cluster):
    cluster = make_cluster(AccountingCluster, **four(settings={
        "PreemptType": "preempt/qos", "PreemptMode": "REQUEUE", "AccountingStorageEnforce": "qos"}))
    for name, settings in (("spot", ""), ("safe", ""), ("urgent", "preempt=spot")):
        cluster.add_qos(name, settings)
    safe = cluster.start_job("--exclusive --qos=safe --priority=1")
    spot = cluster.start_job("--exclusive --qos=spot --priority=9")
    cluster.run(f"scontrol update job={spot} AdminComment=theirs")
    assert victims(cluster, "power/hall 100 --shed") == {spot: "requeued"}
    cluster.wait_state(spot, "PENDING")
    assert shed(cluster) == [spot] and cluster.job(safe)["State"] == "RUNNING"
    wait_for(lambda: "theirs | Strata shed it: power/hall has a limit" in cluster.run(
        f"sacct -nXPD -j {spot} -o AdminComment"), "sacct")
    assert re.search("AdminComment=theirs *\n", cluster.run(f"scontrol show job {spot}"))


def test_the_top_tier_is_not_preemptable_whatever_its_mode(make_cluster):
    cluster = make_cluster(**four(
        settings={"PreemptType": "preempt/partition_prio", "PreemptMode": "REQUEUE"},
        lines=["PartitionName=top Nodes=ALL Default=YES PriorityTier=2",
               "PartitionName=spot Nodes=ALL PriorityTier=1"]))
    cluster.start_job("--exclusive --priority=1")
    spot = cluster.start_job("--exclusive -p spot --priority=9")
    assert list(victims(cluster, "power/hall 100 --shed")) == [spot]
    wait_for(lambda: shed(cluster) == [spot], "the victim")


def test_a_dry_run_says_who_is_lost_and_why_says_it_afterwards(make_cluster):
    cluster = make_cluster(**four())
    kept, lost = (cluster.start_job(f"--exclusive {more}") for more in ("", "--no-requeue"))
    assert victims(cluster, "power/hall 0 --shed --dry-run") == {
        kept: "requeued", lost: "cancelled"}
    assert "it would be cancelled for good" in cluster.run(
        "strata limit power/hall 0 --shed --dry-run")
    cluster.run("strata limit power/hall 0 --shed")
    for job, state in ((kept, "PENDING"), (lost, "CANCELLED")):
        cluster.wait_state(job, state)
        assert "power/hall has a limit" in cluster.run(f"strata why {job}")
        assert json.loads(cluster.run(f"strata why {job} --json"))["shed"]["at"]


@pytest.mark.parametrize("start", ["now", "now+32"])
def test_a_victim_gets_its_signal_first(make_cluster, start):
    cluster = make_cluster(**four())
    spared = cluster.start_job("--exclusive --priority=9 --signal=B:USR1@10",
                               TRAP.replace("warned", "spared"))
    job = cluster.start_job("--exclusive --priority=1 --signal=B:USR1@10",
                            TRAP.replace("ready", "set"))
    wait_for(lambda: all((cluster.folder / name).exists() for name in ("ready", "set")), "the jobs")
    cluster.run(f"strata limit power/hall 100 --shed --from {start}")
    cluster.wait_state(job, "PENDING")
    warned, = map(int, (cluster.folder / "warned").read_text().split())
    notice = json.loads(cluster.run(f"strata why {job} --json"))["shed"]["at"] - warned
    assert (1 <= notice <= 7) if start == "now" else (6 <= notice <= 11)
    assert cluster.job(spared)["State"] == "RUNNING" and not (cluster.folder / "spared").exists()


@pytest.mark.parametrize("cause", ["limit", "meter"])
def test_a_crash_just_after_a_shed_loses_no_requeue(make_cluster, cause):
    def is_saved(text):
        return any(text.encode() in path.read_bytes() for path in state.parent.glob("resv_state"))

    cluster = make_cluster(**metered(SHED, count=1000))
    job, = start_on(cluster, "n1")
    cluster.wait_until_saved()
    state = cluster.folder / "state/job_state"
    state.with_name("job_state.new").mkdir()  # From here on, no save succeeds.
    if cause == "limit":
        cluster.run("strata limit power/hall 400 --shed")
    cluster.draw("n1", 1000 if cause == "meter" else 100)
    cluster.wait_state(job, "PENDING")
    cluster.draw("n1", 100)
    wait_for(lambda: cause == "meter" or is_saved("shed=due"), "the limit to be saved")
    assert "has shed" not in cluster.run("strata limit --list")
    cluster.stop_controller(signal.SIGKILL)
    state.with_name("job_state.new").rmdir()
    cluster.start_controller()
    wait_for(lambda: shed(cluster) == [job, job], "the shed to be finished")
    cluster.wait_state(job, "PENDING")
    assert "Strata shed it" in cluster.comment(job)
    wait_for(lambda: cause == "meter" or "has shed" in cluster.run("strata limit --list"), "done")

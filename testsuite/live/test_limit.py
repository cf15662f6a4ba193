# SPDX-License-Identifier: GPL-2.0-or-later
"""strata limit: a lower count for a time, and the jobs that are shed for it."""
import json
import signal
import time

import pytest

from cluster import Rejected, stays, wait_for, wait_until
from hardware import shed, shown, wait_shown
from sites import SLOW_EPILOG

# A job pays 100 for a node. The hall has room for 8 of them, above 200 of base and idle.
POWER = """\
- resource: power
  mode: MODE_3
  unit: W
  rates: [{nodes: ["node[01-08]"], idle: 10, per_node: 100}]
  layers:
    - {layer_name: "r[1-2]", nodes: ["node[01-08]"], count: 440}
    - {layer_name: hall, nodes: ["node[01-08]"], count: 1 kW, base: [{name: fans, value: 120}]}
"""
TIERS = dict(settings={"PreemptType": "preempt/partition_prio", "PreemptMode": "REQUEUE",
                       "PreemptExemptTime": "10:00"},
             lines=["PartitionName=all Nodes=ALL Default=YES PriorityTier=2 PreemptMode=OFF",
                    "PartitionName=spot Nodes=ALL PriorityTier=1 GraceTime=600"])


def hall(make_cluster, resources=POWER, **options):
    return make_cluster(files={"strata-resources.yaml": resources}, **options)


def limit(cluster, arguments):
    return json.loads(cluster.run(f"strata limit --json {arguments}"))


def victims(report):
    return [victim["job"] for victim in report["victims"]]


def running(cluster):
    return {job for job, row in cluster.jobs().items() if row["State"] == "RUNNING"}


def test_a_limit_is_the_count_with_base_and_idle(make_cluster):
    cluster = hall(make_cluster)
    assert "until it is cleared" in cluster.run("strata limit power/hall 0.5 kW")
    assert cluster.layers() == {"power/hall": (300, 0), "power/r1": (400, 0), "power/r2": (400, 0)}
    cluster.start_job("-N3 --exclusive")
    waiting = cluster.submit("--exclusive")
    assert cluster.waits(waiting) == "Licenses"
    assert "charged 500 W, limit 500 W" in cluster.run("strata show")
    assert cluster.attempt("strata place -N1").returncode == 3
    assert 'strata_layer_limit{resource="power",layer="hall"} 500\n' in cluster.run(
        "strata show --prometheus")
    assert "Cleared power/hall" in cluster.run("strata limit --clear power/hall")
    assert shown(cluster)["limit"] == 1000
    cluster.nodes_of(waiting)
    assert limit(cluster, "--list")["limits"] == []


def test_a_limit_binds_its_own_layer_only(make_cluster):
    cluster = hall(make_cluster, POWER.replace("1 kW", "700"))
    cluster.run("strata limit power/r1 140")
    assert len(set(cluster.nodes_of(cluster.submit("-N5 --exclusive"))) & {
        "node01", "node02", "node03", "node04"}) == 1


def test_bad_limits_are_refused(make_cluster):
    cluster = hall(make_cluster, slurmd=False)
    for arguments, status, message in [
        ("power/hall 1001", 1, "can only lower"), ("power/hall 199", 1, "takes 200 W with no job"),
        ("power/hal 500", 1, "power/hall"), ("power 500", 1, "no layer"),
        ("power/hall 500A", 2, "unit"), ("power/hall", 2, "an amount"),
        ("power/hall 500 --from soon", 2, "--from is"), ("power/hall 500 --for 0", 2, "--for is"),
        ("power/hall 500 --for 5 --until 18:00", 2, "not both"),
        ("power/hall 500 --from now+2hours --until now+1hour", 2, "not after its start"),
        ("--list power/hall", 2, "--list"), ("--clear power/hall --shed", 2, "--clear"),
        ("--clear power/r9", 1, "no layer"),
    ]:
        result = cluster.attempt(f"strata limit {arguments}")
        assert (result.returncode, message in result.stderr) == (status, True), result.stderr
    assert limit(cluster, "--list")["limits"] == []


def test_only_operators_may(make_cluster):
    cluster = hall(make_cluster, slurmd=False)
    cluster.run("strata limit power/hall 600")
    for arguments in ("power/hall 300 --shed", "--clear power/hall"):
        with pytest.raises(Rejected, match="only an operator"):
            cluster.run(f"strata limit {arguments}", "nobody")
    assert "600 W" in cluster.run("strata limit --list", "nobody")
    cluster.run("strata limit power/hall 300 --shed --dry-run", "nobody")
    with pytest.raises(Rejected):
        cluster.submit("--reservation=strata-limit-1", user="nobody")
    assert cluster.waits(cluster.submit("-N5 --exclusive --reservation=strata-limit-1"))


def test_the_lowest_of_several_holds_and_each_ends(make_cluster):
    cluster = hall(make_cluster, slurmd=False)
    cluster.run("strata limit power/hall 700")
    cluster.run("strata limit power/hall 300 --for 0:12")
    cluster.run("strata limit power/hall 500 --for 1h")
    assert shown(cluster)["limit"] == 300
    assert [row["count"] for row in limit(cluster, "--list")["limits"]] == [700, 300, 500]
    three, one = cluster.submit("-N3 --exclusive"), cluster.submit("--exclusive")
    cluster.nodes_of(three)
    assert shown(cluster)["limit"] == 500 and cluster.waits(one)


def test_backfill_plans_around_a_limit(make_cluster):
    cluster = hall(make_cluster, slurmd=False)
    window = limit(cluster, "power/hall 400 --from now+30minutes --for 60")["limit"]
    long = cluster.submit("-N3 --exclusive -t45")
    cluster.start_job("-N3 --exclusive -t20")
    assert 0 <= cluster.expected_start(long) - window["end"] <= 60
    assert shown(cluster)["limit"] == 1000


def test_a_limit_survives_restart_a_new_count_and_takeover(make_cluster):
    cluster = hall(make_cluster, slurmd=False, backup=True)
    cluster.run("strata limit power/hall 500")
    waiting = cluster.submit("-N4 --exclusive")
    cluster.restart()
    assert cluster.waits(waiting) and shown(cluster)["limit"] == 500
    for count, expected in (("400", 400), ("2 kW", 500)):
        cluster.files["strata-resources.yaml"] = POWER.replace("1 kW", count)
        assert cluster.reconfigure()
        wait_shown(cluster, limit=expected, capacity=expected - 200)
    cluster.start_backup()
    cluster.run("scontrol takeover")
    wait_for(lambda: "Running as primary" in cluster.log("backup"), "the takeover")
    assert cluster.waits(waiting) and shown(cluster)["capacity"] == 300
    assert limit(cluster, "--list")["limits"][0]["end"] is None


def test_a_limit_spares_a_reservation_and_outlives_its_layer(make_cluster):
    cluster = hall(make_cluster, slurmd=False)
    cluster.run("scontrol create reservation=kept start=now duration=600 users=root "
                "flags=license_only licenses=power/r1:300")
    cluster.run("strata limit power/r1 140")
    cluster.run("scontrol update partition=all MaxTime=600")
    assert cluster.reconfigure() and "kept" in cluster.run("scontrol show reservation")
    assert cluster.waits(cluster.submit("-w node0[1-2] --exclusive --reservation=kept"))
    cluster.run("scontrol update reservation=kept licenses=power/hall:300")
    cluster.files["strata-resources.yaml"] = POWER.replace("r[1-2]", "row[1-2]")
    (cluster.folder / "state/strata_config").unlink()  # As after an upgrade.
    (cluster.folder / "state/strata_config.old").unlink()
    assert cluster.reconfigure() and "its limit would bind nothing" in cluster.log()
    assert "binds nothing" in cluster.run("strata limit --list")
    assert "Cleared" in cluster.run("strata limit --clear power/r1")


def test_without_shed_jobs_stay(make_cluster):
    cluster = hall(make_cluster)
    job = cluster.start_job("-N6 --exclusive")
    assert "300 W more than that leaves. They stay" in cluster.run("strata limit power/hall 500")
    assert cluster.waits(cluster.submit("--exclusive")) == "Licenses"
    assert "OVER" in cluster.run("strata show") and running(cluster) == {job} and not shed(cluster)


def test_victims_go_in_order_and_none_without_need(make_cluster):
    cluster = hall(make_cluster, **TIERS)
    old = cluster.start_job("--exclusive --priority=500")
    spot = cluster.start_job("--exclusive -p spot --priority=900")
    high = cluster.start_job("--exclusive --priority=800 -N3")
    low = cluster.start_job("--exclusive --priority=100 --no-requeue")
    wait_until(int(cluster.job(low)["StartTime"]) + 3)
    young = cluster.start_job("--exclusive --priority=500")
    for count, expected in {900: [], 800: [spot], 700: [spot, low], 600: [spot, low, young],
                            500: [spot, low, young, old], 400: [spot, low, high]}.items():
        assert victims(limit(cluster, f"power/hall {count} --shed --dry-run")) == expected
    assert "Would shed job" in cluster.run("strata limit power/hall 600 --shed --dry-run")
    assert limit(cluster, "--list")["limits"] == [] and len(running(cluster)) == 5
    assert victims(limit(cluster, "power/hall 600 --shed")) == [spot, low, young]
    wait_for(lambda: len(shed(cluster)) == 3, "the victims", 10)
    assert shed(cluster) == [spot, low, young]
    for job, state in ((spot, "PENDING"), (low, "CANCELLED"), (young, "PENDING")):
        cluster.wait_state(job, state)
        assert "Strata shed it: power/hall has a limit" in cluster.comment(job)
    assert running(cluster) == {old, high}
    wait_shown(cluster, used=400, capacity=400)


def test_the_layer_is_over_until_the_epilogs_end(make_cluster):
    cluster = make_cluster(settings={"Epilog": "@FOLDER@/epilog"},
                           files={"strata-resources.yaml": POWER, "epilog": SLOW_EPILOG})
    job = cluster.start_job("-N2 --exclusive")
    cluster.run("strata limit power/hall 300 --shed")
    cluster.wait_state(job, "COMPLETING")
    assert "OVER" in cluster.run("strata show")
    (cluster.folder / "go").touch()
    wait_shown(cluster, used=0)


def test_victims_are_gone_by_the_start_and_not_long_before(make_cluster):
    cluster = hall(make_cluster)
    job = cluster.start_job("-N4 --exclusive", "trap '' TERM; sleep 900")
    start = limit(cluster, "power/hall 400 --shed --from now+25")["limit"]["start"]
    wait_for(lambda: shed(cluster), "the victim")
    assert start - 18 <= time.time()
    assert cluster.waits(cluster.submit("-N4 --exclusive -t1"))
    cluster.wait_state(job, "PENDING")
    assert time.time() < start


def test_a_dry_run_passes_over_jobs_that_end_in_time(make_cluster):
    cluster = hall(make_cluster, slurmd=False)
    cluster.start_job("-N4 --exclusive -t10")
    long = cluster.start_job("-N3 --exclusive -t100")
    assert victims(limit(cluster, "power/hall 500 --shed --dry-run --from now+1hour")) == []
    assert victims(limit(cluster, "power/hall 400 --shed --dry-run --from now+1hour")) == [long]


def test_it_sheds_once_even_over_a_restart(make_cluster):
    """A new idle rate puts the layer over again."""
    cluster = hall(make_cluster)
    jobs = [cluster.start_job("-N2 --exclusive") for _ in range(2)]
    cluster.run("strata limit power/hall 400 --shed")
    wait_for(lambda: "has shed" in cluster.run("strata limit --list"), "the shedding")
    cluster.wait_state(jobs[1], "PENDING")
    cluster.files["strata-resources.yaml"] = POWER.replace("idle: 10", "idle: 20")
    cluster.restart()
    stays(lambda: shed(cluster) == jobs[1:], "one victim", 3)
    assert "OVER" in cluster.run("strata show")


def test_a_shed_that_fell_due_in_an_outage_follows_it(make_cluster):
    cluster = hall(make_cluster)
    job = cluster.start_job("-N4 --exclusive")
    start = limit(cluster, "power/hall 400 --shed --from now+24")["limit"]["start"]
    cluster.stop_controller(signal.SIGTERM)
    wait_until(start - 16)
    cluster.start_controller()
    wait_for(lambda: shed(cluster) == [job], "the victim")


def test_a_heterogeneous_job_goes_whole(make_cluster):
    cluster = hall(make_cluster)
    job = int(cluster.run("sbatch --parsable -o /dev/null -t9 --exclusive -w node01 : -t9 "
                          "--exclusive -w node0[5-6] --wrap 'exec sleep 900'"))
    cluster.nodes_of(job + 1)
    assert victims(limit(cluster, "power/r2 140 --shed")) == [job]
    for component in (job, job + 1):
        cluster.wait_state(component, "PENDING")
        assert "power/r2 has a limit" in cluster.comment(component)
    cluster.wait_used({})


def test_array_tasks_allocations_and_suspended_jobs_are_shed(make_cluster):
    cluster = hall(make_cluster)
    cluster.submit("--array=1-2 --exclusive")
    wait_for(lambda: len(running(cluster)) == 2, "the tasks")
    cluster.run("salloc --no-shell --exclusive -t9")
    allocation = max(running(cluster))
    suspended = cluster.start_job("--exclusive")
    cluster.run(f"scontrol suspend {suspended}")
    assert victims(limit(cluster, "power/hall 500 --shed --dry-run")) == [suspended]
    cluster.run("strata limit power/hall 200 --shed")
    cluster.wait_used({})
    assert cluster.job(allocation)["State"] == "CANCELLED"
    assert cluster.run("squeue -h -r -o %t").split() == ["PD"] * 3


def test_an_observed_resource_sheds_nothing(make_cluster):
    cluster = hall(make_cluster, POWER.replace("unit: W", "unit: W\n  observe: true"), slurmd=False)
    with pytest.raises(Rejected, match="only observed"):
        cluster.run("strata limit power/hall 300 --shed")
    cluster.run("strata limit power/hall 300")
    cluster.start_job("-N4")
    assert "would have held" in cluster.log()

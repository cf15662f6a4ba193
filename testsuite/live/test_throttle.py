# SPDX-License-Identifier: GPL-2.0-or-later
"""Shares of running jobs, judged by the devices' own limits."""
import json
import re
import signal
import subprocess
import threading
import time
from contextlib import contextmanager

import pytest

from accounting import AccountingCluster
from cluster import LAST_RELEASE, SLURM, TOP, Refused, released_prefix, stays, wait_for
from devices import GPUS, PACKAGES, end, is_untouched, launch, limits, pid_of, wait_answered, zone
from hardware import METER, Wired, shed, shown, wait_shown

BOTH = ("n1", "n2")


class Accounted(Wired, AccountingCluster):
    pass


def hall(count=2200, throttle="true", keys="", more=""):
    """A whole node is 1,000 above an idle of 100, so a point of its share is 10."""
    return f"""\
- resource: power
  mode: MODE_3
  rates: [{{nodes: ["n[1-2]"], idle: 100, per_cpu: 10, per_gres: {{gpu: 230, shard: 50}}}}]
  minimum: 40%
  enforce: true
  throttle: {throttle}
  {keys}
  layers: [{{layer_name: hall, nodes: ["n[1-2]"], count: {count}}}]
{more}"""


def allowed(cluster, node):
    """What the node's limits let a job on all of it draw."""
    gpus, packages = limits(cluster, node)
    return round(1000 + sum(gpus + packages) - sum(GPUS + PACKAGES))


def wait_allowed(cluster, *expected, seconds=90):
    def seen():
        return tuple(allowed(cluster, node) for node in BOTH)

    try:
        wait_for(lambda: seen() == expected, "the limits", seconds)
    except TimeoutError:
        raise AssertionError(f"the nodes allow {seen()}, not {expected}") from None


def fill(cluster, options=""):
    return [launch(cluster, f"-w {node} --exclusive {options}") for node in BOTH]


def throttle_of(cluster, job):
    return json.loads(cluster.run(f"strata why --json {job}"))["throttle"]


def minutes_of(cluster, job):
    return sum(int(part) * 60 ** i for i, part in enumerate(
        cluster.run(f"squeue -h -t all -j {job} -o %l").split()[0].split(":")[-2::-1]))


@contextmanager
def watched(cluster):
    """Lists what the running jobs may draw together. Each node is read twice, around the other."""
    totals, is_over = [], threading.Event()

    def busy(node):
        return allowed(cluster, node) if (cluster.folder / f"runs.{node}").exists() else 0

    def watch():
        for _ in range(100000):
            if is_over.wait(0.01):
                return
            first, second, again = busy("n1"), busy("n2"), busy("n1")
            totals.append(min(first, again) + second)

    thread = threading.Thread(target=watch)
    thread.start()
    try:
        yield totals
    finally:
        is_over.set()
        thread.join()


def marked(node):
    return f"trap 'rm runs.{node}; exit' TERM; touch runs.{node}; sleep 900 & wait"


def test_a_cut_slows_jobs_and_loses_none(make):
    cluster = make(hall())
    jobs = fill(cluster)
    assert is_untouched(cluster)
    outlook = cluster.run("strata limit power/hall 1540 --shed --dry-run")
    assert outlook.count("from 100% to 67%") == 2 and "no job is shed" in outlook
    cluster.run("strata limit power/hall 1540 --shed")
    wait_allowed(cluster, 670, 670, seconds=10)
    assert limits(cluster, "n1") == limits(cluster, "n2") == ([624.1] * 4, [186.8] * 2)
    wait_shown(cluster, used=1340, over=0)
    wait_for(lambda: throttle_of(cluster, jobs[0])["credit"] > 0, "a credit")
    assert "{throttle/1 share=67 pace=67 " in cluster.comment(jobs[0])
    assert "Its share is 67% of its rate" in cluster.run(f"strata why {jobs[0]}")
    assert "Slowed: 2 of 2 jobs, the slowest to 67%" in cluster.run("strata show")
    assert len(re.findall(r" 670 +67% +\d+ s ", cluster.run("strata show --jobs"))) == 2
    assert 'strata_slowed_jobs{resource="power"} 2\n' in cluster.run("strata show --prometheus")
    cluster.run("strata limit --clear power/hall")
    wait_allowed(cluster, 770, 770)
    stays(lambda: allowed(cluster, "n1") == 770, "a step of the rise", 7)
    wait_for(lambda: is_untouched(cluster), "full speed")
    assert not shed(cluster) and {cluster.job(job)["State"] for job in jobs} == {"RUNNING"}


def test_shares_have_fallen_when_a_limit_begins(make):
    cluster = make(hall())
    fill(cluster)
    begins = json.loads(cluster.run("strata limit power/hall 1200 --from now+35 --json"))
    stays(lambda: is_untouched(cluster), "full speed", 5)
    wait_allowed(cluster, 500, 500)
    assert time.time() < begins["limit"]["start"]


@pytest.mark.parametrize("how", ["sbatch", "srun"])
def test_no_start_or_rise_takes_watts_that_were_not_given_back(make, how):
    cluster = make(hall(1800, "{plan_at: 80%}"))
    with watched(cluster) as totals:
        first = cluster.start_job("-w n1 --exclusive", marked("n1"))
        wait_for(lambda: (cluster.folder / "runs.n1").exists(), "the first job")
        wait_allowed(cluster, 1000, 1000)
        if how == "srun":
            cluster.spawn("srun", "srun", "-wn2", "-t9", "--exclusive", "sh", "-c", marked("n2"))
        else:
            cluster.submit("-w n2 --exclusive", marked("n2"))
        wait_for(lambda: totals[-1] == 1600, "both jobs")
        cluster.run(f"scancel --full --signal=TERM {first}")
        wait_for(lambda: totals[-1] == 1000, "the second job to rise")
    assert max(totals) == 1600


def test_a_start_waits_for_a_hung_node_and_may_be_cancelled_or_outlast_a_restart(make):
    cluster = make(hall(1400, "{plan_at: 60%}"))
    launch(cluster, "-w n1 --exclusive")
    wait_allowed(cluster, 900, 1000)
    cluster.children["n1"].send_signal(signal.SIGSTOP)
    script = "echo $$ >pid.$SLURM_JOB_ID; exec sleep 900"
    cancelled = cluster.start_job("-w n2 --exclusive", script)
    stays(lambda: cluster.job(cancelled)["State"] == "CONFIGURING", "the delay", 8)
    end(cluster, cancelled)
    job = cluster.start_job("-w n2 --exclusive", script)
    cluster.restart()
    stays(lambda: not pid_of(cluster, job), "the delay", 40)
    cluster.children["n1"].send_signal(signal.SIGCONT)
    wait_for(lambda: pid_of(cluster, job), "the launch")
    assert allowed(cluster, "n1") + allowed(cluster, "n2") <= 1200
    wait_allowed(cluster, 600, 600)
    assert not pid_of(cluster, cancelled)


def test_the_others_make_up_for_a_hung_node(make):
    cluster = make(hall())
    jobs = fill(cluster)
    wait_for(lambda: list(cluster.folder.glob("spool/n2/strata/*.zeros")), "the answer")
    cluster.children["n2"].send_signal(signal.SIGSTOP)
    cluster.run("strata limit power/hall 1700 --shed")
    wait_allowed(cluster, 500, 1000, seconds=10)
    wait_shown(cluster, used=1500)
    cluster.children["n2"].send_signal(signal.SIGCONT)
    wait_allowed(cluster, 750, 750)
    assert not shed(cluster) and {cluster.job(job)["State"] for job in jobs} == {"RUNNING"}


def test_the_others_make_up_for_a_locked_device(make):
    cluster = make(hall())
    fill(cluster)
    cluster.put("n1", "nvml/set0", 4)
    cluster.put("n2", f"{zone(0)}/enabled", 0)
    cluster.run("strata limit power/hall 1540 --shed")
    wait_for(lambda: 1300 < allowed(cluster, "n1") + allowed(cluster, "n2") <= 1340, "the cut", 10)
    stays(lambda: 1300 < allowed(cluster, "n1") + allowed(cluster, "n2") <= 1340, "the cut", 15)
    assert limits(cluster, "n1")[0][0] == 700 and not shed(cluster)


def test_a_job_is_shed_only_when_the_minimum_is_not_enough(make):
    cluster = make(hall())
    kept, victim = fill(cluster)
    outlook = json.loads(cluster.run("strata limit power/hall 900 --shed --json"))
    assert [row["job"] for row in outlook["victims"]] == [victim]
    assert [(row["job"], row["share"]) for row in outlook["slowed"]] == [(kept, 70)]
    wait_allowed(cluster, 700, 1000)
    assert shed(cluster) == [victim]


def test_a_job_is_shed_for_a_node_that_nobody_can_make_up_for(make):
    cluster = make(hall())
    fill(cluster)
    wait_for(lambda: list(cluster.folder.glob("spool/n2/strata/*.zeros")), "the answer")
    cluster.children["n2"].send_signal(signal.SIGSTOP)
    cluster.run("strata limit power/hall 1400 --shed")
    assert len(wait_for(lambda: shed(cluster), "a victim")) == 1


def test_a_slowed_job_that_needs_its_credit_completes(make):
    """All three are at 40%. With no credit, Slurm would end or signal each within 90 s."""
    cluster = make(hall(200 + 400 + 2 * 194, "{plan_at: 40%}"), settings={"PrologFlags": "Contain"})
    jobs = [cluster.start_job(options, "sleep 105; srun true") for options in (
        "-w n1 --gres=gpu:2 -t1", "-w n1 --gres=gpu:2 -t2 --signal=B:KILL@30",
        "-w n2 --exclusive -t1 --stepmgr")]
    wait_for(lambda: [minutes_of(cluster, job) for job in jobs] == [2, 3, 3], "the credits")
    cluster.restart()
    assert [minutes_of(cluster, job) for job in jobs] == [2, 3, 3]
    wait_for(lambda: not cluster.run("squeue -h"), "the jobs", 180)
    assert [cluster.job(job)["State"] for job in jobs] == ["COMPLETED"] * 3
    assert 55 <= throttle_of(cluster, jobs[0])["credit"] <= 75


def test_a_requeued_job_has_its_own_limit_again(make):
    cluster = make(hall(600, "{plan_at: 40%}"),
                   lines=["PartitionName=p Nodes=ALL Default=YES MaxTime=2"])
    job = launch(cluster, "-w n1 --exclusive -t2")
    wait_for(lambda: minutes_of(cluster, job) == 3, "a credit")
    (cluster.folder / f"pid.{job}").unlink()
    cluster.run(f"scontrol requeue {job}")
    assert minutes_of(cluster, job) == 2
    cluster.end_requeue_delay(job)
    wait_for(lambda: pid_of(cluster, job), "the second run")


def test_a_minute_after_the_controller_dies_no_share_is_above_the_planned_one(make):
    rack = ("- {resource: feed, mode: MODE_3, follows: power, "
            "layers: [{layer_name: A, nodes: [n2], count: 2000}]}\n")
    cluster = make(hall(throttle="{plan_at: 80%}", more=rack))
    fill(cluster)
    cluster.run("strata limit feed/A 600")
    wait_allowed(cluster, 1000, 500)
    stays(lambda: allowed(cluster, "n1") == 1000, "the lease", 62)
    cluster.stop_controller(signal.SIGKILL)
    wait_allowed(cluster, 800, 500, seconds=60)
    cluster.start_controller()
    wait_allowed(cluster, 900, 500)


def test_shares_outlast_a_reconfigure_a_new_slurmd_and_a_takeover(make):
    cluster = make(hall(2000, "{plan_at: 80%}"), backup=True)
    jobs = fill(cluster)
    wait_allowed(cluster, 900, 900)
    assert cluster.reconfigure()
    stays(lambda: allowed(cluster, "n1") == allowed(cluster, "n2") == 900, "the shares", 8)
    cluster.kill_node("n2")
    cluster.start_node("n2")
    cluster.run("strata limit power/hall 1200")
    wait_allowed(cluster, 500, 500)
    cluster.start_backup()
    cluster.run("scontrol takeover")
    wait_for(lambda: "Running as primary" in cluster.log("backup"), "the takeover")
    stays(lambda: allowed(cluster, "n1") == allowed(cluster, "n2") == 500, "the shares", 8)
    cluster.run("strata limit --clear power/hall")
    wait_allowed(cluster, 600, 600)
    cluster.cancel(*jobs)
    wait_for(lambda: is_untouched(cluster), "the limits")


def test_jobs_keep_their_range_when_the_key_goes(make):
    cluster = make(hall(1400, "{plan_at: 60%}"))
    first, _ = fill(cluster)
    cluster.files["strata-resources.yaml"] = hall(1200, "false")
    assert cluster.reconfigure()
    wait_allowed(cluster, 500, 500)
    wait_for(lambda: throttle_of(cluster, first)["credit"] > 2, "a credit")


def test_components_have_one_share_and_a_resized_job_frees_its_node(make):
    feed = ("- {resource: feed, mode: MODE_3, follows: power, "
            "layers: [{layer_name: A, nodes: [n2], count: 2000}]}\n")
    cluster = make(hall(more=feed))
    job = launch(cluster, "-w n1 --exclusive : -t60 -w n2 --exclusive")
    cluster.run("strata limit feed/A 700")
    wait_allowed(cluster, 600, 600)
    end(cluster, job)
    cluster.run("strata limit --clear feed/A")
    job = launch(cluster, "-N2 --exclusive")
    cluster.run("strata limit power/hall 1100")
    wait_allowed(cluster, 450, 450)
    cluster.run(f"scontrol update job={job} nodelist=n1")
    wait_allowed(cluster, 900, 1000)
    wait_shown(cluster, used=900)


def test_a_component_that_pays_nothing_gets_the_credit_too(make):
    cluster = make(hall(600, "{plan_at: 40%}").replace('nodes: ["n[1-2]"], c', "nodes: [n2], c"))
    job = launch(cluster, "-t2 -w n1 : -t2 -w n2 --exclusive")
    wait_for(lambda: cluster.run("squeue -h -o %l").split() == ["3:00"] * 2, "the credits")
    cluster.restart()
    assert throttle_of(cluster, job)["minutes_added"] == 1


def test_tasks_on_a_shared_node_are_slowed_on_their_own_gpus(make):
    cluster = make(hall(throttle="{plan_at: 50%}"))
    wait_answered(cluster)
    tasks = cluster.submit("-w n2 --array=1-2 --gres=gpu:1")
    wait_for(lambda: cluster.run("squeue -h -t R").count("\n") == 2, "the tasks")
    shard = launch(cluster, "-w n2 --gres=shard:1")
    assert "total=125 " in cluster.comment(tasks) and "total=60 " in cluster.comment(shard)
    cluster.run(f"strata limit power/hall {200 + 60 + 2 * (10 + 92)}")
    wait_for(lambda: limits(cluster, "n2") == ([562, 562, 700, 700], PACKAGES), "the limits")
    assert throttle_of(cluster, shard) | {"share": 100, "credit": 0} == throttle_of(cluster, shard)


def test_a_job_stays_within_the_share_that_it_asked_for(make):
    cluster = make(hall(throttle="{plan_at: 60%}"))
    launch(cluster, "-w n1 --exclusive --resources=power:70%")
    launch(cluster, "-w n2 --exclusive --resources=power:500")
    wait_allowed(cluster, 700, 500)
    stays(lambda: (allowed(cluster, "n1"), allowed(cluster, "n2")) == (700, 500), "the shares", 12)
    cluster.run("strata limit power/hall 1200")
    wait_allowed(cluster, 550, 450)


def test_a_suspended_job_gives_up_its_lease_and_earns_no_credit(make):
    cluster = make(hall(2000, "{plan_at: 80%}"))
    first, _ = fill(cluster)
    wait_allowed(cluster, 900, 900)
    cluster.run(f"scontrol suspend {first}")
    wait_allowed(cluster, 800, 1000)
    credit = throttle_of(cluster, first)["credit"]
    stays(lambda: throttle_of(cluster, first)["credit"] == credit, "the credit", 6)
    cluster.run(f"scontrol resume {first}")
    wait_allowed(cluster, 900, 900)


def test_a_preemptor_needs_only_its_planned_price(make):
    cluster = make(hall(1800, "{plan_at: 80%}"), settings={
        "PreemptType": "preempt/partition_prio", "PreemptMode": "CANCEL"}, lines=[
        "PartitionName=low Nodes=ALL Default=YES", "PartitionName=high Nodes=ALL PriorityTier=9"])
    kept, victim = fill(cluster)
    launch(cluster, "-p high -w n2 --exclusive")
    assert [cluster.job(job)["State"] for job in (kept, victim)] == ["RUNNING", "PREEMPTED"]
    wait_allowed(cluster, 800, 800)


def test_reservations_keep_their_watts_and_their_nodes(make):
    cluster = make(hall())
    pressed, _ = fill(cluster, "-t10")
    cluster.run("scontrol create reservation=next users=root nodes=n1 duration=60 starttime="
                + time.strftime("%FT%T", time.localtime(cluster.end_of(pressed) + 30)))
    cluster.run("scontrol create reservation=kept users=root start=now duration=60 "
                "flags=license_only licenses=power/hall:500")
    wait_allowed(cluster, 1000, 500)
    assert minutes_of(cluster, pressed) == 10


def test_an_exempt_qos_falls_last_and_accounting_keeps_the_asked_price(make):
    cluster = make(hall(throttle="{plan_at: 60%, exempt_qos: [Urgent]}"), kind=Accounted, settings={
        "AccountingStorageEnforce": "limits,qos", "AccountingStorageTRES": "license/power_total"})
    cluster.add_qos("urgent")
    cluster.add_qos("short", "MaxWall=2 GrpTRESRunMins=cpu=9999")
    urgent = launch(cluster, "-w n1 --exclusive --qos=urgent")
    other = launch(cluster, "-w n2 --exclusive --qos=short -t2")
    assert "total=1000 " in cluster.comment(urgent) and "total=600 " in cluster.comment(other)
    cluster.run("strata limit power/hall 1700")
    wait_allowed(cluster, 1000, 500)
    cluster.run("strata limit power/hall 1400")
    wait_allowed(cluster, 800, 400)
    wait_for(lambda: re.match(r"00:03:00\|.*power_total=1000", cluster.run(
        f"sacct -nXP -j {other} -o timelimit,alloctres")), "sacct")
    end(cluster, other)
    assert "underflow" not in cluster.log()


def test_an_exempt_qos_that_anyone_could_take_is_refused(make):
    with pytest.raises(Refused, match="AccountingStorageEnforce"):
        make(hall(throttle="{exempt_qos: urgent}"))


def test_an_overdraw_is_throttled_away_before_anyone_is_shed(make):
    cluster = make(hall(keys="meter: {shed: true}"), settings=METER)
    greedy, _ = fill(cluster)

    def draw(extra):
        for node, more in zip(BOTH, (extra, 0)):
            cluster.draw(node, 100 + allowed(cluster, node) + more)
        return shown(cluster)["measured"]

    wait_for(lambda: draw(400) == 2200 and allowed(cluster, "n2") == 800, "the shares", 120)
    stays(lambda: draw(400) <= 2200 and not shed(cluster), "the hall", 15)
    cluster.run("strata limit power/hall 1300 --shed")
    assert wait_for(lambda: draw(400) and shed(cluster), "a victim") == [greedy]


@pytest.mark.released
def test_a_node_with_an_older_strata_counts_in_full(make):
    cluster = make(hall(throttle="{plan_at: 60%}"))
    wait_answered(cluster)
    cluster.kill_node("n2")
    other = cluster.folder / "older.conf"
    other.write_text((cluster.folder / "slurm.conf").read_text().replace(
        f"PluginDir={cluster.prefix}/", f"PluginDir={released_prefix(LAST_RELEASE)}/"))
    cluster.start_node("n2", "-f", str(other))
    wait_for(lambda: "n2 does not confirm" in cluster.log(), "the controller to notice")
    _, older = fill(cluster)
    assert "total=1000 " in cluster.comment(older)
    cluster.run("strata limit power/hall 1700")
    wait_allowed(cluster, 500, 1000)


def test_a_user_cannot_set_a_share(make):
    cluster = make(hall(1400, "{plan_at: 60%}"))
    job, _ = fill(cluster)
    source = TOP / "testsuite/live/forward.c"
    library = next(SLURM.glob("lib*/**/libslurmfull.so"))
    subprocess.run(["cc", f"-I{SLURM}/include", "-o", cluster.folder / "order", source, library,
                    f"-Wl,-rpath,{library.parent}"], check=True)
    order = (f"./order n1 {cluster.folder}/spool/n1/strata/orders "
             f"'strata/1 order serial={int(time.time() + 99) * 1000} reach=0\nn1 {job}@100'")
    assert cluster.attempt(order, "nobody").returncode == 3
    stays(lambda: allowed(cluster, "n1") == 600, "the share", 3)
    cluster.run(order)
    wait_allowed(cluster, 1000, 600)

# SPDX-License-Identifier: GPL-2.0-or-later
"""Waiting for a tight place, under all that Slurm does to a job."""
import json
import re
import signal
import subprocess
import time

import pytest

from accounting import AccountingCluster
from cluster import Rejected, compile_library, expand, stays, wait_for
from sites import pods, power, racks, sixteen
from test_command import SOUND, strata, write

FOUR = "--exclusive -N4"
PATIENT = "max_switch_wait=86400"
TIERS = dict(settings={"PreemptType": "preempt/partition_prio", "PreemptMode": "CANCEL"},
             lines=["PartitionName=low Nodes=ALL Default=YES",
                    "PartitionName=high Nodes=ALL PriorityTier=2 PreemptMode=OFF"])


def fragment(cluster, hosts="n[00,04,08,12]", options=""):
    """The jobs end after 30, 40, 50 minutes and so on."""
    return [cluster.start_job(f"--exclusive -t{30 + 10 * i} -w {node} {options}")
            for i, node in enumerate(expand(hosts))]


def awaited(cluster, job):
    def ask():
        return json.loads(cluster.run(f"strata why --json {job}")).get("tight")

    assert cluster.waits(job)
    return wait_for(ask, "the reason")


def starts_at(cluster, job, moment):
    wait_for(lambda: abs(cluster.expected_start(job) - moment) <= 1, f"a plan for {moment}", 20)
    return True


def leaves(nodes, size=4):
    return len({int(node[1:]) // size for node in nodes})


@pytest.mark.parametrize("topologies, busy, options, expected", [
    (pods(), "n[00,04,08,12]", f"{FOUR} --tight=leaves", "n[00-03]"),
    (pods(), "n[00,04,08,12]", f"{FOUR} --tight=switch", "n[00-03]"),
    (pods(), "n[00,04,08,12]", "-n16 --tight=leaves", "n[00-03]"),
    (pods(), "n[00,04,08,12]", "-N4 --ntasks-per-node=1 --tight=leaves", "n[00-03]"),
    (pods(), "n[00,04,08,12]", f"{FOUR} --tight=leaves --resources=power:1", "n[00-03]"),
    (pods(), "n[00,04,08,12]", "--exclusive -N7 --tight=switch", "n[00-03,05-07]"),
    (racks("4, 8", ""), "n[00,04,08,12]", f"{FOUR} --segment=2 --tight=leaves", "n[00-03]"),
    (racks() + pods(2), "n[00,04,08,12]", f"{FOUR} --segment=2 --tight=leaves", "n[00-03]"),
    (racks() + pods(2), "n[00,02,04,06,08,10,12,14]", "--exclusive -N2 --tight=switch", "n[00-01]"),
], ids=lambda value: value[:40].split("\n")[0])
def test_waits_and_is_planned_for_the_first_tight_place(make_cluster, both_searches, topologies,
                                                        busy, options, expected):
    cluster = make_cluster(**sixteen(topologies, PATIENT, files=power(("n[00-15]", 99))))
    first, *_ = fragment(cluster, busy)
    job = cluster.submit(options)
    assert awaited(cluster, job) and starts_at(cluster, job, cluster.end_of(first))
    cluster.cancel(first)
    assert cluster.nodes_of(job) == expand(expected)


def test_switch_does_not_mind_more_leaves(make_cluster):
    cluster = make_cluster(**sixteen(pods(2)))
    fragment(cluster, "n[00,02,04,06,08,10,12,14]")
    assert leaves(cluster.nodes_of(cluster.submit(f"{FOUR} --tight=switch")), 8) == 1
    assert awaited(cluster, cluster.submit(f"{FOUR} --tight=leaves"))["leaves"] == 2


@pytest.mark.parametrize("sizes", ["2-8", "2,4,8"])
def test_a_range_gets_the_most_nodes_that_are_tight(make_cluster, both_searches, sizes):
    cluster = make_cluster(**sixteen(pods()))
    job = cluster.submit(f"--exclusive -N{sizes} --tight=leaves")
    assert (len(nodes := cluster.nodes_of(job)), leaves(nodes)) == (8, 2)
    cluster.cancel(job)
    fragment(cluster, "n[00-01,04-05,08-09,12-13]")
    nodes = cluster.nodes_of(cluster.submit(f"--exclusive -N{sizes} --tight=leaves"))
    assert (len(nodes), leaves(nodes)) == (2, 1)


def test_gpus(make_cluster, both_searches):
    cluster = make_cluster(**sixteen(pods(), gpus=2, slurmd=True))
    first, *_ = [cluster.start_job(f"-w {node} --gpus=1") for node in expand("n[00,04,08,12]")]
    assert awaited(cluster, job := cluster.submit("--gpus=8 --tight=leaves"))["leaves"] == 1
    cluster.cancel(first)
    assert cluster.nodes_of(job) == expand("n[00-03]")


@pytest.mark.parametrize("obstacle", ["drain", "cap", "reservation", "partition", "required"])
def test_never_waits_for_what_an_idle_partition_lacks(make_cluster, obstacle):
    cluster = make_cluster(**sixteen(
        pods(), "strata_tight=leaves",
        files=power(*((f"n[{i:02}-{i + 3:02}]", 3) for i in range(0, 16, 4)), ("n[00-15]", 99)),
        lines=["PartitionName=all Nodes=ALL Default=YES", "PartitionName=odd Nodes=n[01-06]"]))
    if obstacle == "drain":
        cluster.run("scontrol update nodename=n[00,04,08,12] state=drain reason=test")
    if obstacle == "reservation":
        cluster.run("scontrol create reservation=r start=now+20minutes duration=99 users=daemon "
                    "nodes=n[00,04,08,12]")
    options = {"cap": "--resources=power:1", "partition": "-p odd", "required": "-w n[00,15]"}
    assert leaves(cluster.nodes_of(cluster.submit(f"{FOUR} {options.get(obstacle, '')}"))) == 2


def test_waits_for_heavier_nodes_that_are_tighter(make_cluster):
    cluster = make_cluster(**sixteen(pods(), node_options={"n[00,04,08,12]": "Weight=9"}))
    assert leaves(cluster.nodes_of(cluster.submit(f"{FOUR} --tight=leaves"))) == 1


def test_inside_a_reservation(make_cluster):
    cluster = make_cluster(**sixteen(pods()))
    cluster.run("scontrol create reservation=r start=now duration=600 users=root nodes=n[00-06]")
    first, = fragment(cluster, "n00", "--reservation=r")
    assert awaited(cluster, job := cluster.submit(f"{FOUR} --reservation=r --tight=leaves"))
    cluster.cancel(first)
    assert cluster.nodes_of(job) == expand("n[00-03]")


def test_bound_counts_from_the_first_loose_start(make_cluster, both_searches):
    cluster = make_cluster(**sixteen(pods()))
    fragment(cluster)
    filler = cluster.start_job("--exclusive -N12 -t10")
    job = cluster.submit(f"{FOUR} --tight=leaves@0:08")
    assert starts_at(cluster, job, cluster.end_of(filler) + 8)
    stays(lambda: cluster.job(job)["State"] == "PENDING", "the wait for nodes", 9)
    freed = int(time.time())
    cluster.cancel(filler)
    until = awaited(cluster, job)["until"]
    assert leaves(cluster.nodes_of(job)) == 2
    assert freed + 8 <= until <= int(cluster.job(job)["StartTime"])


def test_a_job_behind_the_head_starts_at_its_bound_on_a_quiet_cluster(make_cluster):
    cluster = make_cluster(**sixteen(pods()))
    fragment(cluster)
    cluster.submit("--exclusive -N16")
    job = cluster.submit(f"{FOUR} -t5 --tight=leaves@0:06")
    assert awaited(cluster, job) and leaves(cluster.nodes_of(job)) == 2


@pytest.mark.parametrize("scheduler, option, seconds", [
    ("", "--tight=leaves", 300), ("", "--tight=leaves@2", 120), ("", "--tight=leaves@600", 300),
    ("max_switch_wait=700", "--tight=LEAVES", 700), ("strata_tight=leaves@20", "", 1200),
    ("strata_tight=leaves@20", "--tight=switch", 300), ("strata_tight=leaves", "", None)])
def test_whose_bound_holds(make_cluster, scheduler, option, seconds):
    cluster = make_cluster(**sixteen(pods(), scheduler))
    first, *_ = fragment(cluster)
    before = int(time.time())
    until = awaited(cluster, job := cluster.submit(f"{FOUR} {option}"))["until"]
    assert until is None if seconds is None else before <= until - seconds <= time.time()
    assert starts_at(cluster, job, until or cluster.end_of(first))
    assert re.search(r"wants a tight place, on 1 leaf\.\n"
                     + ("From .* it takes any place" if seconds else "That wait has no bound"),
                     cluster.run(f"strata why {job}"))


@pytest.mark.parametrize("option", [
    "--tight=no", "--tight=leaves@0", "--switches=2", "--contiguous -N3", "--spread-job"])
def test_ways_out_of_the_sites_requirement(make_cluster, option):
    cluster = make_cluster(**sixteen(pods(), "strata_tight=leaves"))
    fragment(cluster, "n[00-01,06-07,08-09,14-15]")
    assert leaves(cluster.nodes_of(cluster.submit(f"{FOUR} {option}"))) > 1


@pytest.mark.parametrize("option, switches", [("--tight=leaves", 2), ("", 2), ("", 0)])
def test_gives_way_to_an_update_of_switches(make_cluster, option, switches):
    cluster = make_cluster(**sixteen(pods(), "strata_tight=leaves"))
    fragment(cluster)
    assert awaited(cluster, job := cluster.submit(f"{FOUR} {option}"))
    assert cluster.attempt(f"scontrol update job={job} switches={switches}", "nobody").returncode
    assert awaited(cluster, job)
    cluster.run(f"scontrol update job={job} switches={switches}")
    assert leaves(cluster.nodes_of(job)) == 2


def test_a_deadline_ends_the_wait(make_cluster):
    cluster = make_cluster(**sixteen(pods(), "strata_tight=leaves@600"))
    fragment(cluster)
    job = cluster.submit(f"{FOUR} -t60 --deadline=now+70minutes")
    assert time.time() < awaited(cluster, job)["until"] < time.time() + 600


@pytest.mark.parametrize("request_", ["", "--resources=power:1"])
def test_plan_keeps_its_nodes_and_lets_others_pass(make_cluster, both_searches, request_):
    cluster = make_cluster(**sixteen(pods(), PATIENT, files=power(("n[00-15]", 99))))
    first, *_ = fragment(cluster)
    job = cluster.submit(f"{FOUR} --tight=leaves {request_}")
    assert starts_at(cluster, job, cluster.end_of(first))
    assert cluster.waits(cluster.submit("--exclusive -t120 -w n01"))
    cluster.cancel(cluster.start_job("--exclusive -t10 -w n02"))
    assert cluster.nodes_of(cluster.submit("--exclusive -t120 -N3")) != expand("n[01-03]")
    cluster.cancel(first)
    assert cluster.nodes_of(job) == expand("n[00-03]")


def test_preempts_for_a_tight_place(make_cluster):
    cluster = make_cluster(**sixteen(pods(), slurmd=True, **TIERS))
    fragment(cluster, "n[00,04,08]", "-p high")
    victim, = fragment(cluster, "n12")
    assert cluster.nodes_of(cluster.submit(f"{FOUR} -p high --tight=leaves")) == expand("n[12-15]")
    assert cluster.job(victim)["State"] == "PREEMPTED"


def test_takes_power_only_once_it_has_a_tight_place(make_cluster):
    cluster = make_cluster(**sixteen(pods(), slurmd=True, files=power(("n[00-15]", 4)), **TIERS))
    first, *_ = fragment(cluster, options="-p high")
    victim = cluster.start_job("-w n15 --resources=power:1")
    job = cluster.submit(f"{FOUR} -p high --tight=leaves --resources=power:1")
    assert awaited(cluster, job) and cluster.job(victim)["State"] == "RUNNING"
    cluster.cancel(first)
    assert cluster.nodes_of(job) == expand("n[00-03]")


@pytest.mark.parametrize("how", ["restart", "kill", "reconfigure", "takeover"])
def test_the_wait_survives(make_cluster, how):
    cluster = make_cluster(**sixteen(pods(), slurmd=True, backup=how == "takeover"))
    fragment(cluster)
    before = awaited(cluster, job := cluster.submit(f"{FOUR} --tight=leaves@4"))
    cluster.wait_until_saved()
    if how == "reconfigure":
        assert cluster.reconfigure()
    elif how == "takeover":
        cluster.start_backup()
        cluster.run("scontrol takeover")
    else:
        cluster.restart(signal.SIGKILL if how == "kill" else signal.SIGTERM)
    wait_for(lambda: not cluster.attempt(f"scontrol update job={job} name=again").returncode, how)
    assert awaited(cluster, job) == before


def test_the_wait_survives_nodes_that_register_late(make_cluster):
    cluster = make_cluster(**sixteen(pods(), slurmd=True, settings={"MessageTimeout": "60"}))
    fragment(cluster)
    before = awaited(cluster, job := cluster.submit(f"{FOUR} --tight=leaves@4"))
    cluster.stop_controller()
    for path in cluster.folder.glob("state/node_state*"):
        path.unlink()
    for node in expand("n[00,04,08,12]"):
        cluster.children[node].send_signal(signal.SIGSTOP)
    cluster.start_controller()
    wait_for(lambda: cluster.run("sinfo -h -t unknown -o %N").strip() == "n[00,04,08,12]",
             "the other nodes")
    assert awaited(cluster, job) == before


def test_a_requeued_job_waits_anew(make_cluster):
    cluster = make_cluster(**sixteen(pods(), slurmd=True))
    first, *_ = fragment(cluster)
    before = awaited(cluster, job := cluster.submit(f"{FOUR} --tight=leaves"))
    cluster.cancel(first)
    cluster.nodes_of(job)
    cluster.run(f"scontrol requeuehold {job}")
    fragment(cluster, "n00")
    cluster.run(f"scontrol release {job}")
    wait_for(lambda: "tight" in cluster.comment(job), "the job to be eligible", 150)
    assert awaited(cluster, job)["until"] > before["until"]


def test_each_task_of_an_array_is_tight(make_cluster):
    cluster = make_cluster(**sixteen(pods()))
    first, second, *_ = fragment(cluster)
    cluster.submit(f"{FOUR} --tight=leaves --array=1-3 -J tasks")
    cluster.cancel(first, second)
    wait_for(lambda: len(cluster.run("squeue -h -n tasks -t R,CF -o %N").split()) == 2, "two tasks")
    cluster.pass_cycles(2)
    assert sorted(cluster.run("squeue -h -n tasks -o %N").split()) == ["n[00-03]", "n[04-07]"]


def test_each_component_has_its_own_option(make_cluster):
    cluster = make_cluster(**sixteen(pods()))
    first, *_ = fragment(cluster)
    job = cluster.submit(f"{FOUR} --tight=leaves : {FOUR}")
    assert awaited(cluster, job)
    cluster.cancel(first)
    assert (cluster.nodes_of(job), leaves(cluster.nodes_of(job + 1))) == (expand("n[00-03]"), 2)


def test_a_job_that_a_limit_blocks_has_not_begun_to_wait(make_cluster):
    cluster = make_cluster(AccountingCluster, **sixteen(
        pods(), settings={"AccountingStorageEnforce": "limits,qos"}))
    cluster.add_qos("one", "GrpJobs=1")
    first, *_ = fragment(cluster, "n00", "--qos=one")
    fragment(cluster, "n[01,04,08,12]")
    job = cluster.submit(f"{FOUR} --qos=one --tight=leaves@4")
    assert cluster.waits(job) == "QOSGrpJobsLimit"
    freed = int(time.time())
    cluster.cancel(first)
    assert awaited(cluster, job)["until"] >= freed + 240


@pytest.mark.parametrize("command", ["salloc", "srun"])
def test_interactive_commands(make_cluster, command):
    cluster = make_cluster(**sixteen(pods(), slurmd=True))
    first, *_ = fragment(cluster)
    with subprocess.Popen(f"{command} {FOUR} --tight=leaves printenv SLURM_JOB_NODELIST".split(),
                          env=cluster.env, stdout=subprocess.PIPE, text=True) as client:
        try:
            job = int(wait_for(lambda: cluster.run("squeue -h -t PD -o %i"), "the job"))
            assert awaited(cluster, job)
            cluster.cancel(first)
            assert set(client.communicate(timeout=60)[0].split()) == {"n[00-03]"}
        finally:
            client.kill()


def test_script_directive_and_no_inheritance(make_cluster):
    cluster = make_cluster(**sixteen(pods(), slurmd=True, files={
        "job": f"#!/bin/sh\n#SBATCH --tight=leaves\nsbatch -J child {FOUR} --wrap 'sleep 99'\n"}))
    fragment(cluster)
    assert awaited(cluster, job := int(cluster.run(f"sbatch --parsable {FOUR} job")))
    cluster.cancel(job)
    cluster.run("sbatch job")
    wait_for(lambda: cluster.run("squeue -h -n child -t R"), "the child")


def test_scrontab(make_cluster):
    cluster = make_cluster(**sixteen(
        pods(), settings={"ScronParameters": "enable"},
        files={"table": f"#SCRON {FOUR} --tig leaves\n* * * * * true\n"}))
    fragment(cluster)
    cluster.run("scrontab table")
    job = int(cluster.run("squeue -h -t PD -o %i"))
    wait_for(lambda: "tight" in cluster.comment(job), "the next minute", 120)
    assert awaited(cluster, job)


@pytest.mark.parametrize("setting", ["TopoOptional", "Dragonfly"])
def test_topology_parameters(make_cluster, setting):
    cluster = make_cluster(**sixteen(pods(), settings={"TopologyParam": setting}))
    first, *_ = fragment(cluster)
    assert awaited(cluster, job := cluster.submit(f"{FOUR} --tight=leaves"))
    cluster.cancel(first)
    assert cluster.nodes_of(job) == expand("n[00-03]")
    nodes = cluster.nodes_of(cluster.submit("--exclusive -N5 --tight=leaves"))
    assert leaves(nodes) == (3 if setting == "Dragonfly" else 2)


def test_without_a_topology_nothing_waits(make_cluster):
    cluster = make_cluster(nodes="n[00-15]", slurmd=False)
    fragment(cluster)
    assert len(cluster.nodes_of(cluster.submit(f"{FOUR} --tight=leaves"))) == 4


def test_a_user_cannot_store_a_start(make_cluster, tmp_path):
    spank = compile_library("user_spank", tmp_path / "user.so")
    cluster = make_cluster(**sixteen(pods(), "strata_tight=leaves@20", files={
        "plugstack.conf": f"required {spank} STRATA_LOOSE_1 1,0\n"}))
    fragment(cluster)
    assert awaited(cluster, cluster.submit(FOUR))["until"] > time.time()


def test_bad_values_are_named(make_cluster, tmp_path):
    cluster = make_cluster(**sixteen(pods()))
    for value in ("leaf", "leaves@", "leaves@-1", "leaves@soon", "no@5", "leaves@99999999999"):
        with pytest.raises(Rejected, match=f'--tight is "{value}"; write no, switch or leaves'):
            cluster.submit(f"--tight={value}")
    cluster.settings["SchedulerParameters"] += ",strata_tight=leafs"
    assert cluster.reconfigure() and cluster.submit(FOUR)
    assert make_cluster(**sixteen(pods(), "strata_tight=leafs")).start_job(FOUR)
    assert re.search('error: .*strata_tight is "leafs".*it is ignored', cluster.log())
    conf = SOUND["slurm.conf"] + "SchedulerParameters=strata_tight=leaves@x,defer\n"
    status, output = strata("check", write(tmp_path, SOUND | {"slurm.conf": conf}))
    assert (status, 'strata_tight is "leaves@x"' in output) == (1, True)


def test_place(make_cluster):
    cluster = make_cluster(**sixteen(pods()))
    fragment(cluster)
    answer = cluster.attempt("strata place -N4 --tight=leaves")
    assert (answer.returncode, "wants a tight place, on 1 leaf" in answer.stdout) == (3, True)
    assert cluster.attempt("strata place -N4 --tight=lea").returncode == 2
    assert "It fits" in cluster.run("strata place -N4 --tight=no --topology net")
    cluster.run("scontrol update nodename=n[00,04,08,12] state=drain reason=test")
    assert "It fits" in cluster.run("strata place -N4 --tight=leaves")

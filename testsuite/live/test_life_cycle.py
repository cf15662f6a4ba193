# SPDX-License-Identifier: GPL-2.0-or-later
"""Charges through everything that can happen to a job."""
import pytest

from cluster import Rejected, wait_for
from sites import site

ALL = "--resources=power:full,seat:1,link:2"
ON_TWO = {"power/r1": 100, "power/r2": 100, "power/hall": 200, "seat/campus": 1,
          "link/r1": 2, "link/r2": 2, "link/core": 2}
ON_ONE = {"power/r1": 100, "power/hall": 100, "seat/campus": 1, "link/r1": 2, "link/core": 2}


def test_requeue(make_cluster):
    cluster = make_cluster(**site())
    job = cluster.start_job(f"-w node01,node05 {ALL}")
    cluster.run(f"scontrol requeuehold {job}")
    cluster.wait_used({})
    assert cluster.comment(job) == ""
    cluster.end_requeue_delay(job)
    cluster.run(f"scontrol release {job}")
    cluster.wait_used(ON_TWO)


def test_node_failure(make_cluster):
    cluster = make_cluster(**site())
    cluster.start_job(f"--no-kill -w node01,node05 {ALL}")
    cluster.start_job("--no-requeue -w node02,node05 --resources=power:7")
    cluster.run("scontrol update nodename=node05 state=down reason=test")
    cluster.wait_used(ON_ONE)


def test_timeout(make_cluster):
    cluster = make_cluster(**site())
    job = cluster.start_job(f"-w node01,node05 {ALL}")
    cluster.run(f"scontrol update job={job} timelimit=0")
    wait_for(lambda: cluster.job(job)["State"] == "TIMEOUT", "the time limit", 90)
    cluster.wait_used({})


def test_suspend_and_shrink(make_cluster):
    cluster = make_cluster(**site())
    job = cluster.start_job(f"-w node01,node05 {ALL}")
    cluster.run(f"scontrol suspend {job}")
    assert cluster.reconfigure()
    assert cluster.used() == ON_TWO
    cluster.run(f"scontrol resume {job}")
    cluster.run(f"scontrol update job={job} nodelist=node01")
    cluster.wait_used(ON_ONE)
    assert "power:100 total=100 layers=hall:100,r1:100" in cluster.comment(job)
    cluster.restart()
    assert cluster.used() == ON_ONE


def test_charge_is_held_until_the_epilog_ends(make_cluster):
    epilog = "#!/bin/sh\nfor i in $(seq 300); do [ -e @FOLDER@/done ] && exit; sleep 0.2; done\n"
    cluster = make_cluster(**site(files={"epilog": epilog}, settings={"Epilog": "@FOLDER@/epilog"}))
    job = cluster.start_job("-w node01 --resources=power:300")
    waiting = cluster.submit("-w node02 --resources=power:1")
    cluster.run(f"scancel {job}")
    cluster.wait_state(job, "COMPLETING")
    assert cluster.reconfigure()
    assert cluster.waits(waiting) == "Licenses"
    assert cluster.used()["power/r1"] == 300
    cluster.cancel(waiting)
    (cluster.folder / "done").touch()
    cluster.wait_used({})


def test_array(make_cluster):
    cluster = make_cluster(**site())
    array = cluster.submit("--array=1-9 --resources=power:full")
    cluster.wait_used({"power/r1": 300, "power/r2": 200, "power/hall": 500})
    cluster.run(f"scancel {array}_1")
    wait_for(lambda: f"{array}_6" in cluster.run("squeue -h -t R -o %i"), "the next task")
    assert cluster.used()["power/hall"] == 500
    cluster.run(f"scancel {array}")
    cluster.wait_used({})


def test_the_tasks_of_an_array_are_purged(make_cluster):
    """The option comes in the SPANK environment, which is empty once Strata has taken it."""
    cluster = make_cluster(**site(settings={"MinJobAge": "2"}))
    cluster.submit("--array=1-20 --resources=power:1", "true")
    wait_for(lambda: not cluster.run("squeue -h -t all"), "the purge", 180)
    cluster.start_job("")


def test_job_in_several_partitions(make_cluster):
    cluster = make_cluster(**site(lines=["PartitionName=a Nodes=node[01-04] Default=YES",
                                         "PartitionName=b Nodes=node[05-08]"]))
    cluster.start_job("--resources=power:300")
    assert cluster.nodes_of(cluster.submit("-p a,b --resources=power:200")) == ["node05"]
    assert cluster.used() == {"power/r1": 300, "power/r2": 200, "power/hall": 500}


def heterogeneous(cluster, *components):
    cluster.files["het.sh"] = "#!/bin/sh\n" + "#SBATCH hetjob\n".join(
        f"#SBATCH -t60 -o /dev/null {options}\n" for options in components) + "sleep 900\n"
    cluster.write_config()
    return int(cluster.run("sbatch --parsable het.sh"))


def test_components_have_their_own_requests(make_cluster):
    cluster = make_cluster(**site())
    leader = heterogeneous(cluster, "-w node01 --resources=power:10", "-w node02",
                           "-w node05 --resources=power:full,seat")
    expected = {"power/r1": 10, "power/r2": 100, "power/hall": 110, "seat/campus": 1}
    cluster.wait_used(expected)
    assert cluster.job(leader + 1)["Licenses"] == "(null)"
    cluster.restart()
    assert cluster.used() == expected
    cluster.run(f"scancel {leader}")
    cluster.wait_used({})
    assert cluster.run("salloc --resources=link:1 : --resources=power:5 "
                       "squeue -h -t R -o %W").split() in (["link:1", "power:5"],
                                                           ["power:5", "link:1"])


def test_components_must_fit_together(make_cluster):
    cluster = make_cluster(**site())
    with pytest.raises(Rejected, match="layer hall, which has room for 200 beside its other"):
        heterogeneous(cluster, "--resources=power:300", "--resources=power:300")
    holder = cluster.start_job("--resources=power:200")
    leader = heterogeneous(cluster, "--resources=power:200", "--resources=power:100 -N2")
    wait_for(lambda: cluster.job(leader + 1)["StartTime"].isdigit(), "backfill")
    assert cluster.waits(leader)
    assert f"JobId={leader}+0({leader}) on" not in cluster.log()
    assert "Requeuing" not in cluster.log() and cluster.used()["power/hall"] == 200
    cluster.cancel(holder)
    cluster.nodes_of(leader + 1)
    assert cluster.used()["power/hall"] == 400


def test_update_of_a_pending_job_is_validated(make_cluster):
    cluster = make_cluster(**site())
    job = cluster.submit("--hold -N2 --resources=power:full")
    for change, message in {"licenses=power:nope": "no variable", "licenses=power:400": "layer",
                            "numnodes=6": "layer hall", "licenses=power/r1": "cannot name",
                            "TresPerTask=license/power=1": "per task"}.items():
        with pytest.raises(Rejected, match=f"{message}|Invalid license"):
            cluster.run(f"scontrol update job={job} {change}")
    cluster.run(f"scontrol update job={job} licenses=power:full,link")
    cluster.run(f"scontrol release {job}")
    cluster.wait_used({"power/r1": 200, "power/hall": 200, "link/r1": 1, "link/core": 1})


def test_running_request_cannot_change(make_cluster):
    cluster = make_cluster(**site(settings={
        "Licenses": "matlab:1", "SchedulerParameters": "permit_job_expansion,batch_sched_delay=0"}))
    job = cluster.start_job("-w node01 --resources=power:full")
    plain = cluster.start_job("-w node02")
    for target, change in [(job, "licenses="), (job, "licenses=power:1"), (job, "licenses=matlab"),
                           (job, "TresPerTask=cpu=1"), (plain, "licenses=power:1")]:
        with pytest.raises(Rejected):
            cluster.run(f"scontrol update job={target} {change}")
    extra = cluster.start_job(f"-w node03 --dependency=expand:{job}")
    with pytest.raises(Rejected):
        cluster.run(f"scontrol update job={extra} numnodes=0")
    cluster.run(f"scontrol update job={job} licenses=power:100,matlab")
    cluster.restart()
    assert cluster.used() == {"power/r1": 100, "power/hall": 100}

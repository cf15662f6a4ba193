# SPDX-License-Identifier: GPL-2.0-or-later
"""The ways to ask for a resource, and what a bad request is told."""
import pytest

from cluster import Rejected, wait_for
from sites import POWER, site


@pytest.mark.parametrize("topology", ["tree", "block", None])
def test_cap_holds_and_the_job_starts_when_it_is_freed(make_cluster, topology):
    cluster = make_cluster(**site(topology))
    first = cluster.start_job("-N3 -w node[01-03] --resources=power:full")
    waiting = cluster.submit("-N3 --resources=power:full")
    assert cluster.waits(waiting) == "Licenses"
    assert cluster.comment(waiting) == (
        "strata/1 waiting: needs 300 of power in layer hall, which has room for 200"
        " {data/1 resource=power layer=hall need=300 room=200}")
    cluster.start_job("-N1")
    assert cluster.comment(first) == "strata/1 charged power:100 total=300 layers=hall:300,r1:300"
    assert cluster.layers()["power/r1"] == (300, 300)
    cluster.cancel(first)
    assert len(cluster.nodes_of(waiting)) == 3
    assert cluster.used()["power/hall"] == 300


def test_every_client_and_spelling(make_cluster):
    script = "#!/bin/sh\n#SBATCH --resources=power:7\nsleep 900\n"
    cluster = make_cluster(**site(settings={"Licenses": "matlab:2"}, files={"job.sh": script}))
    show = "squeue -h -t R -o %W"
    assert cluster.run(f"srun --resources=power:full {show}") == "power:100\n"
    assert cluster.run(f"salloc --resources=link {show}") == "link:1\n"
    cluster.wait_released()
    jobs = {
        "power:7": int(cluster.run("sbatch --parsable job.sh")),
        "power:8": int(cluster.run("sbatch --parsable --resources=power:8 job.sh")),
        "matlab:1,power:100,seat:1": cluster.submit("--licenses=power:full,matlab:1,seat"),
    }
    for licences, job in jobs.items():
        cluster.nodes_of(job)
        assert cluster.job(job)["Licenses"] == licences
    assert cluster.used()["power/hall"] == 115


def test_bad_requests_say_what_is_wrong(make_cluster):
    cluster = make_cluster(**site("block"))
    for options, message in {
        "--resources=powr:1": "did you mean power",
        "--resources=power:half": 'no variable "half"',
        "--resources=power:4294967297": "overflows",
        "--resources=power:1k": "not a whole number",
        "-L 'power:1|seat:1'": "cannot be one of a choice",
        "-L power/r1:1": "cannot name a layer",
        "-n2 --tres-per-task=license/power:1": "cannot be asked for per task",
        "-N6 --resources=power:full": "600 of power in layer hall, which has room for 500",
        "-N4 --resources=power:full": "400 of power in layer r1",
        "-n24 --resources=power:full": "600 of power in layer hall",
        "--hold --resources=seat:3": "3 of seat in layer",
        "-w node08 --resources=link:4": "4 of link in layer r2",
    }.items():
        with pytest.raises(Rejected, match=message):
            cluster.submit(options)
    assert not cluster.jobs("-t PD")


def test_impossible_srun_does_not_queue(make_cluster):
    """Only cons_tres knows that the feature confines the job to one rack."""
    cluster = make_cluster(**site(node_options={"node[01-04]": "Features=big"}))
    assert "not available" in cluster.attempt("srun -N4 -C big --resources=power:full true").stderr


def test_request_does_not_leak_into_nested_submissions(make_cluster):
    cluster = make_cluster(**site())
    cluster.submit("--resources=power:9",
                   "srun true && sbatch -o /dev/null --wrap 'sleep 900' && "
                   "sbatch -o /dev/null --resources=link:1 --wrap 'sleep 900'; sleep 900")
    wait_for(lambda: len(cluster.jobs("-t R")) == 3, "the nested jobs")
    assert [cluster.job(job)["Licenses"] for job in (2, 3)] == ["(null)", "link:1"]


def test_default_and_minimum(make_cluster):
    resources = POWER.replace("MODE_3", "MODE_3\n  default: full\n  minimum: 20")
    cluster = make_cluster(**site(resources=resources, nodes="node[01-10]", topology=None))
    with pytest.raises(Rejected, match="below the minimum of 20"):
        cluster.submit("--resources=power:19")
    cluster.start_job("-N4 -w node[01-03,09]")
    assert cluster.used() == {"power/r1": 300, "power/hall": 300}
    assert cluster.waits(held := cluster.submit("-w node04")) == "Licenses"
    cluster.cancel(held)
    cluster.start_job("-w node05 --resources=power:20")
    cluster.files["resources.yaml"] = resources.replace("default: full", "default: 50")
    assert cluster.reconfigure()
    assert cluster.used() == {"power/r1": 300, "power/r2": 20, "power/hall": 320}


@pytest.mark.parametrize("event", ["restart", "failed reconfigure", "requeue", "update"])
def test_zero_stays_zero(make_cluster, event):
    """Slurm rebuilds the licence string at each of these, and some versions drop a 0."""
    resources = POWER.replace("MODE_3", "MODE_3\n  default: full")
    cluster = make_cluster(**site(resources=resources, settings={"Licenses": "matlab:9"}))
    running = cluster.start_job("--resources=power:0")
    held = [cluster.submit(f"--hold {options}")
            for options in ("--resources=power:0", "-L matlab,power:0")]
    if event == "restart":
        cluster.restart()
    elif event == "failed reconfigure":
        cluster.files["topology.conf"] += "x\n"
        assert not cluster.reconfigure()
    elif event == "requeue":
        cluster.run(f"scontrol requeuehold {running}")
        cluster.wait_state(running, "PENDING")
        cluster.end_requeue_delay(running)
        held.append(running)
    else:
        held.append(cluster.submit("--hold --resources=power:7"))
        cluster.run(f"scontrol update job={held[-1]} licenses=power:0")
    for job in held:
        cluster.run(f"scontrol release {job}")
        cluster.nodes_of(job)
        assert "power:0" in cluster.job(job)["Licenses"]
    assert cluster.used() == {}


def test_placeholder_never_runs_out(make_cluster):
    cluster = make_cluster(**site(resources=POWER.replace("300", "-1").replace("500", "-1")))
    for _ in range(4):
        cluster.start_job("--resources=power:2000000000")


def test_disabled_layers_take_nothing_new(make_cluster):
    cluster = make_cluster(**site())
    cluster.start_job("-w node01 --resources=power:10")
    cluster.files["resources.yaml"] = (
        cluster.files["resources.yaml"].replace("r1,", "r1, disable_layer: true,")
        .replace("MODE_1", "MODE_1\n  disable_hres: true"))
    assert cluster.reconfigure()
    assert cluster.nodes_of(cluster.submit("--resources=power:10")) == ["node05"]
    assert cluster.used()["power/r1"] == 10
    assert cluster.waits(job := cluster.submit("--resources=seat")) == "Licenses"
    assert "(disabled)" in cluster.comment(job)

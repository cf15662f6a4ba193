# SPDX-License-Identifier: GPL-2.0-or-later
"""A batch job whose prologs outlast the controller is launched once, and only once."""
import re
import signal

import pytest

from cluster import compile_library, wait_for
from devices import HALF, POWER, is_untouched, load_strata


def gated(make, *resources, backup=False, **more):
    """A cluster whose prologs last until there is a file named open."""
    gate = ("#!/bin/sh\ntouch @FOLDER@/prolog.$SLURM_JOB_ID\n"
            "for i in $(seq 600); do [ -e @FOLDER@/open ] && break; sleep 0.1; done\n")
    return make(*resources, settings={"Prolog": "@FOLDER@/prolog", **more},
                files={"prolog": gate}, backup=backup)


def start_in_prolog(cluster, options):
    job = cluster.submit(f"--no-requeue {options}", "echo ran >>runs.$SLURM_JOB_ID")
    wait_for((cluster.folder / f"prolog.{job}").exists, "the prolog")
    return job


def assert_each_runs_once(cluster, jobs):
    (cluster.folder / "open").touch()
    wait_for(lambda: not cluster.run("squeue -h"), "the jobs")
    assert [(cluster.folder / f"runs.{job}").read_text() for job in jobs] == ["ran\n"] * len(jobs)
    assert {cluster.run(f"squeue -h -t all -j {job} -o %T").split()[0] for job in jobs} == {
        "COMPLETED"}
    assert "drain" not in cluster.run("sinfo -h -o %T") and is_untouched(cluster)


@pytest.mark.parametrize("event", ["reconfigure", "restart", "crash", "takeover"])
def test_a_launch_that_waits_for_prologs_outlives_the_controller(make, event):
    cluster = gated(make, backup=event == "takeover", PrologFlags="Contain")
    jobs = [start_in_prolog(cluster, options) for options in (
        f"-w n1 --gres=gpu:1 {HALF}", "-N2", "-w n2 --array=1", "-w n1 : -w n2")]
    cluster.wait_until_saved()
    if event == "reconfigure":
        assert cluster.reconfigure()
    elif event == "takeover":
        cluster.start_backup()
        cluster.run("scontrol takeover")
        wait_for(lambda: "Running as primary" in cluster.log("backup"), "the takeover")
    else:
        cluster.restart(signal.SIGKILL if event == "crash" else signal.SIGTERM)
    assert_each_runs_once(cluster, jobs)


def test_a_job_from_before_enforce_is_not_launched_twice(make):
    cluster = gated(make, POWER.replace("enforce: true", "enforce: false"))
    job = cluster.submit("--no-requeue", "echo ran >>runs.$SLURM_JOB_ID; sleep 5")
    wait_for((cluster.folder / f"prolog.{job}").exists, "the prolog")
    cluster.files["strata-resources.yaml"] = POWER
    cluster.restart()
    assert_each_runs_once(cluster, [job])


def assert_runs_once_when_strata_returns(cluster, job):
    wait_for((cluster.folder / f"prolog.{job}").exists, "the prolog")
    load_strata(cluster, True)
    assert_each_runs_once(cluster, [job])


def test_no_user_can_have_a_job_launched_twice(make, tmp_path):
    cluster = gated(make)
    spank = compile_library("user_spank", tmp_path / "user.so")
    cluster.files["plugstack.conf"] = f"required {spank} STRATA_DEFERRED_1 {'0' * 32},0\n"
    load_strata(cluster, False)
    job = cluster.submit("--no-requeue", "echo ran >>runs.$SLURM_JOB_ID; sleep 5")
    assert_runs_once_when_strata_returns(cluster, job)


def test_a_job_that_stock_slurm_started_again_is_not_launched_twice(make):
    cluster = gated(make)
    (cluster.folder / "open").touch()
    job = cluster.submit("--requeue", "[ -e first ] || { touch first; exec sleep 900; }; "
                                      "echo ran >>runs.$SLURM_JOB_ID; sleep 5")
    wait_for((cluster.folder / "first").exists, "the first run")
    cluster.run(f"scontrol requeuehold {job}")
    cluster.wait_released()
    for name in ("open", f"prolog.{job}"):
        (cluster.folder / name).unlink()
    load_strata(cluster, False)
    cluster.end_requeue_delay(job)
    cluster.run(f"scontrol release {job}")
    assert_runs_once_when_strata_returns(cluster, job)


def test_no_user_learns_the_key(make):
    cluster = make()
    job = cluster.submit("", "{ env; srun env; scontrol -d show job; } >seen; touch done")
    wait_for((cluster.folder / "done").exists, "the job")
    path, seen = cluster.folder / "state/strata_launch", (cluster.folder / "seen").read_text()
    key = re.fullmatch(r"strata/1 launch key=([0-9a-f]{32})\n", path.read_text())[1]
    assert f"JobId={job} " in seen and key not in seen and not path.stat().st_mode & 0o077


def test_a_damaged_key_is_replaced(make):
    cluster = gated(make)
    (cluster.folder / "state/strata_launch").write_text("strata/1 launch key=")
    cluster.restart()
    job = start_in_prolog(cluster, "")
    cluster.restart()
    assert_each_runs_once(cluster, [job])
    assert re.search("key=[0-9a-f]{32}", (cluster.folder / "state/strata_launch").read_text())


def test_a_script_that_began_after_the_last_save_is_not_launched_twice(make):
    cluster = gated(make)
    job = cluster.submit("--no-requeue", "echo ran >>runs.$SLURM_JOB_ID; sleep 10")
    wait_for((cluster.folder / f"prolog.{job}").exists, "the prolog")
    cluster.wait_until_saved()
    state = cluster.folder / "state/job_state"
    stale = state.read_bytes()
    (cluster.folder / "open").touch()
    wait_for((cluster.folder / f"runs.{job}").exists, "the script")
    cluster.stop_controller(signal.SIGKILL)
    state.write_bytes(stale)
    cluster.start_controller()
    assert cluster.job(job)["Reason"] == "Prolog"
    cluster.run(f"scontrol hold {job}")
    assert_each_runs_once(cluster, [job])

# SPDX-License-Identifier: GPL-2.0-or-later
"""enforce, with real slurmd: the limits that a node sets and puts back."""
import os
import re
import signal

import pytest

from cluster import Refused, Rejected, compile_library, wait_for
from devices import (GPUS, HALF, PACKAGES, POWER, end, hwmon, is_untouched, launch, limits,
                     node_log, pid_of, zone)


def test_each_node_is_held_to_the_share_and_put_back(make):
    cluster = make()
    job = launch(cluster, "-N2 --exclusive --resources=power:75%")
    assert limits(cluster, "n1") == ([600, 600, 600, 550], [190, 190])
    assert limits(cluster, "n2") == ([650] * 4, [180, 180])
    assert cluster.get("n1", f"{zone(0)}/constraint_0_power_limit_uw") == 240000000
    end(cluster, job)
    assert is_untouched(cluster)
    launch(cluster, "-N2 --exclusive")
    assert is_untouched(cluster)


def test_a_count_is_held_as_the_share_that_it_is(make):
    cluster = make()
    launch(cluster, "-w n2 --exclusive --resources=power:240")
    assert limits(cluster, "n2") == ([550] * 4, [140, 140])


def test_two_jobs_on_one_node_keep_to_their_own_devices(make):
    cluster = make()
    first = launch(cluster, f"-w n1 --gres=gpu:small:2 -c4 -m block:block {HALF}")
    assert limits(cluster, "n1") == ([500, 500, 700, 700], [180, 200])
    second = launch(cluster, "-w n1 --gres=gpu:big:1 -c3 --resources=power:90%")
    assert limits(cluster, "n1") == ([500, 500, 700, 640], [180, 200])
    end(cluster, first)
    assert limits(cluster, "n1") == ([700, 700, 700, 640], PACKAGES)
    end(cluster, second)
    assert is_untouched(cluster)


def test_allocations_components_array_tasks_and_shrinking(make):
    cluster = make()
    cluster.run(f"salloc --no-shell -N2 --gres=gpu:1 {HALF}")
    wait_for(lambda: 500 in limits(cluster, "n1")[0] and 600 in limits(cluster, "n2")[0], "limits")
    job = max(cluster.jobs())
    cluster.run(f"scontrol update job={job} nodelist=n1")
    wait_for(lambda: limits(cluster, "n2")[0] == GPUS, "the node that left")
    end(cluster, job)
    assert is_untouched(cluster)
    job = launch(cluster, "-w n1 --gres=gpu:big:1 : -t9 -w n2 --gres=gpu:4 " + HALF)
    wait_for(lambda: limits(cluster, "n2")[0] == [600] * 4, "the second component")
    assert limits(cluster, "n1")[0] == GPUS
    end(cluster, job)
    cluster.submit(f"--array=1-3 -w n2 --gres=gpu:1 {HALF}")
    wait_for(lambda: sorted(limits(cluster, "n2")[0]) == [600, 600, 600, 700], "the tasks")


def test_a_limit_is_never_raised_and_the_value_found_comes_back(make):
    cluster = make()
    cluster.put("n1", "nvml/limit0", 300000)
    cluster.put("n1", "nvml/limit1", 650000)
    cluster.put("n1", f"{zone(0)}/constraint_1_power_limit_uw", 999000000)
    job = launch(cluster, f"-w n1 --exclusive {HALF}")
    assert limits(cluster, "n1") == ([200, 450, 500, 400], [180, 180])
    cluster.put("n1", "nvml/limit2", 250000)
    end(cluster, job)
    assert limits(cluster, "n1") == ([300, 650, 250, 700], [999, 200])


def test_a_device_that_cannot_go_so_low_is_set_to_its_least(make):
    cluster = make(POWER.replace("gpu: 200", "gpu: 2000"))
    cluster.put("n2", f"{hwmon(0)}_min", 300000000)
    launch(cluster, "-N2 --exclusive --resources=power:10%")
    assert limits(cluster, "n1")[0] == [340, 340, 340, 200]
    assert limits(cluster, "n2")[0] == [300, 175, 175, 175]
    assert "nvidia3 cannot go as low as was asked; its least is 200" in node_log(cluster, "n1")


def test_a_killed_job_and_a_killed_slurmd_lose_no_limit(make):
    cluster = make()
    killed, gone, stays = (launch(cluster, f"-w n1 --gres=gpu:small:1 {HALF}") for _ in range(3))
    os.kill(pid_of(cluster, killed), signal.SIGKILL)
    cluster.wait_state(killed, "FAILED")
    assert limits(cluster, "n1")[0] == [700, 500, 500, 700]
    cluster.kill_node("n1")
    cluster.run(f"scancel {gone}")
    cluster.start_node("n1")
    wait_for(lambda: limits(cluster, "n1")[0] == [700, 700, 500, 700], "the limit")
    end(cluster, stays)
    assert is_untouched(cluster)


def test_at_its_start_slurmd_waits_to_hear_which_jobs_are_gone(make):
    """Slurm runs no epilog for the allocation of a node that was set down."""
    cluster = make()
    cluster.run(f"salloc --no-shell -w n2 --exclusive {HALF}")
    wait_for(lambda: limits(cluster, "n2") == ([600] * 4, [160, 160]), "the limits")
    cluster.kill_node("n2")
    cluster.run("scontrol update node=n2 state=down reason=test")
    cluster.wait_released()
    cluster.stop_controller()
    cluster.start_node("n2")
    wait_for(lambda: node_log(cluster, "n2").count("slurmd started") == 2, "slurmd")
    assert limits(cluster, "n2")[0] == [600] * 4
    cluster.start_controller()
    wait_for(lambda: is_untouched(cluster), "the limits")


def test_the_next_job_undoes_what_a_failed_epilog_left(make):
    cluster = make(settings={"Epilog": "@FOLDER@/epilog"}, files={"epilog": "#!/bin/sh\nexit 1\n"})
    end(cluster, launch(cluster, f"-w n2 --exclusive {HALF}"))
    cluster.run("scontrol update node=n2 state=resume")
    launch(cluster, "-w n2 --exclusive")
    assert is_untouched(cluster)


def test_a_suspended_job_keeps_its_package(make):
    cluster = make()
    first = launch(cluster, f"-w n1 -c8 {HALF}")
    cluster.run(f"scontrol suspend {first}")
    end(cluster, launch(cluster, "-w n1 -c8 --resources=power:20%"))
    assert limits(cluster, "n1")[1] == [180, 180]


def test_what_cannot_be_set_is_logged_and_drains_nothing(make):
    cluster = make()
    cluster.put("n1", f"{zone(1)}/enabled", 0)
    for gpu, (call, code) in enumerate([("get", 3), ("set", 2), ("set", 4)]):
        cluster.put("n1", f"nvml/{call}{gpu}", code)
    cluster.path("n2", f"{zone(0)}/constraint_1_name").unlink()
    job = launch(cluster, f"-N2 --exclusive {HALF}")
    assert limits(cluster, "n1") == ([700, 700, 700, 400], [180, 200])
    assert "intel-rapl:1: its limit is locked by the BIOS" in node_log(cluster, "n1")
    assert "it has no long-term limit" in node_log(cluster, "n2")
    end(cluster, job)
    cluster.node_env.clear()
    cluster.kill_node("n1")
    cluster.start_node("n1")
    launch(cluster, f"-w n1 --gres=gpu:big:1 {HALF}")
    assert "libnvidia-ml.so.1 is missing" in node_log(cluster, "n1")
    assert "drain" not in cluster.run("sinfo -h -o %T")


@pytest.mark.parametrize("node, name, code", [
    ("n1", "handle2", 15), ("n1", "set2", 15), ("n1", "init0", 18), ("n1", "get2", 8),
    ("n1", "get2", 11), ("n2", hwmon(2), None)])
def test_a_faulty_device_drains_its_node_and_requeues_the_job(make, node, name, code):
    cluster = make()
    if node == "n1":
        cluster.put(node, f"nvml/{name}", code)
    else:
        cluster.path(node, name).unlink()
        cluster.path(node, name).symlink_to("/proc/self/mem")  # Reading its start gives EIO.
    job = cluster.submit(f"-w {node} --exclusive {HALF}")
    wait_for(lambda: "drain" in cluster.run(f"sinfo -h -n {node} -o %T"), "the node to drain")
    cluster.wait_state(job, "PENDING")
    cluster.put("n2", hwmon(2), 700000000)
    cluster.put("n1", "nvml/set2", 0)
    wait_for(lambda: is_untouched(cluster), "the limits")
    assert "which is faulty" in node_log(cluster, node)


@pytest.mark.parametrize("enforced", [True, False])
def test_no_user_can_give_a_node_its_limits(make, tmp_path, enforced):
    """Without PrologFlags=Alloc, srun itself hands the node its variables."""
    spank = compile_library("user_spank", tmp_path / "user.so")
    cluster = make(
        POWER if enforced else POWER.replace("enforce: true", "enforce: false"),
        settings={"Prolog": "@FOLDER@/prolog"} | ({} if enforced else {"PrologFlags": ""}),
        files={"plugstack.conf": f"required {spank} STRATA_CUT_1\n",
               "prolog": "#!/bin/sh\nenv | grep -c ^SPANK_STRATA_CUT >>@FOLDER@/seen; exit 0\n"})
    limit = cluster.path("n2", hwmon(0))
    assert cluster.run(f"srun -w n2 --gres=gpu:4 cat {limit}") == "700000000\n"
    assert (cluster.folder / "seen").read_text() == ("0\n" if enforced else "1\n")


def test_a_slice_is_refused_a_share_and_pays_in_full(make):
    cluster = make()
    for gres in ("--gres=shard:1", "--gpus=1g.10gb:1"):
        with pytest.raises(Rejected, match="cannot be held to 50%"):
            cluster.submit(f"{gres} {HALF}")
    held = cluster.submit("--gres=shard:1 --hold")
    with pytest.raises(Rejected):
        cluster.run(f"scontrol update job={held} licenses=power:50%")
    job = launch(cluster, "--gres=shard:2 --resources=power:30")
    assert "total=120 " in cluster.comment(job) and is_untouched(cluster)


@pytest.mark.parametrize("setting, value, message", [
    ("PrologFlags", "", "enforce needs PrologFlags=Alloc"),
    ("PrEpPlugins", "", "PrEpPlugins=prep/script,prep/strata"),
    ("minimum", "100", "a minimum that is a share")])
def test_each_missing_setting_is_reported(make, make_cluster, setting, value, message):
    with pytest.raises(Refused, match=message):
        if setting == "minimum":
            make(POWER.replace("10%", value), slurmd=False)
        else:
            make(settings={setting: value}, slurmd=False)
    result = make_cluster.made[0].attempt("strata check")
    assert result.returncode == 1 and re.search(rf"yaml:7: error: .*{message}", result.stdout)


def test_a_cut_is_taken_from_the_sites_own_limit(make):
    cluster = make(POWER.replace("gpu: 400", "gpu: 500"), hardware={"nvml/limit0": 500000})
    job = launch(cluster, "-w n1 --gres=gpu:small:1 --resources=power:75%")
    assert limits(cluster, "n1")[0][0] == 375
    end(cluster, job)
    assert limits(cluster, "n1")[0][0] == 500


def test_a_package_follows_the_jobs_that_run_on_it(make):
    cluster = make()
    first = launch(cluster, f"-w n1 -c8 {HALF}")
    cluster.run(f"scontrol suspend {first}")
    second = launch(cluster, f"-w n1 -c8 {HALF}")
    cluster.cancel(first)
    cluster.wait_released()
    assert limits(cluster, "n1")[1] == [180, 180]
    cluster.run(f"scontrol suspend {second}")
    third = launch(cluster, "-w n1 -c8")
    assert limits(cluster, "n1")[1] == PACKAGES
    cluster.run(f"scontrol suspend {third}")
    cluster.run(f"scontrol resume {second}")
    wait_for(lambda: limits(cluster, "n1")[1] == [180, 180], "the limit of the job that resumed")


def test_a_limit_that_is_undone_is_set_again(make):
    cluster = make()
    job = launch(cluster, f"-w n1 --exclusive {HALF}")
    cluster.put("n1", "nvml/limit0", 700000)
    cluster.put("n1", "nvml/limit1", 600000)
    wait_for(lambda: limits(cluster, "n1")[0] == [500, 500, 500, 400], "the limits")
    end(cluster, job)
    assert limits(cluster, "n1")[0] == [700, 600, 700, 700]


def test_the_driver_is_kept_loaded_while_a_gpu_is_held(make):
    cluster = make(hardware={"nvml/persists0": 0, "nvml/persists1": 1})
    job = launch(cluster, f"-w n1 --gres=gpu:small:2 {HALF}")
    assert [cluster.get("n1", f"nvml/persists{gpu}") for gpu in (0, 1)] == [1, 1]
    cluster.kill_node("n1")
    cluster.start_node("n1")
    end(cluster, job)
    assert [cluster.get("n1", f"nvml/persists{gpu}") for gpu in (0, 1)] == [0, 1]


@pytest.mark.parametrize("flags", ["Alloc", "Alloc,NoHold"])
def test_no_script_starts_before_all_nodes_are_held(make, flags):
    slow = "#!/bin/sh\n[ $SLURMD_NODENAME = n1 ] || sleep 4\n"
    cluster = make(settings={"PrologFlags": flags, "Prolog": "@FOLDER@/prolog"},
                   files={"prolog": slow})
    launch(cluster, f"-N2 --exclusive {HALF}")
    assert limits(cluster, "n2")[0] == [600] * 4


def test_an_amd_gpu_that_sleeps_is_woken(make, tmp_path):
    library = compile_library("sleepy_gpu", tmp_path / "sleepy.so")
    cluster = make(node_env={
        "n2": f"LD_PRELOAD='{os.environ.get('STRATA_PRELOAD', '')} {library}'"})
    job = launch(cluster, f"-w n2 --exclusive {HALF}")
    assert limits(cluster, "n2")[0] == [600] * 4
    end(cluster, job)
    assert is_untouched(cluster) and "drain" not in cluster.run("sinfo -h -o %T")


def test_two_gpus_under_one_cap_add_their_cuts(make):
    cluster = make(hardware={hwmon(1): 0, hwmon(3): 0})
    first = launch(cluster, f"-w n2 --gres=gpu:3 {HALF}")
    assert limits(cluster, "n2")[0] == [500, 0, 600, 0]
    launch(cluster, "-w n2 --gres=gpu:1 --resources=power:75%")
    assert limits(cluster, "n2")[0] == [500, 0, 550, 0]
    end(cluster, first)
    assert limits(cluster, "n2")[0] == [700, 0, 650, 0]


@pytest.mark.parametrize("how", ["restart", "reconfigure"])
def test_a_roll_back_leaves_no_device_low(make, how):
    cluster = make()
    launch(cluster, f"-N2 --exclusive {HALF}")
    cluster.strata = False
    cluster.settings["PrEpPlugins"] = ""
    for node in ("n1", "n2") * (how == "restart"):
        cluster.children[node].terminate()
        cluster.children[node].wait()
    assert limits(cluster, "n2") == ([600] * 4, [160, 160])
    getattr(cluster, how)()
    for node in ("n1", "n2") * (how == "restart"):
        cluster.start_node(node)
    wait_for(lambda: is_untouched(cluster), "the limits")


def test_limits_that_were_saved_one_to_a_file_are_put_back(make):
    cluster = make()
    job = launch(cluster, "-w n1 --gres=gpu:small:1")
    cluster.kill_node("n1")
    spool = cluster.folder / "spool/n1"
    (spool / "strata_holds").unlink(missing_ok=True)
    for gpu, owner in enumerate((job, 99)):
        cluster.put("n1", f"nvml/limit{gpu}", 545000)
        (spool / f"strata_limit.nvidia{gpu}").write_text(
            f"strata/1 saved job={owner} found=650000000 set=545000000\n")
    cluster.start_node("n1")
    wait_for(lambda: limits(cluster, "n1")[0] == [545, 650, 700, 700], "the limit")
    end(cluster, job)
    assert limits(cluster, "n1")[0] == [650, 650, 700, 700]
    assert not list(spool.glob("strata_limit*"))

# SPDX-License-Identifier: GPL-2.0-or-later
"""enforce, with real slurmd. Files stand in for sysfs, and fake_nvml.c for NVIDIA's library."""
import os
import re
import signal

import pytest

from cluster import Refused, Rejected, compile_library, wait_for
from hardware import ENFORCE, Wired

POWER = """\
- resource: power
  mode: MODE_3
  rates:
    - {nodes: [n1], per_node: 50, per_cpu: 10, per_gres: {gpu: 400, "gpu:big": 600, shard: 50}}
    - {nodes: [n2], per_cpu: 20, per_gres: {gpu: 200, shard: 50}}
  minimum: 10%
  enforce: true
  layers: [{layer_name: hall, nodes: ["n[1-2]"], count: 100000}]
"""
GPUS = [700, 700, 700, 700]
PACKAGES = [200, 200]
HALF = "--resources=power:50%"

# Two packages of four cores. As on many servers, the kernel numbers them in turn.
CPUINFO = "".join(f"processor\t: {cpu}\nphysical id\t: {cpu % 2}\nsiblings\t: 4\n"
                  f"core id\t\t: {cpu // 2}\ncpu cores\t: 4\n\n" for cpu in range(8))


def zone(package):
    """Zones are not numbered as the packages are."""
    return f"sys/class/powercap/intel-rapl/intel-rapl:{2 - package}"


def hwmon(gpu):
    return f"sys/class/drm/renderD{128 + gpu}/device/hwmon/hwmon{7 - gpu}/power1_cap"


def devices():
    files = {"cpuinfo": CPUINFO, f"{zone(2)}/name": "psys"}
    files |= {f"sys/devices/system/cpu/{name}": "0-7" for name in ("online", "possible")}
    files |= {f"sys/devices/system/cpu/cpu{cpu}/topology/physical_package_id": cpu % 2
              for cpu in range(8)}
    for package in (0, 1):
        files |= {f"{zone(package)}/{name}": text for name, text in {
            "name": f"package-{package}", "enabled": 1, "constraint_0_name": "short_term",
            "constraint_0_power_limit_uw": 240000000, "constraint_1_name": "long_term",
            "constraint_1_power_limit_uw": 200000000, "constraint_1_max_power_uw": 200000000,
        }.items()}
    for gpu in range(4):
        files |= {f"nvml/limit{gpu}": 700000, hwmon(gpu): 700000000,
                  f"{hwmon(gpu)}_default": 700000000, f"{hwmon(gpu)}_min": 0}
    return files


@pytest.fixture
def make(make_cluster, tmp_path):
    """n1 has NVIDIA's GPUs, of which the last is big, and n2 AMD's."""
    compile_library("fake_nvml", tmp_path / "libnvidia-ml.so.1")
    names = [f"nvidia{gpu}" for gpu in range(4)] + [f"renderD{128 + gpu}" for gpu in range(4)]
    for name, device in zip(names, ("null", "zero", "full", "random") * 2):
        (tmp_path / name).symlink_to(f"/dev/{device}")
    gres = (f"NodeName=n1 Name=gpu Type=small File={tmp_path}/nvidia[0-2]\n"
            f"NodeName=n1 Name=gpu Type=big File={tmp_path}/nvidia3\n"
            f"NodeName=n2 Name=gpu File={tmp_path}/renderD[128-131]\n"
            "NodeName=n2 Name=shard Count=8\n")

    def start(resources=POWER, settings=None, files=None, **options):
        return make_cluster(**dict(
            kind=Wired, nodes="n[1-2]", hardware="Sockets=2 CoresPerSocket=4 RealMemory=4000",
            node_options={"n1": "Gres=gpu:small:3,gpu:big:1", "n2": "Gres=gpu:4,shard:8"},
            settings=ENFORCE | {"GresTypes": "gpu,shard"} | (settings or {}), devices=devices(),
            files={"strata-resources.yaml": resources, "gres.conf": gres} | (files or {}),
            node_env={"n1": f"LD_LIBRARY_PATH={tmp_path}"}) | options)

    yield start
    for cluster in make_cluster.made:
        print(node_log(cluster, "n1")[-3000:], node_log(cluster, "n2")[-3000:])


def node_log(cluster, node):
    return cluster.log(f"spool/{node}")


def limits(cluster, node):
    """In watts: the GPUs', and the packages'."""
    return ([cluster.get(node, f"nvml/limit{gpu}") / 1e3 if node == "n1"
             else cluster.get(node, hwmon(gpu)) / 1e6 for gpu in range(4)],
            [cluster.get(node, f"{zone(package)}/constraint_1_power_limit_uw") / 1e6
             for package in (0, 1)])


def launch(cluster, options):
    """Returns once the job's script runs, which is after every prolog."""
    job = cluster.submit(options, "echo $$ >pid.$SLURM_JOB_ID; exec sleep 900")
    wait_for(lambda: pid_of(cluster, job), f"job {job} to run")
    return job


def pid_of(cluster, job):
    path = cluster.folder / f"pid.{job}"
    return path.exists() and int(path.read_text() or 0)


def end(cluster, job):
    cluster.cancel(job)
    cluster.wait_released()


def is_untouched(cluster):
    return (limits(cluster, "n1") == limits(cluster, "n2") == (GPUS, PACKAGES)
            and not list(cluster.folder.glob("spool/*/strata_limit*")))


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
    assert limits(cluster, "n1") == ([300, 500, 500, 400], [180, 180])
    cluster.put("n1", "nvml/limit2", 250000)
    end(cluster, job)
    assert limits(cluster, "n1") == ([300, 650, 250, 700], [999, 200])


def test_a_device_that_cannot_go_so_low_is_set_to_its_least(make):
    cluster = make(POWER.replace("gpu: 200", "gpu: 2000"))
    cluster.put("n2", f"{hwmon(0)}_min", 300000000)
    launch(cluster, "-N2 --exclusive --resources=power:10%")
    assert limits(cluster, "n1")[0] == [340, 340, 340, 200]
    assert limits(cluster, "n2")[0] == [300, 175, 175, 175]
    assert "nvidia3 cannot go as low as was paid for; its least is 200" in node_log(cluster, "n1")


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


@pytest.mark.parametrize("node, name", [("n1", "handle2"), ("n1", "set2"), ("n1", "init0"),
                                        ("n2", hwmon(2))])
def test_a_faulty_device_drains_its_node_and_requeues_the_job(make, node, name):
    cluster = make()
    if node == "n1":
        cluster.put(node, f"nvml/{name}", 18 if name == "init0" else 15)
    else:
        cluster.path(node, name).unlink()
        cluster.path(node, name).symlink_to("/proc/self/mem")  # Reading its start gives EIO.
    job = cluster.submit(f"-w {node} --exclusive {HALF}")
    wait_for(lambda: "drain" in cluster.run(f"sinfo -h -n {node} -o %T"), "the node to drain")
    cluster.wait_state(job, "PENDING")
    cluster.put("n2", hwmon(2), 700000000)
    assert is_untouched(cluster) and "which is faulty" in node_log(cluster, node)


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

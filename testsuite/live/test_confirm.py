# SPDX-License-Identifier: GPL-2.0-or-later
"""Under enforce, a job counts at what its nodes have confirmed."""
import re
import signal
import socket
import struct
import time

import pytest

from cluster import compile_library, wait_for
from devices import (HALF, POWER, devices, end, hwmon, launch, limits, load_strata, node_log,
                     unenforced, wait_answered, zone)
from hardware import METER, shown, wait_shown

# On n2 a whole node is 160 for its CPUs and 800 for its GPUs.
WHOLE = f"-w n2 --exclusive {HALF}"
ABLE = POWER.replace("10%", "50%")
LOCKED = {f"{zone(0)}/enabled": 0}


def test_a_healthy_node_confirms_the_price(make):
    cluster = make(ABLE, settings={"TreeWidth": "1"})
    job = launch(cluster, f"-N2 --exclusive {HALF}")
    wait_for(lambda: list(cluster.folder.glob("spool/n2/strata/*.zeros")), "the answer")
    assert shown(cluster)["used"] == 965 + 480 and unenforced(cluster) == ""
    assert "unheld" not in cluster.comment(job) and "more than it pays" not in cluster.log()
    assert "no RAPL" not in node_log(cluster, "n2")


@pytest.mark.parametrize("fault", ["locked", "missing"])
def test_a_job_is_priced_at_what_its_node_can_take_off(make, fault):
    cluster = make(ABLE.replace("100000", "1000"),
                   hardware=LOCKED if fault == "locked" else {f"{zone(0)}/name": "psys"})
    job = launch(cluster, WHOLE)
    assert "total=560 " in cluster.comment(job) and unenforced(cluster) == "n[1-2]"
    assert "plus 80 that the node cannot take off" in cluster.run(f"strata why {job}")
    assert re.search(r"Unable to take off.*: n\[1-2\]", cluster.run("strata show"))
    assert 'strata_nodes_unenforced{resource="power"} 2\n' in cluster.run(
        "strata show --prometheus")
    end(cluster, job)
    cluster.wait_used({})
    assert "pays 560" in cluster.run(f"strata place -N1 --busy n1 {HALF}")
    # It fits only at what it asks for, which a mended node would take.
    assert cluster.waits(cluster.submit(f"-w n1 --exclusive {HALF}")) == "Licenses"


def test_a_node_with_no_rapl_says_so_once_and_holds_its_gpus(make):
    cluster = make(ABLE, devices={name: text for name, text in devices().items()
                                  if "powercap" not in name})
    for _ in range(2):
        job = launch(cluster, WHOLE)
        assert [cluster.get("n2", hwmon(gpu)) for gpu in range(4)] == [600000000] * 4
        assert "total=560 " in cluster.comment(job)
        end(cluster, job)
    assert node_log(cluster, "n2").lower().count("rapl") == 1
    assert "this node has no RAPL" in node_log(cluster, "n2")
    assert "error: Strata" not in node_log(cluster, "n2")


def test_what_a_sleeping_node_can_take_off_outlasts_a_restart(make):
    cluster = make(ABLE, settings={"SuspendProgram": "/bin/true", "ResumeProgram": "/bin/true",
                                   "SuspendTime": "9999", "SuspendTimeout": "1"})
    wait_answered(cluster)
    cluster.kill_node("n2")
    cluster.run("scontrol update node=n2 state=power_down")
    wait_for(lambda: "POWERED_DOWN" in cluster.run("scontrol show node n2"), "the node to sleep")
    cluster.restart()
    # Stock 26.05 leaves such a node UNKNOWN, and gives it no job.
    cluster.run("scontrol update node=n2 state=down reason=test")
    cluster.run("scontrol update node=n2 state=resume")
    assert "total=480 " in cluster.comment(cluster.start_job(WHOLE))


@pytest.mark.parametrize("meter", [False, True])
def test_what_is_not_taken_off_goes_back_on_the_claim(make, meter):
    feed = ("- {resource: feed, mode: MODE_3, follows: power, "
            "layers: [{layer_name: A, nodes: [n2], count: 5000}]}\n")
    cluster = make(ABLE.replace("  layers", f"  meter: {str(meter).lower()}\n  layers") + feed,
                   settings=METER if meter else {})
    wait_answered(cluster)
    cluster.put("n2", f"{zone(0)}/enabled", 0)
    job = launch(cluster, WHOLE)
    wait_shown(cluster, "feed/A", used=480 + 40)
    assert "total=480 " in cluster.comment(job) and unenforced(cluster) == "n2"
    assert [row["amount"] for row in shown(cluster, "feed/A")["holders"]] == [520]
    cluster.put("n2", f"{zone(1)}/enabled", 0)
    wait_shown(cluster, "feed/A", used=480 + 80)
    cluster.kill_node("n2")
    cluster.restart()
    assert shown(cluster, "feed/A")["used"] == 560
    for package in (0, 1):
        cluster.put("n2", f"{zone(package)}/enabled", 1)
    cluster.start_node("n2")
    wait_shown(cluster, "feed/A", used=480)
    wait_for(lambda: unenforced(cluster) == "", "the node to count as able")
    assert limits(cluster, "n2")[1] == [160, 160]


def test_each_job_and_component_gets_its_own_shortfall(make):
    cluster = make(ABLE)
    wait_answered(cluster)
    cluster.put("n1", "nvml/set3", 4)
    small = launch(cluster, f"-w n1 --gres=gpu:small:1 {HALF}")
    job = launch(cluster, f"-w n2 --gres=gpu:1 {HALF} : -t9 -w n1 --gres=gpu:big:1 {HALF}")

    def holders():
        return {row["job"]: row["amount"] for row in shown(cluster)["holders"]}

    wait_for(lambda: holders() == {small: 230, job: 110, job + 1: 330 + 300}, "the claims")


def test_a_node_without_the_plugin_confirms_nothing(make):
    cluster = make(ABLE)
    job = launch(cluster, WHOLE)
    cluster.kill_node("n2")
    other = cluster.folder / "without.conf"
    other.write_text((cluster.folder / "slurm.conf").read_text().replace(",prep/strata", ""))
    cluster.start_node("n2", "-f", str(other))
    wait_shown(cluster, used=960)
    assert unenforced(cluster) == "n2" and "n2 does not confirm its limits" in cluster.log()
    end(cluster, job)
    assert "total=960 " in cluster.comment(launch(cluster, WHOLE))


def test_a_job_that_started_before_enforce_counts_in_full(make):
    cluster = make(ABLE.replace("enforce: true", "enforce: false"))
    launch(cluster, WHOLE)
    cluster.files["strata-resources.yaml"] = ABLE
    assert cluster.reconfigure()
    wait_shown(cluster, used=960)


def test_a_job_in_its_prolog_before_enforce_counts_in_full_at_once(make):
    cluster = make(ABLE.replace("enforce: true", "enforce: false"),
                   settings={"Prolog": "@FOLDER@/prolog"},
                   files={"prolog": "#!/bin/sh\nsleep 8\n"})
    cluster.start_job(WHOLE)
    cluster.files["strata-resources.yaml"] = ABLE
    cluster.restart()
    assert shown(cluster)["used"] == 960


def test_a_cut_that_a_user_wrote_confirms_nothing(make, tmp_path):
    cluster = make(ABLE.replace("gpu: 200", "gpu: 600"))
    spank = compile_library("user_spank", tmp_path / "user.so")
    cluster.files["plugstack.conf"] = (
        (cluster.folder / "plugstack.conf").read_text()
        + f"required {spank} SPANK_STRATA_CUT_1\n")
    cluster.write_config()
    job = cluster.submit(f"--hold {WHOLE}")
    wait_answered(cluster)
    load_strata(cluster, False)
    cluster.run(f"scontrol release {job}")
    wait_for(lambda: limits(cluster, "n2")[0] == [600] * 4, "the user's cut")
    load_strata(cluster, True)
    assert "total=1280 " in cluster.comment(job)
    wait_shown(cluster, used=2560)
    assert "{unheld/1 most=1280}" in cluster.comment(job)


def test_a_node_that_hangs_keeps_its_claim_and_holds_up_no_other(make):
    cluster = make(ABLE)
    launch(cluster, WHOLE)
    wait_for(lambda: list(cluster.folder.glob("spool/n2/strata/*.zeros")), "the answer")
    launch(cluster, f"-w n1 --gres=gpu:big:1 {HALF}")
    cluster.children["n2"].send_signal(signal.SIGSTOP)
    cluster.put("n1", "nvml/get3", 3)
    wait_shown(cluster, used=480 + 330 + 300)


def test_only_the_controller_gives_orders_and_an_old_one_undoes_nothing(make):
    cluster = make(ABLE)
    held = launch(cluster, f"-w n1 -c8 {HALF}")
    cluster.run(f"scontrol suspend {held}")
    full = launch(cluster, "-w n1 -c8")
    folder = cluster.folder / "spool/n1/strata"

    def order(serial, jobs):
        text = f"strata/1 order serial={serial} reach=0\nn1 {jobs}".encode()
        return struct.pack("!II", 0, len(text)) + text

    def send(serial, jobs):
        with socket.socket(socket.AF_UNIX) as node:
            node.connect(str(folder / "orders"))
            node.sendall(order(serial, jobs))

    future = int(time.time() + 300) * 1000
    (cluster.folder / "order.py").write_text(
        f"import socket; socket.socket(socket.AF_UNIX).connect('{folder}/orders')")
    assert "PermissionError" in cluster.attempt("/usr/bin/python3 order.py", "nobody").stderr
    send(future, f"{held} {full}s")
    send(future - 1, f"{held}s {full}")
    wait_for((folder / f"{future}.done").exists, "the answer")
    cluster.put("n1", f"{zone(0)}/constraint_1_power_limit_uw", 200000000)
    wait_for(lambda: limits(cluster, "n1")[1] == [180, 180], "the node's next check")
    assert [path.name for path in folder.glob("*.done")] == [f"{future}.done"]

# SPDX-License-Identifier: GPL-2.0-or-later
"""The TRES license/power_total, on a real slurmdbd and MariaDB."""
import re
import signal
import time

import pytest

from accounting import AccountingCluster
from cluster import FIRST_RELEASE, Rejected, next_second, released_prefix, wait_for
from sites import RATES, rated

TOTAL = "license/power_total"


@pytest.fixture
def start(make_cluster):
    def start(resources=RATES, settings={}, **options):
        return make_cluster(AccountingCluster, **rated(resources, slurmd=True, **options, settings={
            "AccountingStorageTRES": f"{TOTAL},license/power", "Licenses": "cad:2,cam:2",
            "AccountingStorageEnforce": "limits,qos", **settings}))

    yield start
    for cluster in make_cluster.made:
        assert not re.findall(r"error: .*(?:underflow|unknown license).*", cluster.log())


def recorded(cluster, job, tres=TOTAL):
    """The TRES in each of the job's records."""
    rows = cluster.run(f"sacct -nXPD -j {job} -o alloctres").split()
    return [int((re.findall(rf"(?:^|,){tres}=(\d+)", row) or [0])[0]) for row in rows]


def wait_recorded(cluster, job, expected, tres=TOTAL):
    try:
        wait_for(lambda: recorded(cluster, job, tres) == expected, "sacct", 30)
    except TimeoutError:
        assert recorded(cluster, job, tres) == expected


def row(cluster):
    match = re.search(r"LicenseName=power_total\s+Total=(\d+) Used=(\d+)",
                      cluster.run("scontrol show licenses"))
    return int(match[1]), int(match[2])


def test_sacct_has_the_total_however_a_job_was_priced(start):
    cluster = start(RATES.replace('["cpu[1-4]"], idle', '["cpu[1-3]"], idle') + "  default: 90\n")
    jobs = {cluster.start_job(options): total for options, total in {
        "-N4 --resources=power:500": 2000, "-w gpu[1-2] --gres=gpu:1": 1010, "-w cpu4": 90,
        "-w gpu3 --gres=gpu:2 --resources=power:50%": 503}.items()}
    for job, total in jobs.items():
        wait_recorded(cluster, job, [total])
    counted = next(iter(jobs))
    assert recorded(cluster, counted, "license/power") == [500]
    assert cluster.job(counted)["Licenses"] == "power:500"
    assert row(cluster) == (12100, sum(jobs.values()))
    leader = cluster.start_job("-w cpu1 : -t60 -w gpu4 --gres=gpu:1 --resources=power:50% "
                               ": -t60 -w cpu[2-3] --resources=power:7")
    wait_recorded(cluster, leader, [44, 253, 14])
    cluster.run("scancel --me")
    wait_for(lambda: row(cluster)[1] == 0, "the row to empty")


def test_no_job_may_ask_for_the_total(start):
    cluster = start()
    held = cluster.submit("--hold")
    for command in ("sbatch --wrap true --licenses=power_total:1",
                    "sbatch --wrap true --resources=power_total:1",
                    "sbatch --wrap true -n1 --tres-per-task=license/power_total:1",
                    f"scontrol update job={held} licenses=power_total:1"):
        with pytest.raises(Rejected, match="power_total is worked out for each|Invalid license"):
            cluster.run(command)
    with pytest.raises(Rejected, match="cannot be asked for; ask for power"):
        cluster.submit("--licenses=cad,power_total")


def test_the_total_is_never_what_runs_out(start):
    cluster = start(RATES + "  observe: true\n")
    for _ in range(2):
        wait_recorded(cluster, cluster.start_job("-N2 --resources=power:9kW"), [18000])
    assert row(cluster) == (12000, 36000)


def test_group_limits_count_total_watts_through_a_restart(start):
    cluster = start()
    cluster.add_qos("lab", f"GrpTRES={TOTAL}=2000")
    cluster.restart()  # 26.05 cannot start again before it has once saved its usage.
    cluster.wait_for_nodes()
    first = cluster.start_job("--qos=lab -N2 --gres=gpu:1")
    waiting = cluster.submit("--qos=lab -N2 --gres=gpu:1")
    assert cluster.waits(waiting) == "QOSGrpLicense"
    cluster.wait_until_saved()
    cluster.restart(signal.SIGKILL)
    cluster.wait_for_nodes()
    assert cluster.waits(rival := cluster.submit("--qos=lab --gres=gpu:2")) == "QOSGrpLicense"
    cluster.cancel(rival)
    cluster.start_job("--qos=lab --resources=power:990")
    assert row(cluster)[1] == 2000
    cluster.cancel(first)
    cluster.nodes_of(waiting)


def test_limits_for_each_job_count_total_watts(start):
    cluster = start()
    cluster.add_qos("small", f"MaxTRES={TOTAL}=1010")
    for options in ("--gres=gpu:1", "--resources=power:400"):
        assert cluster.waits(cluster.submit(f"--qos=small -N3 {options}")) == "QOSMaxLicensePerJob"
    cluster.start_job("--qos=small -N2 --gres=gpu:1")


def test_a_budget_counts_watt_minutes(start):
    cluster = start(settings={"AccountingStorageEnforce": "limits,qos,safe"})
    cluster.add_qos("budget", f"GrpTRESMins={TOTAL}=10100")
    too_long = cluster.submit("--qos=budget -t11 -N2 --gres=gpu:1")
    assert cluster.waits(too_long) == "QOSGrpLicenseMinutes"
    cluster.start_job("--qos=budget -t10 -N2 --gres=gpu:1")


def test_billing_weighs_total_watts(start):
    cluster = start(lines=[
        f'PartitionName=all Nodes=ALL Default=YES TRESBillingWeights="CPU=0,{TOTAL}=0.1"'])
    wait_recorded(cluster, cluster.start_job("-N2 --gres=gpu:2"), [201], "billing")
    cluster.add_qos("cheap", "MaxTRES=billing=200")
    assert cluster.waits(cluster.submit("--qos=cheap -N2 --gres=gpu:2")) == "QOSMaxBillingPerJob"


def test_sreport_gives_watt_seconds_and_the_clusters_capacity(start):
    cluster = start()
    job = cluster.start_job("-N2 --gres=gpu:1", "sleep 3")
    wait_for(lambda: "COMPLETED" in cluster.run(f"sacct -nXP -j {job} -o state"), "the end")
    seconds = int(cluster.run(f"sacct -nXP -j {job} -o elapsedraw"))
    assert f"{TOTAL}=12000" in cluster.run("sacctmgr -nP show cluster format=tres%200")
    now = time.time()
    hours = [time.strftime("%FT%H:00:00", time.localtime(now + ahead * 3600))
             for ahead in (-1, 0, 1)]
    cluster.run(f"sacctmgr -i rollup {hours[0]} {hours[-1]}")
    # sreport rounds a future end to the nearest hour from now, but reports at least one hour.
    report = "".join(
        cluster.run(f"sreport -nP -t seconds -T {TOTAL} cluster AccountUtilizationByUser "
                    f"start={first} end={last} format=login,used")
        for first, last in zip(hours, hours[1:]))
    assert sum(map(int, re.findall(r"root\|(\d+)", report))) == 1010 * seconds


def test_the_total_follows_a_shrink_an_update_and_a_requeue(start):
    cluster = start()
    cluster.add_qos("lab", f"GrpTRES={TOTAL}=9000")
    job = cluster.start_job("--qos=lab -w cpu1,gpu[1-2] --exclusive --licenses=cad")
    wait_recorded(cluster, job, [4152])
    next_second()  # The database tells a job's records apart by their seconds.
    cluster.run(f"scontrol update job={job} licenses=cam")
    cluster.restart()
    cluster.run(f"scontrol update job={job} nodelist=cpu1,gpu2")
    wait_recorded(cluster, job, [4152, 2112])
    assert row(cluster)[1] == 2112
    next_second()
    cluster.run(f"scontrol requeuehold {job}")
    wait_for(lambda: row(cluster)[1] == 0, "the row to empty")
    cluster.wait_released()
    cluster.restart()
    assert cluster.job(job)["Licenses"] == "cam:1"
    cluster.end_requeue_delay(job)
    cluster.run(f"scontrol release {job}")
    wait_recorded(cluster, job, [4152, 2112, 4152])


@pytest.mark.since(25, 5)
def test_a_choice_of_licences_keeps_the_total(start):
    cluster = start()
    cluster.start_job("--licenses=cad:2 -w cpu1")
    job = cluster.start_job("--licenses='cad|cam' -w cpu2")
    wait_recorded(cluster, job, [44])
    for _ in range(2):
        assert re.search(r"LicenseName=cam\s+Total=2 Used=1", cluster.run("scontrol show licenses"))
        assert row(cluster)[1] == 88
        cluster.restart()


@pytest.mark.parametrize("way_back", [
    "untracked", pytest.param("released", marks=pytest.mark.released), "stock"])
def test_running_jobs_survive_a_roll_back(start, way_back):
    cluster = start()
    job = cluster.start_job("--licenses=cad:2 -w gpu1 --gres=gpu:1")
    cluster.settings["AccountingStorageTRES"] = ""
    if way_back == "released":
        cluster.prefix = released_prefix(FIRST_RELEASE)
        cluster.files["resources.yaml"] = (
            '- {resource: power, mode: MODE_3, layers: [{layer_name: hall, nodes: ["gpu[1-4]"], '
            "count: 9000}]}\n")
    cluster.strata = way_back != "stock"
    cluster.restart()
    cluster.wait_for_nodes()
    assert cluster.job(job)["State"] == "RUNNING"
    assert cluster.used().get("power/hall") == (None if way_back == "stock" else 505)
    waiting = cluster.submit("--licenses=cad")
    assert cluster.waits(waiting) == "Licenses"
    cluster.cancel(job)
    cluster.nodes_of(waiting)


def test_an_operator_sheds_and_accounting_has_the_requeue(start):
    cluster = start()
    cluster.run("sacctmgr -i add user daemon account=root adminlevel=operator")
    job = cluster.start_job("-w gpu1 --exclusive")
    wait_for(lambda: not cluster.attempt("strata limit power/hall 5kW --shed", "daemon").returncode,
             "the controller to know the operator")
    cluster.wait_state(job, "PENDING")
    wait_for(lambda: "REQUEUED" in cluster.run(f"sacct -nXPD -j {job} -o state"), "sacct")
    assert row(cluster)[1] == 0
    cluster.restart()
    wait_for(lambda: "has shed" in cluster.run("strata limit --list"), "the limit to be done")
    cluster.run("strata limit --clear power/hall", "daemon")
    assert not re.findall(r"error: .*resv.*", cluster.log("slurmdbd"))


def test_the_row_forgets_a_job_that_had_waited(start):
    cluster = start()
    first = cluster.start_job("-w cpu1 --exclusive")
    waited = cluster.submit("-w cpu1 --exclusive")
    cluster.expected_start(waited)
    cluster.cancel(first)
    cluster.nodes_of(waited)
    assert row(cluster)[1] == 72
    cluster.cancel(waited)
    cluster.wait_released()
    assert row(cluster)[1] == 0

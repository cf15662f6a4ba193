# SPDX-License-Identifier: GPL-2.0-or-later
"""Beside slurmdbd, which also keeps licences, limits and preemption rules."""
import pytest

from accounting import AccountingCluster
from cluster import wait_for
from sites import SOFT_LIMITS, single_cap, site


@pytest.fixture
def cluster(make_cluster):
    return make_cluster(AccountingCluster, **site(
        resources=single_cap(3, 10), settings=SOFT_LIMITS | {
            "AccountingStorageTRES": "license/r", "AccountingStorageEnforce": "limits,qos",
            "PreemptType": "preempt/qos", "PreemptMode": "CANCEL"}))


def recorded(cluster, job, field):
    return cluster.run(f"sacct -nXP -j {job} -o {field}").strip()


def test_requests_and_shortened_limits_reach_the_database(cluster):
    holder = cluster.start_job("-t20 -N2 --resources=r:3")
    wait_for(lambda: "license/r=3" in recorded(cluster, holder, "alloctres"), "the record")
    cluster.run("scontrol create reservation start=now+30minutes duration=60 users=root "
                "flags=license_only licenses=r/all:8")
    flexible = cluster.start_job("-t60 --time-min=5 -w node08 --resources=r:3")
    wait_for(lambda: recorded(cluster, flexible, "timelimitraw") in ("29", "30"), "the new limit")


def test_remote_licences_work_beside_the_layers(cluster):
    holder = cluster.start_job("--resources=r:6")
    cluster.run("sacctmgr -i add resource name=cad server=db count=2 allowed=100 type=license "
                "cluster=test")
    wait_for(lambda: "cad@db" in cluster.run("scontrol show licenses"), "the remote licence")
    cluster.start_job("--licenses=cad@db:2 --resources=r:1")
    waiting = cluster.submit("--licenses=cad@db --resources=r:1")
    assert cluster.waits(waiting) == "Licenses"
    cluster.restart()
    cluster.wait_used({"r/all": 7})
    assert cluster.waits(waiting) == "Licenses"
    cluster.run("sacctmgr -i modify resource name=cad set count=3")
    cluster.nodes_of(waiting)
    cluster.run("sacctmgr -i delete resource name=cad")
    cluster.cancel(holder)
    cluster.wait_used({"r/all": 2})


def test_qos_preempts_for_power_on_other_nodes(cluster):
    cluster.run("sacctmgr -i add qos urgent preempt=normal priority=9")
    cluster.run("sacctmgr -i modify user root set qos+=urgent")
    victim = cluster.start_job("-w node01 --resources=r:7")
    spared = cluster.start_job("-w node02 --resources=r:2")
    cluster.start_job("-w node08 --qos=urgent --resources=r:8")
    assert [cluster.job(job)["State"] for job in (victim, spared)] == ["PREEMPTED", "RUNNING"]
    cluster.wait_used({"r/all": 10})

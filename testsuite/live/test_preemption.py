# SPDX-License-Identifier: GPL-2.0-or-later
"""Taking layered resources from jobs of a lower tier."""
import pytest

from sites import RESOURCES, single_cap, site


def tiers(mode, resources=RESOURCES, **settings):
    return site(resources=resources,
                settings={"PreemptType": "preempt/partition_prio", "PreemptMode": mode} | settings,
                lines=["PartitionName=low Nodes=ALL Default=YES PriorityTier=1",
                       "PartitionName=high Nodes=ALL PriorityTier=2 PreemptMode=OFF"],
                files={"epilog": "#!/bin/sh\nsleep 3\n"})


def running(cluster, jobs):
    return [job for job in jobs if cluster.job(job)["State"] == "RUNNING"]


@pytest.mark.parametrize("how", ["CANCEL", "REQUEUE"])
@pytest.mark.parametrize("mode", [1, 2, 3])
def test_only_the_needed_victim_is_taken_even_on_another_node(make_cluster, mode, how):
    """The long epilog gives the scheduler many passes in which to take more."""
    cluster = make_cluster(**tiers(how, single_cap(mode, 10), Epilog="@FOLDER@/epilog"))
    low = [cluster.start_job(f"-w node0{i + 1} --resources=r:{amount}")
           for i, amount in enumerate((1, 6, 2))]
    bystander = cluster.start_job("-w node08")
    cluster.start_job("-p high -w node08 --resources=r:7")
    assert running(cluster, low + [bystander]) == [low[0], low[2], bystander]
    cluster.wait_used({"r/all": 10})


def test_victim_is_in_the_layer_that_binds(make_cluster):
    cluster = make_cluster(**tiers("CANCEL"))
    far = cluster.start_job("-w node05 --resources=power:full")
    near = cluster.start_job("-w node01 --resources=power:300")
    cluster.start_job("-p high -w node02 --resources=power:full")
    assert running(cluster, [far, near]) == [far]


def test_victim_on_the_nodes_also_pays_for_the_power(make_cluster):
    cluster = make_cluster(**tiers("CANCEL"))
    other = cluster.start_job("-w node02 --resources=power:150")
    occupant = cluster.start_job("--exclusive -w node01 --resources=power:150")
    cluster.start_job("-p high --exclusive -w node01 --resources=power:150")
    assert running(cluster, [other, occupant]) == [other]


def test_nobody_is_taken_in_vain(make_cluster):
    cluster = make_cluster(**tiers("CANCEL", single_cap(3, 10)))
    cluster.start_job("-p high --resources=r:6")
    low = cluster.start_job("--resources=r:3")
    assert cluster.waits(cluster.submit("-p high --resources=r:5")) == "Licenses"
    assert running(cluster, [low]) == [low]


def test_suspension_frees_nothing(make_cluster):
    cluster = make_cluster(**tiers("SUSPEND,GANG", single_cap(3, 10)))
    low = cluster.start_job("--exclusive -w node01 --resources=r:8")
    assert cluster.waits(high := cluster.submit("-p high -w node01 --resources=r:3")) == "Licenses"
    cluster.cancel(high)
    cluster.start_job("-p high --exclusive -w node01 --resources=r:2")
    cluster.wait_state(low, "SUSPENDED")
    assert cluster.used() == {"r/all": 10}


@pytest.mark.parametrize("victim, urgent", [("", ""), ("--resources=r:8", ""),
                                            ("", "--resources=r:8")])
def test_job_that_pays_by_default_preempts_in_another_partition(make_cluster, victim, urgent):
    resources = single_cap(3, 10).replace("MODE_3", "MODE_3\n  default: 8")
    cluster = make_cluster(**tiers("CANCEL", resources) | dict(lines=[
        "PartitionName=low Nodes=node[01-04] Default=YES PriorityTier=1",
        "PartitionName=high Nodes=node[05-08] PriorityTier=2 PreemptMode=OFF"]))
    low = cluster.start_job(victim)
    cluster.start_job(f"-p high {urgent}")
    assert cluster.job(low)["State"] == "PREEMPTED"


def test_a_preemptor_waits_quietly_for_a_node_that_is_being_vacated(make_cluster):
    """cons_tres counts such a node as free once it has a victim, though it then takes none."""
    cluster = make_cluster(**tiers("CANCEL", Epilog="@FOLDER@/epilog"))
    bystander = cluster.start_job("-w node01")
    cluster.run(f"scancel {cluster.start_job('-w node02')}")
    urgent = cluster.start_job("-p high -w node02 --resources=power:10")
    assert cluster.nodes_of(urgent) == ["node02"] and running(cluster, [bystander])
    assert "failed to set job resources" not in cluster.log()

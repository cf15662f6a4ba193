# SPDX-License-Identifier: GPL-2.0-or-later
"""What stands between a job and a cap when the usual way is not taken."""
import pytest

from cluster import STOCK, STRATA, Refused, Rejected, compile_library, preloaded, wait_for
from sites import POWER, site


def test_last_guard_stops_a_job_that_another_selector_placed(make_cluster, tmp_path):
    cluster = make_cluster(**site(daemon_env=preloaded("blind_selector", tmp_path) | {
        "STOCK_SELECT": f"{STOCK}/select_cons_tres.so"}))
    holder = cluster.start_job("-w node[01-03] --resources=power:full")
    job = cluster.submit("-w node04 --resources=power:full")
    wait_for(lambda: f"stopped JobId={job} at its start: it needs 100 of power in layer r1"
             in cluster.log(), "the guard")
    assert cluster.waits(job)
    assert cluster.used() == {"power/r1": 300, "power/hall": 300}
    cluster.cancel(holder)
    assert cluster.nodes_of(job) == ["node04"]


@pytest.mark.parametrize("function, record", [
    ("job_record_create", "job record"), ("part_record_create", "partition record")])
def test_patched_record_stops_the_controller(make_cluster, tmp_path, function, record):
    with pytest.raises(Refused, match=f"this slurmctld's {record} has .* rebuild Strata"):
        make_cluster(**site(daemon_env=preloaded("vendor_patch", tmp_path) | {
            "PATCHED_FUNCTION": function}))


@pytest.mark.parametrize("function, record", [
    ("gres_create_state", "GRES record"), ("_build_gres_node_state", "record of a node's GRES"),
    ("_job_state_dup_common", "record of a job's GRES")])
def test_patched_gres_record_stops_the_controller(make_cluster, tmp_path, function, record):
    with pytest.raises(Refused, match=f"this slurmctld's {record} has .* rebuild Strata"):
        make_cluster(**site(gpus=2, slurmd=False, daemon_env=preloaded("vendor_patch", tmp_path) | {
            "PATCHED_FUNCTION": function}))


def test_patched_cons_tres_gets_the_full_search(make_cluster, tmp_path):
    cluster = make_cluster(**site(sampled=True, daemon_env=preloaded("vendor_patch", tmp_path) | {
        "PATCHED_FUNCTION": "part_data_create_array"}))
    assert "record of a partition's cores is not laid out as in the source" in cluster.log()
    cluster.start_job("-N2 --resources=power:full")
    sampled, full = cluster.searches()
    assert full and not sampled


def test_request_is_checked_as_the_last_plugin_leaves_it(make_cluster, tmp_path):
    compile_library("site_submit", tmp_path / "job_submit_site.so")
    cluster = make_cluster(**site(
        resources=POWER.replace("MODE_3", "MODE_3\n  default: full\n  minimum: 30"),
        settings={"JobSubmitPlugins": "strata,site", "PluginDir": f"{STRATA}:{STOCK}:{tmp_path}"}))
    updated = cluster.submit("--hold --resources=power:30")
    cluster.run(f"scontrol update job={updated} comment=power:2")
    cluster.run(f"scontrol release {updated}")
    for job, reason in [(cluster.submit("--comment=power:1"), "below the minimum of 30"),
                        (cluster.submit("--comment=power:0"), "below the minimum of 30"),
                        (cluster.submit("--comment=power/r1:50"), "cannot name a layer"),
                        (updated, "below the minimum of 30")]:
        assert cluster.waits(job)
        wait_for(lambda: reason in cluster.comment(job), reason)
    cluster.start_job("--comment=power:30")
    assert cluster.used() == {"power/r1": 30, "power/hall": 30}


@pytest.mark.parametrize("lines", [
    "#SCRON --resources=power:70", "#SCRON -t5 --resources power:70",
    "#SCRON --resources=power:1\n#SCRON --resources=power:70"])
def test_scrontab_keeps_its_request(make_cluster, lines):
    cluster = make_cluster(**site(settings={"ScronParameters": "enable"}, files={
        "good": f"{lines}\n0 0 1 1 * true\n0 0 1 1 * true --resources=power:9\n",
        "bad": "#SCRON --resources=power:700\n0 0 1 1 * true\n"}))
    cluster.run("scrontab good")
    assert [job["Licenses"] for job in cluster.jobs().values()] == ["power:70", "(null)"]
    with pytest.raises(Rejected, match="Invalid license"):
        cluster.run("scrontab bad")
    assert "needs 700 of power" in cluster.log()

# SPDX-License-Identifier: GPL-2.0-or-later
"""The meter, with real slurmd and pm_counters. Files stand in for the sensors."""
import json
import os
import re
import signal
import time
from xml.etree import ElementTree

import pytest

from cluster import Refused, compile_library, expand, stays, wait_for
from hardware import METER, POWER_FILE, shed, shown, wait_shown
from meters import PERIOD, SHED, TRUST, draws, metered, start_on


def test_a_job_that_understates_holds_back_others_and_is_named(make_cluster):
    cluster = make_cluster(**metered())
    honest, = start_on(cluster, "n1")
    liar = cluster.start_job("-w n2 --exclusive --resources=power:100 -J '<liar>'")
    cluster.draw("n1", 300)
    cluster.draw("n2", 800)
    wait_shown(cluster, used=1100, charged=900, measured=1300, limit=1600, unmetered=0)
    waiting = cluster.submit("--exclusive")
    assert cluster.waits(waiting) == "Licenses"
    assert f"700 W by job {liar}" in cluster.run(f"strata why {waiting}")
    assert [(row["job"], row["charged"], row["measured"], row["ratio"], row["counted"])
            for row in draws(cluster)] == [(liar, 100, 700, 7, 700), (honest, 400, 200, 0.5, 400)]
    assert re.search(rf"{liar} +100 W +700 W +7.00 +700 W +root, <liar>",
                     cluster.run("strata show --jobs"))
    figures = "charged 900 W, measured 1.3 kW, limit 1.6 kW"
    text = cluster.run("strata show")
    assert figures in text and re.findall("Job.*", text) == [
        f"Job {liar} draws 700 W, and is charged 100 W."]
    assert figures in "".join(ElementTree.fromstring(cluster.run("strata show --svg")).itertext())
    metrics = cluster.run("strata show --prometheus")
    for name, value in (("charged", 900), ("measured", 1300), ("limit", 1600)):
        assert f'strata_layer_{name}{{resource="power",layer="hall"}} {value}\n' in metrics
    assert 'strata_unmetered_nodes{resource="power"} 0\n' in metrics
    wait_for(lambda: f"JobId={liar} draws more than it was charged" in cluster.log(), "the log")
    cluster.draw("n2", 200)
    cluster.nodes_of(waiting)
    assert cluster.log().count("draws more than") == 1


def test_jobs_on_one_node_share_the_difference_by_their_charges(make_cluster):
    cluster = make_cluster(**metered())
    jobs = [cluster.start_job(f"-w n1 -c{cpus}") for cpus in (1, 3)]
    cluster.draw("n1", 900)
    wait_shown(cluster, used=800)
    assert {row["job"]: row["counted"] for row in draws(cluster)} == dict(zip(jobs, (200, 600)))


def test_a_node_with_no_job_counts_what_it_draws_and_followers_follow(make_cluster):
    feed = ("- {resource: feed, mode: MODE_3, follows: power, "
            "layers: [{layer_name: A, nodes: ['n[1,3]'], count: 1000}]}\n")
    cluster = make_cluster(**metered(more=feed))
    start_on(cluster, "n2")
    cluster.draw("n[1-2]", 600)
    wait_shown(cluster, used=1000, charged=800)
    wait_shown(cluster, "feed/A", used=500, measured=700)
    waiting = cluster.submit("-w n3 --exclusive")
    assert cluster.waits(waiting)
    cluster.draw("n1", 100)
    cluster.nodes_of(waiting)


def test_a_job_that_is_charged_nothing_is_metered_too(make_cluster):
    plain = ("- {resource: power, mode: MODE_3, meter: true, "
             "layers: [{layer_name: hall, nodes: ['n[1-4]'], count: 1000}]}\n")
    cluster = make_cluster(**metered(files={"strata-resources.yaml": plain}, idle=0))
    job, = start_on(cluster, "n1")
    cluster.draw("n1", 5000)
    wait_shown(cluster, used=5000, charged=0, unmetered=3)
    assert [(row["job"], row["ratio"]) for row in draws(cluster)] == [(job, None)]
    cluster.cancel(job)
    cluster.draw("n1", 10)
    wait_shown(cluster, used=10)


def test_trust_frees_power_and_a_higher_reading_takes_it_back(make_cluster):
    cluster = make_cluster(**metered("{trust_after: '0:12'}"))
    start_on(cluster, "n1", "n2", "n3")
    cluster.draw("n1", 300)
    cluster.draw("n2", 120)
    cluster.draw("n3", 490)
    waiting = cluster.submit("--exclusive")
    wait_shown(cluster, measured=1010)
    assert shown(cluster)["used"] == 1200
    cluster.nodes_of(waiting)
    wait_for(lambda: [row["counted"] for row in sorted(draws(cluster), key=lambda row: row["job"])
                      ][:3] == [220, 100, 400], "the peak and margin, the minimum, and the price")
    cluster.cancel(waiting)
    cluster.draw("n1", 400)
    wait_shown(cluster, used=830)
    cluster.draw("n1", 150)
    wait_shown(cluster, measured=860, used=830)
    cluster.draw("n1", 700)
    wait_shown(cluster, used=1100)


@pytest.mark.parametrize("fault", ["zero", "missing", "wild", "hung", "dead"])
def test_no_reading_means_the_charge_or_the_last_claim(make_cluster, fault):
    cluster = make_cluster(**metered(TRUST.replace("}", ", shed: true}")))
    start_on(cluster, "n1", "n2")
    cluster.draw("n1", 200)
    cluster.draw("n2", 700)
    wait_shown(cluster, used=110 + 600)
    for node in ("n1", "n2"):
        {"zero": lambda: cluster.draw(node, 0), "wild": lambda: cluster.draw(node, 1001),
         "missing": cluster.path(node, POWER_FILE).unlink, "dead": lambda: cluster.kill_node(node),
         "hung": lambda: cluster.children[node].send_signal(signal.SIGSTOP)}[fault]()
    wait_shown(cluster, used=400 + 600, unmetered=2)
    stays(lambda: not shed(cluster), "no victim", 3 * PERIOD)
    assert "unmetered" in cluster.run("strata show")
    assert [row["measured"] for row in draws(cluster)] == [None, None]
    cluster.draw("n[1-2]", 200)
    for node in ("n1", "n2"):
        # Slurm polls a silent node again only after a ping, in minutes, or a registration.
        if fault == "hung":
            cluster.kill_node(node)
        if fault in ("hung", "dead"):
            cluster.start_node(node)
    wait_shown(cluster, used=110 + 600, unmetered=0)


def test_a_late_reading_sheds_nothing(make_cluster):
    """The controller has one reading that is over, and hears no other."""
    cluster = make_cluster(**metered(SHED, count=1000, settings={"AcctGatherNodeFreq": "5"}))
    start_on(cluster, "n1")
    cluster.draw("n1", 1000)
    wait_for(lambda: "CurrentWatts=1000" in cluster.run("scontrol show node n1"), "the reading")
    cluster.kill_node("n1")
    wait_shown(cluster, unmetered=1, used=900)
    stays(lambda: not shed(cluster), "no victim", 6)


def test_a_wrong_clock_changes_nothing(make_cluster, tmp_path):
    library = compile_library("wrong_clock", tmp_path / "clock.so")
    preload = f"LD_PRELOAD='{os.environ.get('STRATA_PRELOAD', '')} {library}'"
    cluster = make_cluster(**metered(TRUST, node_env={"n1": f"{preload} CLOCK_ERROR=-86400",
                                                      "n2": f"{preload} CLOCK_ERROR=86400"}))
    start_on(cluster, "n1", "n2")
    cluster.draw("n[1-2]", 300)
    wait_shown(cluster, used=440, unmetered=0)
    cluster.kill_node("n2")
    wait_shown(cluster, used=620, unmetered=1)


@pytest.mark.parametrize("how", ["restart", "reconfigure"])
def test_a_restart_ends_trust_and_a_reconfigure_does_not(make_cluster, how):
    cluster = make_cluster(**metered("{trust_after: '0:10'}"))
    start_on(cluster, "n1", "n[2-3]")
    cluster.draw("n[1,3]", 200)
    cluster.draw("n2", 600)
    wait_shown(cluster, used=110 + 500 + 110)
    cluster.draw("n2", 200)
    wait_shown(cluster, measured=700)
    getattr(cluster, how)()
    assert shown(cluster)["used"] <= (400 + 500 + 400 if how == "restart" else 110 + 500 + 110)
    assert how == "reconfigure" or shown(cluster)["used"] >= 3 * 400
    wait_shown(cluster, used=110 + 500 + 110)


def test_a_spike_that_was_forgiven_does_not_come_back(make_cluster):
    cluster = make_cluster(**metered())
    start_on(cluster, "n[1-3]")
    stays(lambda: shown(cluster)["used"] == 1200, "the price", 2 * PERIOD)
    cluster.draw("n2", 900)
    wait_shown(cluster, used=1600)
    cluster.draw("n2", 200)
    wait_shown(cluster, used=1200)
    assert cluster.reconfigure()
    assert shown(cluster)["used"] == 1200


def test_a_job_whose_slurmd_has_died_is_not_measured_as_idle(make_cluster):
    cluster = make_cluster(**metered())
    start_on(cluster, "n1", "n2")
    cluster.draw("n[1-2]", 500)
    wait_shown(cluster, measured=1200, unmetered=0)
    cluster.kill_node("n2")
    wait_shown(cluster, measured=1200, unmetered=1)


def test_a_suspended_job_earns_no_trust_and_a_shrunk_one_keeps_it(make_cluster):
    cluster = make_cluster(**metered("{trust_after: '0:10'}"))
    suspended, = start_on(cluster, "n1")
    cluster.run(f"scontrol suspend {suspended}")
    wide, = start_on(cluster, "n[2-3]")
    cluster.draw("n[2-3]", 300)
    wait_shown(cluster, used=400 + 2 * 220)
    cluster.run(f"scontrol update job={wide} nodelist=n2")
    cluster.draw("n3", 100)
    wait_shown(cluster, used=400 + 220, charged=1200)


def test_the_job_that_overdraws_is_shed_once_and_keeps_that_price(make_cluster):
    cluster = make_cluster(**metered(SHED))
    start_on(cluster, "n1", "n2", options="--exclusive --priority=10")
    liar, = start_on(cluster, "n3", options="--exclusive --priority=999 --resources=power:100")
    cluster.draw("n[1-2]", 500)
    cluster.draw("n3", 900)
    wait_for(lambda: shed(cluster), "the victim")
    cluster.draw("n3", 100)
    cluster.wait_state(liar, "PENDING")
    assert "power/hall drew more than it may" in cluster.comment(liar)
    cluster.restart()
    cluster.end_requeue_delay(liar)
    wait_for(lambda: "needs 800 W of power" in cluster.comment(liar), "the new price")
    cluster.cancel(liar - 1)
    cluster.draw("n2", 100)
    cluster.nodes_of(liar)
    cluster.draw("n3", 900)
    wait_shown(cluster, used=1200, charged=1600, measured=1600)
    stays(lambda: shed(cluster) == [liar], "one victim", 3 * PERIOD)


def test_one_reading_over_sheds_nothing_nor_do_any_without_shed(make_cluster):
    cluster = make_cluster(**metered(SHED, count=1000, settings={"AcctGatherNodeFreq": "6"}))
    job, = start_on(cluster, "n1")
    cluster.draw("n1", 1000)
    wait_for(lambda: "CurrentWatts=1000" in cluster.run("scontrol show node n1"), "the reading")
    cluster.draw("n1", 500)
    wait_shown(cluster, measured=1300)
    wait_shown(cluster, measured=800)
    cluster.files |= metered(count=1000)["files"]
    cluster.settings |= METER
    assert cluster.reconfigure()
    cluster.draw("n1", 1000)
    wait_shown(cluster, measured=1300)
    stays(lambda: cluster.job(job)["State"] == "RUNNING", "the job", 4 * PERIOD)
    assert "OVER" in cluster.run("strata show")


def test_a_shed_job_is_not_trusted_again(make_cluster):
    """It idles at first, each time. Trusted, it would be shed at each ramp."""
    cluster = make_cluster(**metered(TRUST.replace("}", ", shed: true}"), count=1000))
    ramping, = start_on(cluster, "n1", options="--exclusive --priority=10")
    other, = start_on(cluster, "n2", options="--exclusive --priority=999")
    cluster.draw("n[1-2]", 500)
    wait_for(lambda: shed(cluster) == [ramping], "the victim")
    cluster.draw("n[1-2]", 100)
    cluster.cancel(other)
    wait_for(lambda: "Restarts=1" in cluster.run(f"scontrol show job {ramping}"), "the requeue")
    cluster.wait_released()
    cluster.end_requeue_delay(ramping)
    cluster.nodes_of(ramping)
    stays(lambda: shown(cluster)["used"] >= 400, "its price", 4 + 3 * PERIOD)
    assert shown(cluster)["used"] == 400


def test_hidden_jobs_leave_the_charge_unknown(make_cluster):
    cluster = make_cluster(**metered(settings={"PrivateData": "jobs"}))
    start_on(cluster, "n1")
    wait_shown(cluster, measured=400)
    assert "charged ?, measured 400 W" in cluster.run("strata show", "nobody")
    assert json.loads(cluster.run("strata show --jobs --json", "nobody"))["jobs"] == []


@pytest.mark.parametrize("setting, value, message", [
    ("AcctGatherEnergyType", "", "meter needs AcctGatherEnergyType"),
    ("AcctGatherNodeFreq", "", "meter needs AcctGatherNodeFreq"),
    ("AcctGatherEnergyType", "acct_gather_energy/rapl", "needs a meter of the whole node")])
def test_each_missing_setting_is_reported(make_cluster, setting, value, message):
    with pytest.raises(Refused, match=message):
        make_cluster(**metered(TRUST, slurmd=False, settings={setting: value}))
    result = make_cluster.made[0].attempt("strata check")
    assert result.returncode == 1 and re.search(rf"yaml:6: error: .*{message}", result.stdout)


def test_a_grid_event_is_kept_from_its_start_to_its_end(make_cluster):
    """The shape of Emerald AI's event in Phoenix: 94 kW, a cut to 65 kW, and back."""
    nodes = "n[01-10]"
    resources = (f"- {{resource: power, mode: MODE_3, unit: W, meter: {SHED}, rates: "
                 f"[{{nodes: ['{nodes}'], idle: 2kW, per_node: 7.5kW}}], layers: "
                 f"[{{layer_name: hall, nodes: ['{nodes}'], count: 95kW}}]}}\n")
    meter = f"@FOLDER@/hardware/$SLURMD_NODENAME/{POWER_FILE}"
    script = f"#!/bin/sh\necho %d W >{meter}.new && mv {meter}.new {meter}\n"
    files = {"strata-resources.yaml": resources, "work": script % 9400, "rest": script % 2000}
    cluster = make_cluster(**metered(
        nodes=nodes, idle=2000, settings={"Epilog": "@FOLDER@/rest"}, files=files))

    def draw():
        return sum(cluster.get(node, POWER_FILE) for node in expand(nodes))

    cluster.submit("--array=1-30 --exclusive", f"{cluster.folder}/work; exec sleep 900")
    wait_shown(cluster, measured=94000)
    event = json.loads(cluster.run(
        "strata limit power/hall 65kW --from now+22 --for 0:20 --shed --json"))["limit"]
    samples = []
    for _ in range(500):
        before, watts = time.time(), draw()
        if time.time() >= event["end"]:
            break
        samples += [watts] * (before >= event["start"])
        time.sleep(0.1)
    assert len(samples) > 20 and set(samples) == {20000 + 6 * 7400}
    wait_for(lambda: draw() == 94000, "the queue to refill")
    assert len(shed(cluster)) == 4

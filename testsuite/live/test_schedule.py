# SPDX-License-Identifier: GPL-2.0-or-later
"""Limits that repeat, have a name or are a percentage."""
import time

import pytest

from cluster import LAST_RELEASE, PREFIX, Rejected, released_prefix, stays, wait_for
from hardware import shed, shown, wait_shown
from test_limit import POWER, hall, limit

DAY = 86400


def clock(ahead):
    return time.strftime("%H:%M", time.localtime(time.time() + ahead))


def listed(cluster, key="name"):
    return sorted(str(row[key]) for row in limit(cluster, "--list")["limits"])


def test_a_three_day_job_sees_a_daily_window_through_a_restart_and_a_takeover(make_cluster):
    cluster = hall(make_cluster, backup=True)
    first = time.strftime("%FT%H:%M", time.localtime(time.time() + 2 * DAY))
    cluster.run(f"strata limit power/hall 60% --from {first} --for 1h --repeat daily")
    long = cluster.submit("-N5 -t3-0")

    def only_short_jobs_start():
        assert cluster.waits(long) == "Licenses"
        cluster.cancel(cluster.start_job("-N8 -t1-0"))

    only_short_jobs_start()
    assert "A limit holds power/hall to 600 W" in cluster.run(f"strata why {long}")
    cluster.restart()
    cluster.wait_for_nodes()
    only_short_jobs_start()
    cluster.start_backup()
    cluster.run("scontrol takeover")
    wait_for(lambda: "Running as primary" in cluster.log("backup"), "the takeover")
    only_short_jobs_start()
    cluster.start_job("-N4 -t300-0")


def test_a_window_that_has_begun_holds_at_once_and_a_percentage_follows_the_count(make_cluster):
    cluster = hall(make_cluster, slurmd=False)
    report = limit(cluster, f"power/hall 75% --from {clock(-3600)} --until {clock(3600)} "
                            "--repeat daily --name peak")["limit"]
    assert report["in_force"] and 3500 < report["end"] - time.time() <= 3600
    assert shown(cluster)["limit"] == 750
    assert "and then daily, named peak" in cluster.run("strata limit --list")
    cluster.files["strata-resources.yaml"] = POWER.replace("1 kW", "800")
    assert cluster.reconfigure()
    wait_shown(cluster, limit=600, capacity=400)


def test_each_window_sheds_once_even_if_the_controller_was_down_at_its_start(make_cluster):
    cluster = hall(make_cluster)
    jobs = [cluster.start_job("-N4") for _ in range(2)]
    today = int(time.time()) + 25
    cluster.run("scontrol create reservation=strata-limit-1 users=root start=now duration=infinite "
                "flags=any_nodes licenses=power:1 comment='strata/1 limit layer=power/hall "
                f"count=600 shed=no repeat=daily first={today - DAY} for=3600 "
                f"shed_for={today - DAY}'")
    cluster.stop_controller()
    assert not shed(cluster)
    wait_for(lambda: time.time() > today, "the window")
    cluster.start_controller()
    wait_for(lambda: f"shed_for={today}" in cluster.run("scontrol show reservation"), "the note")
    assert shed(cluster) == jobs[1:] and "has shed" in cluster.run("strata limit --list")
    cluster.run("strata limit power/hall 300")
    cluster.restart()
    stays(lambda: shed(cluster) == jobs[1:], "the first job", 3)


def test_a_limit_replaces_one_of_its_name_or_its_like_with_no_gap(make_cluster):
    cluster = hall(make_cluster, slurmd=False)
    cluster.run("strata limit power/hall 500 --name grid")
    job = cluster.submit("-N8")
    for amount in 10 * (600, 700):
        cluster.run(f"strata limit power/hall {amount} --name grid")
    assert listed(cluster, "count") == ["700"] and shown(cluster)["limit"] == 700
    assert cluster.job(job)["State"] == "PENDING"
    for terms in 2 * ("", f"--from {clock(7200)} --for 1h",
                      "--from 16:00 --for 1h --repeat weekend"):
        cluster.run(f"strata limit power/hall 900 {terms}")
    assert len(listed(cluster)) == 4


def test_clearing_a_layer_leaves_what_repeats_or_has_a_name(make_cluster):
    cluster = hall(make_cluster, slurmd=False)
    for terms in ("500", "600 --from now+1hour --name works",
                  "700 --name peak --from 16:00 --for 1",
                  f"800 --from {clock(7200)} --for 1h --repeat daily"):
        cluster.run(f"strata limit power/hall {terms}")
    assert "stay, and it has 3" in cluster.run("strata limit --clear power/hall")
    assert listed(cluster, "count") == ["600", "700", "800"]
    cluster.run("strata limit --clear peak")
    cluster.run("strata limit --clear strata-limit-4")
    assert listed(cluster) == ["works"]
    cluster.run("strata limit --clear power/hall --all")
    assert not listed(cluster)


def test_faults_name_their_cause(make_cluster):
    cluster = hall(make_cluster, slurmd=False)
    for arguments, cause in {
            "power/hall 75.5%": "whole number", "power/hall 10%": "with no job at all",
            "power/hall 500 --repeat daily": "give it with --for",
            "power/hall 500 --repeat daily --for 2d": "at most a day",
            "power/hall 500 --repeat hourly --for 1": "daily, weekday, weekend or weekly",
            "power/hall 500 --name 'a shed=due'": "letters, digits",
            "--clear peek": 'no limit named "peek"'}.items():
        with pytest.raises(Rejected, match=cause):
            cluster.run(f"strata limit {arguments}")
    assert not listed(cluster)


@pytest.mark.released
def test_limits_open_after_an_upgrade_and_a_schedule_sheds_nothing_after_a_roll_back(make_cluster):
    cluster = hall(make_cluster, prefix=released_prefix(LAST_RELEASE))
    job = cluster.start_job("-N8")
    cluster.run("strata limit power/r1 300 --from now+1day --for 2h --shed")
    cluster.prefix = PREFIX
    cluster.restart()
    cluster.use_command(PREFIX)
    (stored,) = limit(cluster, "--list")["limits"]
    assert (stored["count"], stored["end"] - stored["start"], stored["shed"]) == (300, 7200, True)
    cluster.run("strata limit power/hall 500 --from now+45 --for 1 --repeat daily --shed")
    cluster.prefix = released_prefix(LAST_RELEASE)
    cluster.restart()
    cluster.wait_for_nodes()
    wait_for(lambda: cluster.layers()["power/hall"][0] == 300, "the limit")
    assert cluster.job(job)["State"] == "RUNNING"

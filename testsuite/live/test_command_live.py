# SPDX-License-Identifier: GPL-2.0-or-later
"""The strata command beside a controller."""
import json

from cluster import expand, wait_for
from sites import POWER, site


def ask(cluster, words, user=None):
    return json.loads(cluster.attempt(f"strata {words} --json", user).stdout)


def crowd(make_cluster, **options):
    """Two jobs hold 400 of the hall's 500, and a third needs 300."""
    cluster = make_cluster(**site(**options))
    cluster.start_job("-t10 -w node01 --resources=power:100,seat:1")
    cluster.start_job("-t20 -w node[05-07] -J '<b>\033[2J' --resources=power:100")
    job = cluster.submit("-N3 --resources=power:100")
    wait_for(lambda: "waiting" in cluster.comment(job), "the reason")
    return cluster, job


def test_show_has_use_holders_and_metrics(make_cluster):
    cluster, _ = crowd(make_cluster)
    cluster.run("scontrol create reservation=grid start=now duration=9 users=root "
                "flags=license_only licenses=power/r1:50")
    report = ask(cluster, "show")
    hall = report["resources"][0]["layers"][0]
    assert (hall["name"], hall["used"], hall["capacity"], hall["reserved"]) == (
        "hall", 400, 500, 50)
    assert [(job["job"], job["amount"], job["name"]) for job in hall["holders"]] == [
        (2, 300, "<b>?[2J"), (1, 100, "wrap")]
    assert [unit["used"] for unit in report["topologies"][0]["units"]] == [4, 1, 3]
    assert "400 of 500  reserved 50  job 2: 300, job 1: 100" in cluster.run("strata show")
    metrics = cluster.run("strata show --prometheus")
    assert 'strata_layer_used{resource="seat",layer="east"} 1\n' in metrics


def test_why_names_limit_holders_and_time(make_cluster):
    cluster, job = crowd(make_cluster)
    limit = ask(cluster, f"why {job}")["limit"]
    assert (limit["layer"], limit["need"], limit["room"]) == ("hall", 300, 100)
    assert [holder["job"] for holder in limit["holders"]] == [1, 2]
    assert limit["frees"] == int(cluster.job(2)["EndTime"])
    text = cluster.run(f"strata why {job}")
    assert "It is 200 short" in text and "\033" not in text
    assert "power/r2 pays 300" in cluster.run("strata why 2")
    assert cluster.attempt("strata why 99").returncode == 1


def test_place_agrees_with_the_controller(make_cluster):
    cluster, job = crowd(make_cluster)
    cluster.cancel(job)
    assert ask(cluster, "place -N2 --resources=power:100")["limit"]["layer"] == "hall"
    nodes = expand(ask(cluster, "place -N2 --resources=power:50")["nodes"])
    assert cluster.nodes_of(cluster.submit("--exclusive -N2 --resources=power:50")) == nodes


def test_private_data_stays_private(make_cluster):
    cluster, job = crowd(make_cluster, settings={"PrivateData": "jobs,nodes,reservations"})
    cluster.run(f"install -m755 {cluster.run('which strata').strip()} {cluster.folder}/strata")
    cluster.env["PATH"] = f"{cluster.folder}:{cluster.env['PATH']}"
    report = ask(cluster, "show", "nobody")
    hall = report["resources"][0]["layers"][0]
    assert (hall["used"], hall["holders"]) == (400, [])
    assert report["topologies"][0]["units"][0]["used"] is None
    assert "no job" in cluster.attempt(f"strata why {job}", "nobody").stderr


def test_lowered_cap_shows_as_over_and_stale_files_are_noticed(make_cluster):
    cluster, _ = crowd(make_cluster)
    cluster.files["resources.yaml"] = POWER.replace("500", "350")
    assert cluster.reconfigure()
    assert "400 of 350  OVER" in cluster.run("strata show")
    (cluster.folder / "resources.yaml").write_text(POWER.replace("hall", "room"))
    assert "scontrol reconfigure" in cluster.attempt("strata show").stderr

# SPDX-License-Identifier: GPL-2.0-or-later
"""The strata command beside a controller."""
import json
import os
import random
import subprocess

import pytest

from cluster import MODE_3_FILE, expand, wait_for
from sites import FULL, POWER, hall, pods, racks, site, sixteen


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
    cluster.expected_start(job)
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
    (cluster.folder / MODE_3_FILE).write_text(POWER.replace("hall", "room"))
    assert "scontrol reconfigure" in cluster.attempt("strata show").stderr


def samples(cluster):
    text = cluster.run("strata show --prometheus")
    lint = subprocess.run([os.environ["STRATA_PROMTOOL"], "check", "metrics"], input=text,
                          text=True, capture_output=True, timeout=60)
    assert lint.returncode == 0, lint.stderr
    pairs = (line.rsplit(" ", 1) for line in text.splitlines() if line[0] != "#")
    return {name.replace('{resource="power",layer="hall"}', ""): float(value)
            for name, value in pairs}


def reserve(cluster, amount, start="now", flags=""):
    cluster.run(f"scontrol create reservation=grid start={start} duration=120 users=root "
                f"flags=license_only{flags} licenses=power/hall:{amount}")


def test_why_takes_every_id_that_squeue_prints(make_cluster):
    cluster = make_cluster(**hall(2000))
    array = cluster.submit(f"{FULL} --array=1-9:2%4")
    wait_for(lambda: cluster.used().get("power/hall") == 2000, "two tasks")
    cluster.run("sbatch --hold -o /dev/null --wrap=true -N1 : -N1")
    rows = [line.split() for line in cluster.run("squeue -h -o '%i %A'").splitlines()]
    assert {mark for name, _ in rows for mark in "[+_" if mark in name} == set("[+_")
    for name, number in rows:
        assert ask(cluster, f"why {name}")["job"] == int(number), name
    assert ask(cluster, f"why {array}_7")["limit"]["layer"] == "hall"
    for name in (f"{array}_2", f"{array}_99", f"{array}+1", "77_1"):
        assert f"no job {name} " in cluster.attempt(f"strata why {name}").stderr


def test_hidden_partitions_hide_neither_jobs_nor_busy_nodes(make_cluster):
    cluster = make_cluster(**site(slurmd=False, lines=[
        "PartitionName=all Nodes=node[01-04] Default=YES",
        "PartitionName=back Nodes=node[05-08] Hidden=YES"]))
    job = cluster.submit("-p back -N2 --resources=power:100", user="nobody")
    cluster.nodes_of(job)
    assert ask(cluster, f"why {job}", "nobody")["charges"][0]["amount"] == 200
    assert ask(cluster, "show", "nobody")["topologies"][0]["units"][0]["used"] == 2


@pytest.mark.parametrize("options", ["", "--hold", "--begin=now+1hour"])
@pytest.mark.parametrize("how", ["file", "limit"])
def test_why_names_a_cap_that_was_lowered(make_cluster, how, options):
    cluster = make_cluster(**hall())
    cluster.start_job("-N8 --exclusive")
    cluster.submit("-N8 --exclusive")
    job = cluster.submit(f"-N3 {FULL} {options}")
    assert ask(cluster, f"why {job}")["message"] is None
    if how == "file":
        cluster.files |= hall(2000)["files"]
        assert cluster.reconfigure()
    else:
        cluster.run("strata limit power/hall 2000")
    limit = ask(cluster, f"why {job}")["limit"]
    assert (limit["layer"], limit["need"], limit["room"]) == ("hall", 3000, 2000)
    assert ("A limit holds power/hall to 2000" in cluster.run(f"strata why {job}")) == (
        how == "limit")


def test_why_names_the_reservation_or_plan_ahead(make_cluster):
    cluster = make_cluster(**hall())
    cluster.start_job(f"-N2 -t10 {FULL}")
    reserve(cluster, 3000, "now+30minutes")
    job = cluster.submit(f"-N2 {FULL}")
    assert cluster.waits(job)
    assert "Reservation grid sets aside 3000 of power/hall" in cluster.run(f"strata why {job}")
    assert [w["reservation"] for w in ask(cluster, f"why {job}")["limit"]["windows"]] == ["grid"]
    cluster.cancel(job)
    cluster.run("scontrol delete reservation=grid")
    large = cluster.submit(f"-N4 {FULL}")
    cluster.expected_start(large)
    small = cluster.submit(f"-N1 {FULL}")
    assert cluster.waits(small)
    wait_for(lambda: ask(cluster, f"why {small}").get("planned_for") == large, "the plan")
    assert f"Job {large}, ahead of it" in cluster.run(f"strata why {small}")


def test_a_reservation_counts_once_and_can_make_a_layer_over(make_cluster):
    cluster = make_cluster(**hall())
    outside = cluster.start_job(f"-N3 {FULL}")
    reserve(cluster, 2000, flags=",ignore_jobs")
    assert "3000 of 4000  OVER" in cluster.run("strata show")
    assert "3000 of 4000 OVER" in cluster.run("strata show --svg")
    assert samples(cluster)["strata_layer_over"] == 1000
    cluster.cancel(outside)
    cluster.start_job(f"-N2 --reservation=grid {FULL}")
    cluster.start_job(f"-N1 {FULL}")
    cluster.wait_used({"power/hall": 3000})
    assert "OVER" not in cluster.run("strata show") and samples(cluster)["strata_layer_over"] == 0
    assert [ask(cluster, f"place -N{n} --resources=power:1000")["fits"] for n in (1, 2)] == [
        True, False]


def test_waiting_demand_overruns_and_windows_have_metrics(make_cluster):
    cluster = make_cluster(**hall(), settings={"OverTimeLimit": "60"})
    late = cluster.start_job(f"-N3 {FULL}")
    held = [cluster.submit(f"-N{n} {FULL}") for n in (2, 3, 4)]
    wait_for(lambda: all("waiting" in cluster.comment(job) for job in held), "the reasons")
    cluster.run(f"scontrol hold {held[2]}")
    assert "strata_layer_next_window_amount" not in samples(cluster)
    assert samples(cluster)["strata_layer_overrun"] == 0
    reserve(cluster, 500, "now+5hours")
    cluster.run("strata limit power/hall 2500 --from now+2hours --for 1h")
    cluster.run(f"scontrol update job={late} EndTime=now+1")
    wait_for(lambda: samples(cluster)["strata_layer_overrun"] == 3000, "the overrun")
    found, windows = samples(cluster), ask(cluster, "show")["windows"]
    assert (found["strata_layer_waiting_jobs"], found["strata_layer_waiting_demand"]) == (2, 5000)
    assert [(w["amount"], w["limit"]) for w in windows] == [(1500, 2500), (500, None)]
    assert (found["strata_layer_next_window_amount"],
            found["strata_layer_next_window_timestamp_seconds"]) == (1500, windows[0]["start"])
    assert "Coming\n  A limit holds power/hall to 2500 from" in cluster.run("strata show")


def test_blocks_show_what_they_could_start(make_cluster):
    cluster = make_cluster(**sixteen(racks("4, 8", key="").replace("racks", 'racks\\"x')))
    cluster.run("scontrol update node=n00 state=drain reason=fan")
    for nodes in ("n[04-05]", "n[08-10]"):
        cluster.start_job(f"--exclusive -w {nodes}")
    topology = ask(cluster, "show")["topologies"][0]
    assert [(u["used"], u["down"]) for u in topology["units"][:3]] == [(3, 1), (1, 1), (2, 0)]
    assert [tuple(level.values()) for level in topology["levels"]] == [
        (4, 1, 4), (8, 0, 5), (16, None, 10)]
    assert "3 of 8, 1 down" in cluster.run("strata show")
    assert samples(cluster)[r'strata_free_blocks{topology="racks\\\"x",size="4"}'] == 1
    assert cluster.waits(too_large := cluster.submit("--exclusive -N11"))
    cluster.cancel(too_large)
    cluster.start_job("--exclusive -N10")


@pytest.mark.parametrize("topology, parameter", [
    (pods(), ""), (pods(), "Dragonfly"), (pods(), "TopoOptional"), (racks("4, 8", key=""), ""),
    (racks() + pods(), "")], ids=["tree", "dragonfly", "optional", "blocks", "fabric"])
def test_place_equals_the_controller_on_random_states(make_cluster, pytestconfig, topology,
                                                      parameter):
    rng = random.Random(pytestconfig.getoption("seed"))
    resources = ("- resource: power\n  mode: MODE_3\n  layers:\n"
                 '    - {layer_name: "r[0-3]", nodes: ["n[00-15]"], count: 500}\n'
                 '    - {layer_name: hall, nodes: ["n[00-15]"], count: 1600}\n')
    cluster = make_cluster(**sixteen(topology, files={"strata-resources.yaml": resources},
                                     settings={"TopologyParam": parameter}))
    reserve(cluster, 300)
    running = {cluster.start_job("--exclusive --reservation=grid --resources=power:200"): 200}
    verdicts = set()
    for _ in range(pytestconfig.getoption("rounds") or 25):
        if len(running) > 2 and rng.random() < 0.5:
            cluster.cancel(ended := rng.choice(list(running)))
            cluster.wait_released()
            del running[ended]
        wait_for(lambda: cluster.used()["power/hall"] == sum(running.values()), "the rows")
        # Slurm would requeue a job whose node is drained while it boots.
        if rng.random() < 0.2 and (idle := cluster.run("sinfo -h -t idle -o %N").split()):
            cluster.attempt(f"scontrol update node={rng.choice(expand(idle[0]))} reason=fan "
                            f"state={rng.choice(['drain', 'undrain'])}")
        options = (f"-N{rng.choice([1, 2, 3, 5, 6, '2-5'])} "
                   f"--resources=power:{rng.choice([20, 100, 160])}")
        answer = ask(cluster, f"place {options}")
        job = cluster.submit(f"--exclusive {options}")
        verdicts.add(answer["fits"])
        if answer["fits"]:
            nodes = cluster.nodes_of(job)
            assert len(nodes) == answer["node_count"], options
            assert nodes == expand(answer["nodes"]) or not answer["exact"], options
            assert answer["exact"] == (parameter != "TopoOptional")
            running[job] = len(nodes) * int(options.split(":")[1])
        else:
            assert cluster.waits(job), options
            cluster.cancel(job)
    assert verdicts == {True, False}


def test_fullest_layers_come_first(make_cluster):
    cluster, _ = crowd(make_cluster)
    layers = ask(cluster, "show --resource power --fullest 2")["resources"][0]["layers"]
    assert [layer["name"] for layer in layers] == ["r2", "hall"]

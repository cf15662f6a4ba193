# SPDX-License-Identifier: GPL-2.0-or-later
"""What a job pays under rates, and where that lets it run."""
import json
import re
import signal

import pytest

from cluster import Refused, Rejected, wait_for
from sites import BY_BACKFILL, FEEDS, RATES, rated


def total(cluster, job, resource="power"):
    cluster.nodes_of(job)
    return int(re.search(rf"\b{resource}:\d+ total=(\d+)", cluster.comment(job))[1])


def price(cluster, options):
    job = cluster.submit(options)
    paid = total(cluster, job)
    cluster.cancel(job)
    cluster.wait_used({})
    return paid


def with_key(line, resources=RATES):
    return resources.replace("  unit: W\n", f"  unit: W\n  {line}\n")


def leave(cluster, layer, room):
    """Reserves all of a layer but so much."""
    capacity = cluster.layers()[layer][0]
    cluster.run("scontrol create reservation=rest start=now duration=600 users=daemon "
                f"flags=license_only licenses={layer}:{capacity - room}")


@pytest.mark.usefixtures("both_searches")
def test_a_job_pays_for_what_it_is_given(make_cluster):
    cluster = make_cluster(**rated(slurmd=True))
    for options, expected in {
        "-w cpu1 -c3": 40 + 3 * 4,
        "-w cpu1 --exclusive": 40 + 8 * 4,
        "-w gpu1 -n1": 5,  # A core has two threads.
        "-w gpu1 -c3": 10,
        "-w gpu1 -c3 --hint=nomultithread": 15,
        "--gres=gpu:1": 505,
        "--gres=gpu:h100:3 -c4": 1510,
        "-N2 --gpus-per-node=2": 2 * 1005,
        "--gpus=2 --cpus-per-gpu=4": 1020,
        "-N2 --gpus=5": 2500 + 2 * 5,
        "-n3 --gpus-per-task=1 -c2": 1515,
        "-w gpu1 --exclusive": 2040,
        "--gres=gpu:1 --exclusive": 2040,
        "-w cpu1,gpu1 --exclusive": 72 + 2040,
        "-w cpu[1-2] -n10": 2 * 40 + 10 * 4,
    }.items():
        assert price(cluster, options) == expected, options
    assert "Strata: stopped" not in cluster.log()


def test_jobs_that_share_a_node_pay_for_their_parts(make_cluster):
    cluster = make_cluster(**rated())
    for _ in range(4):
        cluster.start_job("-w gpu1 --gres=gpu:1")
    cluster.wait_used({"power/rack1": 2020, "power/hall": 2020})


def test_a_sum_of_decimals_rounds_up_once(make_cluster):
    cluster = make_cluster(**rated(RATES.replace("per_node: 40, per_cpu: 4",
                                                 "per_node: 0.1, per_cpu: 0.3")))
    assert [price(cluster, f"-w cpu1 -c{cpus}") for cpus in (3, 4)] == [1, 2]


def test_types_mig_and_shards_have_their_rates(make_cluster):
    gres = "gpu:h100:1,gpu:a100:1,gpu:1g.10gb:2"
    options = rated(RATES.replace("500}", '500, "gpu:1g.10gb": 70, shard: 60}'),
                    slurmd=True, settings={"GresTypes": "gpu,shard"}, files={"gres.conf": (
                        "NodeName=gpu1 Name=gpu Type=a100 File=@FOLDER@/dev0\n"
                        "NodeName=gpu1 Name=gpu Type=h100 File=@FOLDER@/dev1\n"
                        "NodeName=gpu1 Name=gpu Type=1g.10gb File=@FOLDER@/dev[2-3]\n"
                        "NodeName=gpu[2-4] Name=gpu Type=h100 File=@FOLDER@/dev[0-3]\n"
                        "NodeName=gpu[2-4] Name=shard Count=32\n")})
    options["node_options"] |= {"gpu1": f"CPUs=4 Gres={gres}",
                                "gpu[2-4]": "CPUs=4 Gres=gpu:h100:4,shard:32"}
    cluster = make_cluster(**options)
    for options, expected in {
        "--gres=gpu:a100:1": 303, "-w gpu1 --gres=gpu:h100:1": 503, "--gres=gpu:1g.10gb:2": 143,
        "-w gpu1 --gres=gpu:4": 943, "-w gpu1 --exclusive": 950, "--gres=shard:3": 183,
        "-w gpu2 --exclusive": 2010,
    }.items():
        assert price(cluster, options) == expected, options
    cluster.start_job("-w gpu1 --gres=gpu:h100:1")
    any_type = cluster.start_job("-w gpu1 --gres=gpu:1")
    given = re.search(r"GRES=\S*gpu:([^:]+):1", cluster.run(f"scontrol -d show job {any_type}"))[1]
    assert total(cluster, any_type) == {"a100": 303, "1g.10gb": 73}[given]


def test_a_node_with_no_rates_is_charged_the_default(make_cluster):
    cluster = make_cluster(**rated(with_key("default: 90").replace('["cpu[1-4]"], idle',
                                                                   '["cpu[1-3]"], idle')))
    assert price(cluster, "-w cpu[3-4]") == 44 + 90
    assert price(cluster, "-w cpu4 --resources=power:50%") == 45


def test_idle_counts_in_every_layer_that_has_the_node(make_cluster):
    cluster = make_cluster(**rated(RATES + FEEDS))
    assert {name: capacity for name, (capacity, _) in cluster.layers().items()} == {
        "power/rack1": 5000, "power/rack2": 5000, "power/hall": 12000,
        "feed/A": 3000, "feed/B": 3000}
    cluster.start_job("-w cpu1 --resources=power:5000")
    assert cluster.waits(cluster.submit("-w cpu2")) == "Licenses"


def test_counts_shares_and_units_in_a_request(make_cluster):
    cluster = make_cluster(**rated())
    for request, expected, stored in [
            ("power", 1005, "power%:100"), ("power:70%", 704, "power%:70"),
            ("power:300", 300, "power:300"), ("power:1.5kW", 1500, "power:1500"),
            ("'power:0.002 MW'", 2000, "power:2000")]:
        job = cluster.submit(f"--gres=gpu:2 --resources={request}")
        assert (total(cluster, job), cluster.job(job)["Licenses"]) == (expected, stored)
        cluster.cancel(job)


def test_a_bad_request_is_rejected_with_its_cause(make_cluster):
    plain = "- {resource: seat, mode: MODE_2, layers: [{nodes: cpu1, count: 1}]}\n"
    cluster = make_cluster(**rated(RATES + FEEDS + plain))
    for options, cause in {
        "--resources=power:101%": "power:101% is not a share",
        "--resources=power:7.5%": "power:7.5% is not a share",
        "--resources=power:50%,power:10": "power is asked for twice",
        "--resources=seat:50%": "seat has no rates to take a share of",
        "--resources=power:5kA": "has a unit that does not match; power is counted in W",
        "--resources=power:5mW": "has a unit that does not match",
        "--resources=feed:5": "feed follows power, and cannot be asked for",
        "-N4 --gres=gpu:4": "needs 4.006 kW of feed in layer",
    }.items():
        with pytest.raises(Rejected, match=re.escape(cause)):
            cluster.submit(options)


def test_a_minimum_share_rejects_a_share_and_raises_a_count(make_cluster):
    cluster = make_cluster(**rated(with_key("minimum: 60%")))
    for share in (0, 59):
        with pytest.raises(Rejected, match=f"power:{share}% is below the minimum of 60%"):
            cluster.submit(f"--resources=power:{share}%")
    for request, expected in {"60%": 603, "0": 603, "100": 603, "700": 700}.items():
        assert price(cluster, f"--gres=gpu:2 --resources=power:{request}") == expected
    leave(cluster, "power/hall", 602)
    assert cluster.waits(cluster.submit("--gres=gpu:2 --resources=power:1")) == "Licenses"


def test_a_minimum_count_stops_a_small_share_and_raises_no_rate(make_cluster):
    cluster = make_cluster(**rated(with_key("minimum: 300")))
    assert price(cluster, "--gres=gpu:2 --resources=power:1%") == 300
    assert price(cluster, "-w cpu1") == 44


@pytest.mark.usefixtures("both_searches")
@pytest.mark.parametrize("settings", [{}, BY_BACKFILL], ids=["main", "backfill"])
def test_a_job_goes_where_its_price_fits(make_cluster, settings):
    options = rated(settings=settings)
    options["node_options"]["cpu[1-4]"] += " Weight=9"
    cluster = make_cluster(**options)
    cluster.start_job("-w cpu1 --resources=power:4000")
    assert cluster.nodes_of(cluster.submit("--gres=gpu:2 -x gpu4")) == ["gpu3"]
    cluster.start_job("-w cpu3 --resources=power:3900")
    assert cluster.nodes_of(cluster.submit("--exclusive -x cpu2")) == ["cpu4"]


def test_a_wait_is_planned_at_its_price(make_cluster):
    cluster = make_cluster(**rated(RATES.replace("16.4 kW", "7.4 kW")))
    holder = cluster.start_job("-t30 -w gpu1 --gres=gpu:4")
    large = cluster.submit("-w gpu[3-4] --gpus=5")
    assert cluster.waits(large) == "Licenses"
    assert cluster.expected_start(large) - cluster.end_of(holder) in range(61)
    assert cluster.waits(cluster.submit("-w gpu2 --gres=gpu:1")) == "Licenses"
    cluster.start_job("-t10 -w gpu2 --gres=gpu:1")
    cluster.start_job("-w cpu1")


@pytest.mark.usefixtures("both_searches")
def test_feeds_follow_power_across_the_racks(make_cluster):
    cluster = make_cluster(**rated(FEEDS + RATES))
    cluster.start_job("-w gpu1 --gres=gpu:4")
    cluster.start_job("-w cpu1")
    assert cluster.nodes_of(cluster.submit("--gres=gpu:3 -x gpu2")) == ["gpu4"]
    cluster.start_job("-w gpu3 --resources=power:100")
    used = {"power/rack1": 2049, "power/rack2": 1605, "power/hall": 3654,
            "feed/A": 2105, "feed/B": 1505}
    cluster.wait_used(used)
    waiting = cluster.submit("-w gpu3 --gres=gpu:2")
    assert cluster.waits(waiting) == "Licenses"
    assert "needs 1.005 kW of feed in layer A, which has room for 895 W" in cluster.comment(waiting)
    cluster.restart()
    cluster.wait_used(used)


def test_a_running_job_keeps_its_price(make_cluster):
    cluster = make_cluster(**rated(RATES + FEEDS, slurmd=True, backup=True))
    mixed = cluster.start_job("-w cpu1,gpu1 --exclusive --resources=power:50%")
    cluster.start_job("-w cpu[3-4] -n10")
    cluster.start_job("-w gpu4 --resources=power:10")
    waiting = cluster.submit("--hold -w gpu3 --gres=gpu:1 --resources=power:50%")
    used = {"power/rack1": 1056, "power/rack2": 130, "power/hall": 1186,
            "feed/A": 1020, "feed/B": 10}
    cluster.wait_used(used)
    comment = cluster.comment(mixed)
    assert ("power:1020 total=1056 layers=hall:1056,rack1:1056 "
            "{price/1 share=50 per_cpu=16x2.5 gres/gpu:h100=4x500 on=36:cpu1}") in comment
    dearer = RATES.replace("per_cpu: 4", "per_cpu: 9").replace("500}", "700}")
    cluster.files["strata-resources.yaml"] = with_key("minimum: 50%", dearer) + FEEDS
    assert cluster.reconfigure()
    cluster.wait_used(used)
    cluster.wait_until_saved()
    cluster.restart(signal.SIGKILL)
    cluster.wait_used(used)
    cluster.start_backup()
    cluster.run("scontrol takeover")
    wait_for(lambda: "3 jobs charged" in cluster.log("backup"), "the takeover")
    cluster.wait_used(used)
    assert cluster.comment(mixed) == comment
    cluster.run(f"scontrol release {waiting}")
    assert total(cluster, waiting) == 353


def test_rates_come_and_go_under_running_jobs(make_cluster):
    without = re.sub(r"  rates:\n.*\n.*\n", "  default: 77\n", RATES)
    cluster = make_cluster(**rated(without, slurmd=True))
    cluster.start_job("-w gpu1 --gres=gpu:1")
    cluster.files["strata-resources.yaml"] = RATES
    assert cluster.reconfigure()
    cluster.start_job("-w gpu3 --gres=gpu:1 --resources=power:80%")
    waiting = cluster.submit("--begin=now+1hour --resources=power:80%")
    cluster.files["strata-resources.yaml"] = without
    assert cluster.reconfigure()
    cluster.wait_used({"power/rack1": 77, "power/rack2": 404, "power/hall": 481})
    assert "power has no rates to take a share of" in cluster.job(waiting)["Reason"]


def test_a_user_cannot_forge_a_price(make_cluster):
    cluster = make_cluster(**rated(with_key("minimum: 60%")))
    forged = "'strata/1 charged power:1 total=1 layers=hall:1 {price/1 on=1:gpu1}'"
    job = cluster.submit(f"-w gpu1 --gres=gpu:2 --comment={forged} -J {forged} -D /",
                         user="nobody")
    assert total(cluster, job) == 1005
    for update in (f"comment={forged}", f"admincomment={forged}", f"systemcomment={forged}",
                   "licenses=power:60%", "licenses=power%:60"):
        cluster.attempt(f"scontrol update job={job} {update}", user="nobody")
    with pytest.raises(Rejected, match="below the minimum"):
        cluster.submit("--licenses=power%:1 -D /", user="nobody")
    cluster.restart()
    cluster.wait_used({"power/rack1": 1005, "power/hall": 1005})


def test_shrinking_returns_the_price_of_the_nodes_that_go(make_cluster):
    cluster = make_cluster(**rated(slurmd=True))
    job = cluster.start_job("-w cpu1,gpu[2-3] --exclusive")
    cluster.run(f"scontrol update job={job} nodelist=cpu1,gpu3")
    cluster.wait_used({"power/rack1": 72, "power/rack2": 2040, "power/hall": 2112})
    cluster.run(f"scontrol update job={job} nodelist=cpu1")
    cluster.wait_used({"power/rack1": 72, "power/hall": 72})
    cluster.restart()
    cluster.wait_used({"power/rack1": 72, "power/hall": 72})


def test_a_requeued_job_is_priced_again(make_cluster):
    cluster = make_cluster(**rated(slurmd=True))
    job = cluster.start_job("-w cpu1 --resources=power:50%")
    cluster.files["strata-resources.yaml"] = RATES.replace("per_node: 40", "per_node: 96")
    assert cluster.reconfigure()
    cluster.run(f"scontrol requeue {job}")
    cluster.wait_state(job, "PENDING")
    cluster.end_requeue_delay(job)
    assert total(cluster, job) == 50


def test_array_tasks_and_components_have_their_own_prices(make_cluster):
    cluster = make_cluster(**rated())
    cluster.submit("--array=1-9 -x gpu[3-4] --gres=gpu:1 --resources=power:50%")
    cluster.wait_used({"power/rack1": 8 * 253, "power/hall": 8 * 253})
    cluster.run("scancel --me")
    cluster.wait_used({})
    cluster.submit("-w cpu1 -c2 : -t60 -w gpu3 --gres=gpu:2 --resources=power:50% "
                   ": -t60 -w gpu2 --gres=gpu:1")
    used = {"power/rack1": 48 + 505, "power/rack2": 503, "power/hall": 1056}
    cluster.wait_used(used)
    cluster.restart()
    cluster.wait_used(used)


def test_preemption_takes_only_what_the_price_needs(make_cluster):
    cluster = make_cluster(**rated(
        RATES.replace("16.4 kW", "7.4 kW"), slurmd=True,
        settings={"PreemptType": "preempt/partition_prio", "PreemptMode": "CANCEL"},
        lines=["PartitionName=low Nodes=ALL Default=YES", "PartitionName=high Nodes=ALL "
               "PriorityTier=2"]))
    victims = [cluster.start_job("-w gpu1 --gres=gpu:1") for _ in range(4)]
    cluster.start_job("-p high -w gpu3 --gres=gpu:3")
    states = sorted(cluster.job(job)["State"] for job in victims)
    assert states == 2 * ["PREEMPTED"] + 2 * ["RUNNING"]


def test_an_observed_resource_charges_and_holds_nothing(make_cluster):
    seat = ("- {resource: seat, mode: MODE_1, observe: true, minimum: 2,\n"
            "   layers: [{layer_name: all, nodes: cpu1, count: 1}]}\n")
    cluster = make_cluster(**rated(with_key("observe: true") + seat))
    cluster.start_job("-w cpu2 --resources=power:4000")
    over = cluster.start_job("-w gpu1 --gres=gpu:4")
    small, outside = (cluster.start_job(f"-w {node} --resources=seat:1,power:0")
                      for node in ("cpu1", "cpu3"))
    cluster.wait_used({"power/rack1": 6005, "power/hall": 6005, "seat/all": 1})
    for line in (f"held JobId={over}: needs 2.005 kW of power in layer rack1",
                 f"rejected JobId={small}: seat:1 is below the minimum of 2",
                 f"held JobId={outside}: needs more nodes"):
        assert f"only observing, or it would have {line}" in cluster.log()
    assert cluster.log().count("would have held") == 2
    assert re.search(r"MODE_3, only observed(.|\n)*rack1 .* OVER", cluster.run("strata show"))


def test_observe_logs_a_job_only_if_no_nodes_would_have_fitted(make_cluster):
    cluster = make_cluster(nodes="n[1-6]", slurmd=False, files={"strata-resources.yaml": """\
- {resource: power, mode: MODE_3, observe: true, default: 100,
   layers: [{layer_name: "r[1-2]", nodes: "n[1-6]", count: 200}]}
"""})
    jobs = [cluster.start_job("--exclusive") for _ in range(6)]
    assert [cluster.nodes_of(job) for job in jobs] == [[f"n{i}"] for i in range(1, 7)]
    assert re.findall(r"would have held JobId=(\d+)", cluster.log()) == [str(jobs[-1])]
    assert f"Would shed job {jobs[2]} " in cluster.run("strata limit power/r1 200 --shed --dry-run")


def test_stratas_own_file_is_read_in_place_of_slurms(make_cluster):
    stock = "- {resource: old, mode: MODE_2, layers: [{nodes: [cpu1], count: 1}]}\n"
    cluster = make_cluster(**rated(files={"resources.yaml": stock}))
    assert set(cluster.layers()) == {"power/rack1", "power/rack2", "power/hall"}
    assert "Strata reads strata-resources.yaml in place of this file" in cluster.run("strata check")


@pytest.mark.parametrize("old, new, message", [
    ("gpu: 300", "gpus: 300", "yaml:5: error: slurm.conf has no GRES gpus; did you mean gpu?"),
    ("gpu:h100", "gpu:h10", "yaml:5: error: slurm.conf has no GRES gpu:h10; did you mean gpu:h100"),
    ('["cpu[1-4]"], idle', '["cpu[1-4],gpu2"], idle', "yaml:6: error: node gpu2 already has rates"),
    ("idle: 1000", "idle: 4kW", "yaml:8: error: the idle nodes of layer rack1 draw 8.2 kW"),
    ("7.2kW", "7.2kVA", 'yaml:8: error: count is "7.2kVA", which has a unit that does not match'),
    ("follows: power", "follows: feed", "yaml:12: error: follows leads in a circle from feed"),
])
def test_the_controller_and_check_name_a_fault_alike(make_cluster, old, new, message):
    with pytest.raises(Refused, match=re.escape(message)):
        make_cluster(**rated((RATES + FEEDS).replace(old, new)))
    assert message in make_cluster.made[0].attempt("strata check").stdout


def test_the_command_shows_units_and_how_prices_are_made_up(make_cluster):
    cluster = make_cluster(**rated(RATES + FEEDS, slurmd=True))
    running = cluster.start_job("-w gpu1 --gres=gpu:3 -c4 --resources=power:90%")
    waiting = cluster.submit("-w gpu3 --gres=gpu:4")
    assert cluster.waits(waiting) == "Licenses"
    assert ("Its price of power is 1.359 kW on its dearest node: "
            "90% of 4 CPUs at 2.5 W + 3 gpu:h100 at 500 W.") in cluster.run(f"strata why {running}")
    why = json.loads(cluster.run(f"strata why --json {waiting}"))
    assert (why["limit"]["need"], why["limit"]["holders"][0]["amount"]) == (2005, 1359)
    assert why["prices"] == [{"resource": "feed", "amount": 2005, "share": 100, "minimum": False,
                              "out_of_reach": 0, "planned_away": 0, "waking": 0,
                              "terms": [{"name": "per_cpu", "count": 2, "rate": 2.5},
                                        {"name": "gres/gpu:h100", "count": 4, "rate": 500}]}]
    assert re.search(rf"rack1 .* 1.359 kW of 5 kW  idle 2.2 kW  job {running}: 1.359 kW",
                     cluster.run("strata show"))
    feed = json.loads(cluster.run("strata show --json"))["resources"][1]
    assert (feed["unit"], feed["follows"], feed["layers"][0]["idle"]) == ("W", "power", 2000)
    assert ('strata_layer_idle{resource="power",layer="hall"} 4400'
            in cluster.run("strata show --prometheus"))
    assert "1.359 kW of 5 kW" in cluster.run("strata show --svg")


@pytest.mark.parametrize("source", ["", "--config ."])
def test_place_prices_as_the_controller_does(make_cluster, source):
    cluster = make_cluster(**rated(slurmd=True))
    for asked, options in {
        "-N5": "-N5 --exclusive",
        "-N2 --gpus-per-node=h100:3 --cpus-per-node=5": "-N2 --gres=gpu:3 -c5",
        "-N1 --gpus-per-node=1 --resources=power:70%": "--gres=gpu:1 --resources=power:70%",
        "-N6 --cpus-per-node=3": "-N6 -c3",
    }.items():
        answer = json.loads(cluster.run(f"strata place --json {source} {asked}"))
        assert answer["charges"][-1]["amount"] == price(cluster, f"{options} -w {answer['nodes']}")
        cluster.wait_released()


def test_place_uses_what_is_left_of_a_node(make_cluster):
    cluster = make_cluster(**rated(slurmd=True))
    cluster.start_job("-N4 --gres=gpu:3")
    assert "fits on gpu[1-4]" in cluster.run("strata place -N4 --gpus-per-node=1")
    for options in ("--gpus-per-node=2", "--cpus-per-node=15"):
        assert cluster.attempt(f"strata place -N1 {options}").returncode == 3
    assert cluster.attempt("strata place -N1 --gpus-per-node=two").returncode == 2
    assert "fits" in cluster.run("strata place -N1 --config .")

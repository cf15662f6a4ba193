# SPDX-License-Identifier: GPL-2.0-or-later
"""The site in doc/power.md does what that page, doc/accounting.md and doc/recipes.md say."""
import json
import re
import time

from accounting import AccountingCluster
from cluster import TOP, wait_for
from demo import show_a_cut, throttled_cluster
from hardware import shed, shown

PAGE = (TOP / "doc/power.md").read_text() + (TOP / "doc/accounting.md").read_text()


def block(kind):
    return re.search(rf"```{kind}\n(.*?)```", PAGE, re.S)[1]


def start_site(make_cluster):
    lines = dict(line.split("=", 1) for line in block("conf").splitlines())
    nodes, hardware = lines.pop("NodeName").split(" ", 1)
    partition = "PartitionName=" + lines.pop("PartitionName")
    return make_cluster(
        AccountingCluster, nodes=nodes, hardware=hardware, settings=lines, lines=[partition],
        files={"strata-resources.yaml": block("yaml"),
               "gres.conf": "Name=gpu Type=h100 File=@FOLDER@/dev[0-7]\n"}
        | {f"dev{i}": "" for i in range(8)})


def test_the_gpu_site_is_capped_and_billed(make_cluster):
    cluster = start_site(make_cluster)
    cluster.run("strata check --strict")
    prices = re.findall(r"^\| `(-.*)` \| ([\d,]+) \|$", PAGE, re.M)
    assert len(prices) == 5
    for options, text in prices:
        job, watts = cluster.start_job(options), int(text.replace(",", ""))
        wait_for(lambda: f"license/power_total={watts}," in cluster.run(
            f"sacct -nXP -j {job} -o alloctres"), f"{watts} W for {options}", 20)
        assert f"billing={watts}," in cluster.run(f"sacct -nXP -j {job} -o alloctres")
        cluster.cancel(job)
    cluster.wait_used({})
    jobs = [cluster.submit("--exclusive") for _ in range(7)]
    assert [cluster.waits(job) for job in jobs] == 6 * [""] + ["Licenses"]
    for command in block("sh").splitlines():
        cluster.run(command)


def follow(cluster, title, *arguments):
    """Runs the script under that heading."""
    page = (TOP / "doc/recipes.md").read_text()
    script = re.search(rf"## {title}.*?```sh\n(.*?)```", page, re.S)[1]
    (cluster.folder / "recipe").write_text(script)
    return cluster.run("sh -e recipe " + " ".join(arguments))


def test_the_recipes_for_limits(make_cluster):
    cluster = start_site(make_cluster)
    for _ in range(2):
        follow(cluster, "A weekday tariff")
    (peak,) = json.loads(cluster.run("strata limit --list --json"))["limits"]
    assert (peak["count"], peak["end"] - peak["start"]) == (37500, 4 * 3600)
    assert time.localtime(peak["start"])[3:5] == (16, 0) and time.localtime(peak["start"])[6] < 5
    cluster.run("strata limit --clear peak")
    for level, watts in (("moderate", 42500), ("high", 35000), ("garbled", 35000),
                         ("normal", 50000)):
        (cluster.folder / "level").write_text(level)
        follow(cluster, "A grid operator's signal", "level")
        assert shown(cluster)["limit"] == watts
    jobs = [cluster.start_job("--exclusive") for _ in range(4)]
    follow(cluster, "The loss of a feed", "lost")
    assert len(wait_for(lambda: shed(cluster), "the victims")) == 2 and shed(cluster)[0] in jobs
    follow(cluster, "The loss of a feed", "back")
    assert shown(cluster)["limit"] == 50000


def test_the_recipe_for_watt_hours(make_cluster):
    cluster = start_site(make_cluster)
    job = cluster.start_job("-N4 --exclusive", "sleep 3")
    wait_for(lambda: "COMPLETED" in cluster.run(f"sacct -nXP -j {job} -o state"), "the end")
    seconds = int(cluster.run(f"sacct -nXP -j {job} -o elapsedraw"))
    hours = [time.strftime("%FT%H:00:00", time.localtime(time.time() + ahead * 3600))
             for ahead in (-1, 0, 1)]
    cluster.run(f"sacctmgr -i rollup {hours[0]} {hours[-1]}")
    report = "".join(follow(cluster, "Watt-hours by account", *span)
                     for span in zip(hours, hours[1:]))
    watt_hours = sum(map(int, re.findall(r"^root\|(\d+)$", report, re.M)))
    assert abs(watt_hours - 4 * 5408 * seconds / 3600) <= 1


def test_the_hall_of_the_demo_and_of_the_page_on_throttling(make_cluster, capsys):
    show_a_cut(make_cluster(kind=throttled_cluster))
    text = capsys.readouterr().out
    assert text.count("from 100% to 52%") == 6 and "is held to 368.8 W" in text
    assert "All 6 jobs still run" in text

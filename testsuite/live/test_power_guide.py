# SPDX-License-Identifier: GPL-2.0-or-later
"""The site in doc/power.md and doc/accounting.md does what those pages say."""
import re

from accounting import AccountingCluster
from cluster import TOP, wait_for

PAGE = (TOP / "doc/power.md").read_text() + (TOP / "doc/accounting.md").read_text()


def block(kind):
    return re.search(rf"```{kind}\n(.*?)```", PAGE, re.S)[1]


def test_the_gpu_site_is_capped_and_billed(make_cluster):
    lines = dict(line.split("=", 1) for line in block("conf").splitlines())
    nodes, hardware = lines.pop("NodeName").split(" ", 1)
    partition = "PartitionName=" + lines.pop("PartitionName")
    cluster = make_cluster(
        AccountingCluster, nodes=nodes, hardware=hardware, settings=lines, lines=[partition],
        files={"strata-resources.yaml": block("yaml"),
               "gres.conf": "Name=gpu Type=h100 File=@FOLDER@/dev[0-7]\n"}
        | {f"dev{i}": "" for i in range(8)})
    cluster.run("strata check --strict")
    prices = re.findall(r"^\| `(-.*)` \| ([\d,]+) \|$", PAGE, re.M)
    assert len(prices) == 5
    for options, text in prices:
        job, watts = cluster.start_job(options), int(text.replace(",", ""))
        wait_for(lambda: f"license/power_total={watts}," in cluster.run(
            f"sacct -nXP -j {job} -o alloctres"), f"{watts} W for {options}", 20)
        if watts > 1000:
            assert f"billing={watts // 1000}," in cluster.run(f"sacct -nXP -j {job} -o alloctres")
        cluster.cancel(job)
    cluster.wait_used({})
    jobs = [cluster.submit("--exclusive") for _ in range(7)]
    assert [cluster.waits(job) for job in jobs] == 6 * [""] + ["Licenses"]
    for command in block("sh").splitlines():
        cluster.run(command)

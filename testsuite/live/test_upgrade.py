# SPDX-License-Identifier: GPL-2.0-or-later
"""What the released Strata stored, and said, still holds after an upgrade."""
import json
import re

import pytest

from cluster import FIRST_RELEASE, LAST_RELEASE, PREFIX, released_prefix, wait_for
from sites import RESOURCES, site

HETEROGENEOUS = """\
#!/bin/sh
#SBATCH -t90 -o /dev/null {} --resources=power:10
#SBATCH hetjob
#SBATCH -t90 -o /dev/null -w node08 --resources=power:20,link:1
sleep 900
"""


def fill(cluster):
    """Returns the jobs that wait: for a layer, held, and held with a parked request."""
    first = cluster.start_job("-w node01 --resources=seat:2,power:0")
    cluster.start_job("-t20 -w node[02-03] --resources=seat:2,power:full,link:2")
    cluster.cancel(first)
    cluster.start_job("-t30 -w node05")
    cluster.start_job("-w node06 --resources=power:0")
    cluster.nodes_of(int(cluster.run("sbatch --parsable running.sh")) + 1)
    cluster.run("scontrol create reservation=grid start=now duration=600 users=root "
                "flags=license_only licenses=power/r2:40")
    waiting = cluster.submit("-N3 --resources=power:full")
    wait_for(lambda: "waiting" in cluster.comment(waiting), "the reason")
    cluster.expected_start(waiting)
    return (waiting, cluster.submit("--hold --resources=link:1"),
            int(cluster.run("sbatch --parsable held.sh")))


def parse(text):
    """Charges stand in the order of the licence string, which Slurm may reverse at a restart."""
    report = json.loads(text)
    report.get("charges", []).sort(key=str)
    return report


def parts_of(comment):
    return sorted(re.split("; |(?<=charged) ", re.sub(r" \{data/1 .*", "", comment)))


def observe(cluster, waiting):
    """Each command's exit code and output, with JSON parsed."""
    commands = [f"why {job} --json" for job in (2, 3, 4, 5, 6, *waiting, 99)] + [
        "show --json", "show --prometheus", "show", "check --json", "check --strict", "why x",
        f"why {waiting[0]}", "place -N2 --resources=power:10 --json", "place -N1",
        "place -N2 --resources=power:full --json", "place -N9 --json", "place -N0",
        "place -N1 --resources=nothing"]
    seen = {}
    for command in commands:
        result = cluster.attempt(f"strata {command}")
        is_json = "--json" in command and result.stdout
        seen[command] = result.returncode, parse(result.stdout) if is_json else result.stdout
    jobs = {job: (row["State"], row["NodeList"], parts_of(cluster.comment(job)),
                  sorted(re.split("[,;]", row["Licenses"])))
            for job, row in cluster.jobs().items() if job not in (1, waiting[2] + 1)}
    return seen | {"layers": cluster.layers(), "jobs": jobs}


def without_additions(new, old):
    """Keys may be added to JSON."""
    if isinstance(new, dict) and isinstance(old, dict):
        return {key: without_additions(new[key], old[key]) for key in old if key in new}
    if isinstance(new, list) and isinstance(old, list) and len(new) == len(old):
        return [without_additions(*pair) for pair in zip(new, old)]
    return new


def assert_same(after, before):
    for key, value in before.items():
        if key in ("layers", "jobs"):
            assert after[key] == value, key
            continue
        (status, new), old = after[key], value[1]
        assert status == value[0], key
        if isinstance(old, dict):
            assert without_additions(new, old) == old, key
            continue
        # Lines may be added to text, and remarks to a line. Help and bars are not compared.
        new, old = (re.sub(r"# HELP.*\n|\[[#.]+\]", "", text) for text in (new, old))
        lines = iter(new.splitlines())
        for line in old.splitlines():
            assert any(f"{other}  ".startswith(f"{line}  ") for other in lines), (key, line, new)


@pytest.mark.released
@pytest.mark.parametrize("commit", [FIRST_RELEASE, LAST_RELEASE])
def test_upgrade_changes_no_charge_and_no_output(make_cluster, commit):
    released = released_prefix(commit)
    cluster = make_cluster(**site(
        prefix=released, resources=RESOURCES.replace("MODE_3", "MODE_3\n  default: 50"),
        files={"running.sh": HETEROGENEOUS.format("-w node07"),
               "held.sh": HETEROGENEOUS.format("--hold")}))
    waiting = fill(cluster)
    before = observe(cluster, waiting)
    assert before[f"why {waiting[0]} --json"][1]["limit"]["layer"] == "hall"
    assert cluster.used()["seat/campus"] == 2 and cluster.used()["power/hall"] == 280
    assert {0, 1, 2, 3} <= {seen[0] for seen in before.values() if isinstance(seen, tuple)}

    # The new command reads the old comments; and after a roll-back, the reverse. The first
    # release stored a wait as a sentence alone, whose figures return with the restart.
    for prefix in (PREFIX, released, PREFIX):
        cluster.use_command(prefix)
        if prefix == PREFIX:
            assert_same(observe(cluster, waiting), before if commit == LAST_RELEASE else {
                key: value for key, value in before.items()
                if not key.startswith(("show", f"why {waiting[0]}"))})
        cluster.prefix = prefix
        cluster.restart()
        wait_for(lambda: not re.search(r"\*|unk", cluster.run("sinfo -h -o %t")), "the nodes")
        cluster.pass_cycles(2)
        wait_for(lambda: cluster.job(waiting[0])["Reason"] == "Licenses", "the scheduler")
        if prefix == PREFIX:
            assert_same(observe(cluster, waiting), before)
        else:
            assert cluster.layers() == before["layers"]
            report = json.loads(cluster.run(f"strata why {waiting[0]} --json"))
            assert report["limit"] == before[f"why {waiting[0]} --json"][1]["limit"]

    cluster.cancel(waiting[0])
    cluster.run(f"scontrol release {waiting[2]}")
    cluster.nodes_of(waiting[2] + 1)
    assert "power:20 total=20" in cluster.comment(waiting[2] + 1)

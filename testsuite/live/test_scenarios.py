# SPDX-License-Identifier: GPL-2.0-or-later
"""Runs folders of scenarios; doc/contributing.md has their format."""
import json
from pathlib import Path

import pytest

from cluster import STARTED, Refused, Rejected, expand

OWN = Path(__file__).parent / "scenarios"


def scenario(path):
    since = json.loads(path.read_text()).get("since", "0.0")
    return pytest.param(path.parent, id=path.parent.name,
                        marks=pytest.mark.since(*map(int, since.split("."))))


def pytest_generate_tests(metafunc):
    metafunc.parametrize("folder", [scenario(path)
                                    for top in [OWN, *metafunc.config.getoption("cases")]
                                    for path in sorted(top.glob("*/case.json"))])


def run_step(cluster, step):
    for command in step.get("before", []):
        cluster.run(command)
    if step["expect"] == "reject":
        with pytest.raises(Rejected):
            cluster.submit(step["args"])
        return
    job = cluster.submit(step["args"])
    if step["expect"] == "pend":
        assert cluster.waits(job), step
        cluster.cancel(job)
        return
    nodes = set(cluster.nodes_of(job))
    assert len(nodes) == step.get("count", len(nodes)), step
    assert any(nodes <= set(expand(hosts)) for hosts in step.get("within", [cluster.nodes])), step
    return job


def test_scenario(folder, make_cluster):
    case = json.loads((folder / "case.json").read_text())
    files = {path.name: path.read_text() for path in folder.iterdir() if path.name != "case.json"}
    options = dict(
        nodes=case["nodes"], files=files, gpus=case.get("gpus_per_node", 0),
        topology=None if case["topology"] == "none" else case["topology"],
        node_options={hosts: f"Weight={w}" for hosts, w in case.get("weights", {}).items()})
    if case.get("load") == "refuse":
        with pytest.raises(Refused, match=r"\.(conf|yaml):\d+: error: .*; "):
            make_cluster(**options)
        return
    cluster = make_cluster(**options)
    if "drain" in case:
        cluster.run(f"scontrol update nodename={case['drain']} state=drain reason=scenario")
    running = [job for step in case["steps"] if (job := run_step(cluster, step))]
    assert all(cluster.job(job)["State"] in STARTED for job in running)
    assert "Strata " in cluster.log()

# SPDX-License-Identifier: GPL-2.0-or-later
"""Other sites' files, from --real, on a live controller."""
import csv
import re
from collections import Counter

import pytest

from cluster import Refused, expand


def pytest_generate_tests(metafunc):
    folder = metafunc.config.getoption("real")
    if "verdict" in metafunc.fixturenames:
        text = (folder / "SOURCES.tsv").read_text() if folder else ""
        rows = list(csv.DictReader(text.splitlines(), delimiter="\t"))
        metafunc.parametrize("path, verdict", [(folder / r["file"], r["expect"]) for r in rows],
                             ids=[row["file"] for row in rows])
    if "large_tree" in metafunc.fixturenames:
        trees = {"synthetic": synthetic_tree()}
        if folder:
            trees["jupiter"] = (folder / "jupiter.conf").read_text()
        metafunc.parametrize("large_tree", trees.values(), ids=trees)


def synthetic_tree():
    lines = [f"SwitchName=leaf{i} Nodes=n{i}-[01-16]" for i in range(360)]
    lines += [f"SwitchName=pod{i} Switches=leaf[{15 * i}-{15 * i + 14}]" for i in range(24)]
    return "\n".join(lines) + "\nSwitchName=top Switches=pod[0-23]\n"


@pytest.mark.real
def test_file_gets_its_verdict(make_cluster, path, verdict):
    text = path.read_text()
    name = ("topology.conf" if path.suffix == ".conf" else
            "resources.yaml" if "resource:" in text else "topology.yaml")
    options = dict(files={name: text}, slurmd=False,
                   topology="block" if re.search(r"^Block", text, re.M) else "tree")
    if verdict == "ok":
        assert "Strata " in make_cluster(**options).log()
        return
    with pytest.raises(Refused, match=rf"{name}:\d+: error: .*(cycle|plugin: section)"):
        make_cluster(**options)


def test_caps_hold_on_a_large_tree(make_cluster, large_tree):
    leaves = re.findall(r"Nodes=(\S+)", large_tree)
    nodes = ",".join(leaves)
    layers = [f'    - {{nodes: ["{hosts}"], count: 10000}}\n' for hosts in leaves]
    resources = ("- resource: power\n  mode: MODE_3\n  layers:\n" + "".join(layers)
                 + f'    - {{layer_name: root, nodes: ["{nodes}"], count: 100000}}\n')
    cluster = make_cluster(nodes=nodes, topology="tree", slurmd=False,
                           files={"topology.conf": large_tree, "resources.yaml": resources})
    leaf_of = {node: hosts for hosts in leaves for node in expand(hosts)}
    chosen = cluster.nodes_of(cluster.submit("--exclusive -N64 --resources=power:1000"))
    per_leaf = Counter(leaf_of[node] for node in chosen)
    assert (len(chosen), len(per_leaf), max(per_leaf.values())) == (64, 7, 10)
    held = cluster.submit("--exclusive -N64 --resources=power:1000")
    assert cluster.waits(held) == "Licenses"
    assert "needs 64000 of power in layer root, which has room for 36000" in cluster.comment(held)

# SPDX-License-Identifier: GPL-2.0-or-later
"""Sound files, each spoilt in one place: slurmctld must start on whatever strata check passes."""
import random
import re

import pytest

from cluster import VERSION, Refused
from sites import BLOCKS, RATES, RESOURCES, TREE, pods, racks, rated, site, sixteen

RINGS = '- topology: other\n  ring:\n    rings:\n      - {ring: a, nodes: "n[00-07]"}\n' \
        '      - {ring: b, nodes: "n[08-15]"}\n'
TORI = """\
- topology: other
  torus3d:
    toruses:
      - name: a
        dims: {x: 4, y: 2, z: 1}
        nodes: "n[00-07]"
        placements:
          - {dims: {x: 2, y: 1, z: 1}, anchor_seed: {x: 1, y: 0, z: 0}}
      - name: b
        dims: {x: 4, y: 2, z: 1}
        regions:
          - {anchor: {x: 0, y: 0, z: 0}, dims: {x: 2, y: 2, z: 1}, nodes: "n[08-11]"}
          - {anchor: {x: 2, y: 0, z: 0}, dims: {x: 2, y: 2, z: 1}, nodes: "n[12-15]"}
"""
SITES = [
    pytest.param(site(slurmd=False), "topology.conf", TREE, id="tree"),
    pytest.param(site("block", slurmd=False), "topology.conf", BLOCKS, id="blocks"),
    pytest.param(site(slurmd=False), "resources.yaml", RESOURCES, id="resources"),
    pytest.param(rated(), "strata-resources.yaml", RATES, id="rates"),
    pytest.param(sixteen(racks() + pods()), "topology.yaml", racks() + pods(), id="fabric"),
    *(pytest.param(sixteen(text), "topology.yaml", text, id=name, marks=pytest.mark.since(26, 5))
      for name, text in (("rings", RINGS), ("tori", TORI))),
]


def spoil(text, rng):
    lines = text.splitlines(keepends=True)
    line = rng.randrange(len(lines))
    kind = rng.randrange(6)
    if kind < 2:
        lines[line] *= 2 * kind
        return "".join(lines)
    words = list(re.finditer([r"\d+", r"\d+", r"\w+", r"[^\w\s]"][kind - 2], text))
    word = rng.choice(words)
    new = rng.choice([["0", "1", "3", "17"], ["-1", "1.5", "99999999999", "1k", ""],
                      [word[0].upper(), word[0][:-1], rng.choice(words)[0]], ["", " ", ","]
                      ][kind - 2])
    return text[:word.start()] + new + text[word.end():]


def verdicts(cluster):
    """Whether strata check passes the files, and whether slurmctld starts with them in force."""
    cluster.stop_controller()
    cluster.write_config()
    check = cluster.attempt("strata check")
    print(check.stdout)
    seen = len(cluster.log())
    try:
        cluster.start_controller()
    except Refused as refusal:
        print(refusal)
        return check.returncode == 0, False
    return check.returncode == 0, "last good one" not in cluster.log()[seen:]


@pytest.mark.parametrize("options, name, text", SITES)
def test_what_check_passes_starts(make_cluster, pytestconfig, options, name, text):
    rng = random.Random(pytestconfig.getoption("seed"))
    cluster = make_cluster(**options)
    assert cluster.attempt("strata check").returncode == 0
    seen = set()
    for _ in range(pytestconfig.getoption("rounds") or 25):
        cluster.files[name] = spoil(text, rng)
        passes, starts = verdicts(cluster)
        seen.add(starts)
        # Slurm passes over faults in its own kinds, which check does not.
        assert passes == starts or (starts and text in (RINGS, TORI)), cluster.files[name]
    assert seen == {True, False}


def test_topology_plugins_get_the_same_verdict(make_cluster):
    cluster = make_cluster(slurmd=False)
    for plugin in ("topology/none", "topology/default", "topology/flat", "topology/hypercube",
                   "none", "tree", "Topology/None"):
        cluster.settings["TopologyPlugin"] = plugin
        passes, starts = verdicts(cluster)
        assert passes == starts, plugin
    cluster.settings["TopologyPlugin"] = ""
    cluster.files["topology.yaml"] = RINGS.replace("n[", "node[")
    assert verdicts(cluster) == (VERSION >= (26, 5),) * 2
    del cluster.files["topology.yaml"]
    (cluster.folder / "topology.yaml").unlink()
    assert verdicts(cluster) == (True, True)

# SPDX-License-Identifier: GPL-2.0-or-later
import re
from pathlib import Path

import pytest

from cluster import VERSION, Cluster


def pytest_addoption(parser):
    parser.addoption("--cases", action="append", default=[], type=Path,
                     help="another folder of scenarios")
    parser.addoption("--real", type=Path, help="a folder of sites' files, with SOURCES.tsv")
    parser.addoption("--rounds", type=int, default=0, help="length of the random live tests")
    parser.addoption("--kills", type=int, default=3, help="controller kills in the soak")
    parser.addoption("--seed", type=int, default=1, help="of the random live tests")


def pytest_configure(config):
    config.addinivalue_line("markers", "since(major, minor): needs that Slurm or a later one")
    config.addinivalue_line("markers", "real: needs --real")


def pytest_collection_modifyitems(config, items):
    """Tests of features that this Slurm lacks are not collected, so none is ever skipped."""
    items[:] = [item for item in items
                if all(VERSION >= mark.args for mark in item.iter_markers("since"))
                and (config.getoption("real") or not item.get_closest_marker("real"))]


@pytest.fixture
def make_cluster():
    """Starts clusters, and fails the test if a controller has died or broken an invariant."""
    made = []

    def make(kind=Cluster, **options):
        made.append(kind(**options))
        return made[-1].start()

    yield make
    faults = []
    for cluster in made:
        print(cluster.log()[-6000:])
        if cluster.expected_up and cluster.attempt("squeue").returncode:
            faults.append("slurmctld died")
        faults += filter(None, [cluster.sanitizer_reports()])
        faults += re.findall("invariant broken.*", cluster.log() + cluster.log("backup"))[:3]
        cluster.stop()
    assert not faults

# SPDX-License-Identifier: GPL-2.0-or-later
import re
from collections import Counter
from pathlib import Path

import pytest

from cluster import VERSION, Cluster

pytest_plugins = ["devices"]
RESULTS = {}


def pytest_addoption(parser):
    parser.addoption("--cases", action="append", default=[], type=Path,
                     help="another folder of scenarios")
    parser.addoption("--real", type=Path, help="a folder of sites' files, with SOURCES.tsv")
    parser.addoption("--older", nargs=2, type=Path, metavar=("SLURM", "STRATA"),
                     help="the prefixes that the rolling upgrade starts from")
    parser.addoption("--rounds", type=int, default=0, help="length of the random live tests")
    parser.addoption("--kills", type=int, default=3, help="controller kills in the soak")
    parser.addoption("--seed", type=int, default=1, help="of the random live tests")
    parser.addoption("--seeds", type=int, default=4, help="queues in the differential test")


def pytest_configure(config):
    config.addinivalue_line("markers", "since(major, minor): needs that Slurm or a later one")
    config.addinivalue_line("markers", "released: needs a Slurm that the released Strata supports")
    config.addinivalue_line("markers", "real: needs --real")


def unmet_need(config, item):
    for mark in item.iter_markers("since"):
        if VERSION < mark.args:
            return "Slurm {}.{:02}".format(*mark.args)
    if item.get_closest_marker("released") and VERSION == (25, 5):
        return "the released Strata"
    return "--real" if item.get_closest_marker("real") and not config.getoption("real") else None


def pytest_collection_modifyitems(config, items):
    """Tests that cannot apply here are counted apart, so that a skip is always a failure."""
    needs = [unmet_need(config, item) for item in items]
    items[:] = [item for item, need in zip(items, needs) if not need]
    getattr(config, "workeroutput", RESULTS)["left_out"] = dict(Counter(filter(None, needs)))


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node):
    RESULTS.update(getattr(node, "workeroutput", {}))


def pytest_terminal_summary(terminalreporter):
    for need, count in sorted(RESULTS.get("left_out", {}).items()):
        terminalreporter.write_line(f"Left out: {count} tests that need {need}")


@pytest.fixture(params=["full", "sampled"])
def both_searches(request, make_cluster):
    """Runs a test on each search, and requires that the controller took that one."""
    make_cluster.defaults["sampled"] = request.param == "sampled"
    yield
    for cluster in filter(lambda cluster: cluster.strata, make_cluster.made):
        sampled, full = cluster.searches()
        assert sampled if cluster.sampled else full and not sampled


@pytest.fixture
def make_cluster():
    """Starts clusters, and fails the test if a controller has died or broken an invariant."""
    def make(kind=Cluster, **options):
        made.append(kind(**make.defaults | options))
        return made[-1].start()

    made = make.made = []
    make.defaults = {}
    yield make
    faults = []
    for cluster in made:
        print(cluster.log()[-6000:])
        if cluster.expected_up:
            queue = cluster.attempt("squeue -o '%i %P %t %r %Q %l %D %N %Y %S %W'")
            print(queue.stdout[-6000:])
            faults += ["slurmctld died"] if queue.returncode else []
            faults += re.findall("undefined symbol.*", queue.stderr)
        # Any program but slurmctld would go on, with Slurm's own plugin.
        for path in cluster.folder.glob("spool/*.log"):
            faults += re.findall("undefined symbol.*", path.read_text(errors="replace"))[:1]
        faults += filter(None, [cluster.sanitizer_reports()])
        faults += re.findall("invariant broken.*", cluster.log() + cluster.log("backup"))[:3]
        cluster.stop()
    assert not faults, "\n".join(faults)

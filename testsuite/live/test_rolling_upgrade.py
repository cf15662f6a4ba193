# SPDX-License-Identifier: GPL-2.0-or-later
"""The controller is upgraded first, and then each node, under jobs whose devices are held."""
import re
import shutil

import pytest

from cluster import LAST_RELEASE, PREFIX, SLURM, STRATA, released_prefix, wait_for
from devices import is_untouched, pid_of, unenforced
from hardware import Wired, shed, shown, wait_shown
from test_throttle import BOTH, hall, throttle_of, wait_allowed, watched


class Rolling(Wired):
    def start_node(self, node, *options):
        """Each node has the Slurm and the Strata that were installed when it started."""
        conf, stack = self.folder / f"{node}.conf", self.folder / f"{node}.plugstack"
        shutil.copy(self.folder / "plugstack.conf", stack)
        conf.write_text(f"{(self.folder / 'slurm.conf').read_text()}PlugStackConfig={stack}\n")
        super().start_node(node, "-f", str(conf), *options)

    def upgrade_controller(self):
        self.slurm, self.prefix = SLURM, PREFIX
        self.use_command(PREFIX)
        self.restart()
        self.wait_for_nodes()

    def upgrade_node(self, node):
        seen = len(self.log(f"spool/{node}"))
        self.children[node].terminate()
        self.children[node].wait(60)
        self.start_node(node)
        wait_for(lambda: "slurmd started on" in self.log(f"spool/{node}")[seen:], node)


def start_on(cluster, node, options=""):
    job = cluster.submit(
        f"-w {node} --exclusive {options}",
        f"touch runs.{node}; echo $$ >pid.$SLURM_JOB_ID; "
        f"for i in $(seq 900); do test -e end.$SLURM_JOB_ID && break; sleep 1; done; "
        f"rm runs.{node}")
    wait_for(lambda: pid_of(cluster, job), f"job {job} to run")
    return job


def finish(cluster, jobs):
    for job in jobs:
        (cluster.folder / f"end.{job}").touch()
    for job in jobs:
        cluster.wait_state(job, "COMPLETED")


def kept(cluster):
    """Each job with its start and its price, and each limit."""
    return ([(job, row["State"], row["State"] == "RUNNING" and row["StartTime"],
              re.findall(r"charged \S+|total=\d+", cluster.comment(job)))
             for job, row in sorted(cluster.jobs().items())],
            sorted(re.findall(r"ReservationName=\S+ StartTime=\S+ EndTime=\S+",
                              cluster.run("scontrol -o show reservations"))))


@pytest.fixture(name="older")
def older_pair(request, tmp_path):
    """No release has throttle yet, so without --older it is another copy of this Strata."""
    if pair := request.config.getoption("older"):
        return dict(slurm=pair[0], prefix=pair[1])
    shutil.copytree(STRATA, tmp_path / "older/lib/slurm-strata")
    (tmp_path / "older/bin").symlink_to(PREFIX / "bin")
    return dict(prefix=tmp_path / "older")


def test_throttled_jobs_stay_under_their_limit_throughout(make, older):
    cluster = make(hall(), kind=Rolling, **older)
    jobs = [start_on(cluster, node) for node in BOTH]
    waiting = cluster.submit("-N2 --exclusive", "true")
    cluster.run("strata limit power/hall 1540 --shed")
    cluster.run("strata limit power/hall 2000 --from now+5hours --for 1h")
    wait_allowed(cluster, 670, 670)
    credit = wait_for(lambda: throttle_of(cluster, jobs[0])["credit"], "a credit")
    before = kept(cluster)
    assert len(before[1]) == 2

    with watched(cluster) as totals:
        cluster.upgrade_controller()
        wait_shown(cluster, used=1340, limit=1540)
        assert kept(cluster) == before and throttle_of(cluster, jobs[0])["credit"] >= credit
        for node in (None, *BOTH):
            if node:
                cluster.upgrade_node(node)
            cluster.run("strata limit power/hall 1440 --name deeper")
            wait_allowed(cluster, 620, 620)
            wait_shown(cluster, used=1240)
            cluster.run("strata limit --clear deeper")
            wait_allowed(cluster, 670, 670)
            assert kept(cluster) == before and not unenforced(cluster)
    assert max(totals) == 1340 and not shed(cluster)

    cluster.run("strata limit --clear power/hall")
    finish(cluster, [*jobs, waiting])
    wait_for(lambda: is_untouched(cluster), "the devices")


@pytest.mark.released
def test_jobs_on_nodes_of_the_last_release_count_in_full_until_those_are_upgraded(make):
    cluster = make(hall().replace("throttle: true", ""), kind=Rolling,
                   prefix=released_prefix(LAST_RELEASE))
    jobs = [start_on(cluster, node, "--resources=power:60%") for node in BOTH]
    cluster.run("strata limit power/hall 1540 --shed")
    wait_allowed(cluster, 600, 600)
    before = kept(cluster)
    assert len(before[1]) == 1 and shown(cluster)["used"] == 1200

    with watched(cluster) as totals:
        cluster.upgrade_controller()
        wait_shown(cluster, used=2000, limit=1540)
        for node in BOTH:
            cluster.upgrade_node(node)
        wait_shown(cluster, used=1200, limit=1540)
        assert kept(cluster) == before
    assert max(totals) == 1200 and not shed(cluster)

    finish(cluster, jobs)
    wait_for(lambda: is_untouched(cluster), "the devices")

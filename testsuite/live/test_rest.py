# SPDX-License-Identifier: GPL-2.0-or-later
"""Jobs that come through a real slurmrestd."""
import http.client
import json
import socket

import pytest

from cluster import MAY_READ, wait_for
from sites import hall


def is_listening(path):
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(str(path)) == 0


@pytest.fixture
def rest(make_cluster):
    """It refuses to run as root, and serves only its own user on a local socket."""
    cluster = make_cluster(**hall())
    folder = cluster.folder / "rest"
    folder.mkdir(mode=0o777)
    folder.chmod(0o777)
    become = f"setpriv --reuid=daemon --regid=daemon --clear-groups {MAY_READ}".split()
    cluster.spawn("slurmrestd", "sh", "-c",
                  f"exec {' '.join(become)} slurmrestd -a rest_auth/local -s slurmctld "
                  f"unix:{folder}/socket 2>slurmrestd.log")
    wait_for(lambda: is_listening(folder / "socket"), "slurmrestd", 20)
    yield cluster
    print(cluster.log("slurmrestd"))


def call(cluster, method, path, body=None):
    connection = http.client.HTTPConnection("localhost", timeout=60)
    connection.sock = socket.socket(socket.AF_UNIX)
    connection.sock.connect(f"{cluster.folder}/rest/socket")
    connection.request(method, f"/slurm/v0.0.42/{path}", body and json.dumps(body),
                       {"Content-Type": "application/json"})
    text = connection.getresponse().read().decode()
    connection.close()
    return json.loads(text)


def submit(cluster, licences, nodes=1):
    return call(cluster, "POST", "job/submit", {"job": {
        "script": "#!/bin/sh\nsleep 900", "environment": ["A=b"], "minimum_nodes": nodes,
        "current_working_directory": "/tmp", "licenses": licences}})


def test_job_is_charged_and_its_wait_has_a_reason(rest):
    rest.nodes_of(submit(rest, "power:1000", 3)["job_id"])
    assert rest.used() == {"power/hall": 3000}
    job = submit(rest, "power:1000", 2)["job_id"]
    assert rest.waits(job) == "Licenses"
    assert "needs 2000 of power" in call(rest, "GET", f"job/{job}")["jobs"][0]["system_comment"]


@pytest.mark.parametrize("licences, nodes, reason", [
    ("power:1000", 5, "needs 5000 of power in layer hall"), ("power:lots", 1, "lots")])
def test_refusal_has_its_reason_in_the_log(rest, licences, nodes, reason):
    """Slurm's library logs a plugin's message, and gives slurmrestd only the number."""
    reply = submit(rest, licences, nodes)
    assert reply["errors"][0]["error"] == "Invalid license specification" and not rest.jobs()
    assert reason in rest.log("slurmrestd")

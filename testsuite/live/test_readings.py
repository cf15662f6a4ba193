# SPDX-License-Identifier: GPL-2.0-or-later
"""Layers' own readings, from a file that stands in for a site's monitoring."""
import json
import os
import re
import subprocess
import sys
import threading
import time
import urllib.request
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from cluster import PREFIX, next_second, stays, wait_for
from hardware import METER, Wired, shed, shown, wait_shown
from test_throttle import allowed, fill, hall, wait_allowed

READINGS = "@FOLDER@/readings"


def racks(meter="", **options):
    """A node is 200 above an idle of 50, so a rack has room for two jobs and the hall for four."""
    return dict(nodes="n[1-4]", files={"strata-resources.yaml": f"""\
- resource: power
  mode: MODE_3
  unit: W
  rates: [{{nodes: ALL, idle: 50, per_node: 200}}]
  meter: {{readings: "{READINGS}"{meter}}}
  layers:
    - {{layer_name: "r[1-2]", nodes: ["n[1-4]"], count: 500}}
    - {{layer_name: hall, nodes: ALL, count: 1000}}
"""}) | options


def write(cluster, text, mode=0o644):
    draft = cluster.folder / "draft"
    draft.write_bytes(text if isinstance(text, bytes) else text.encode())
    draft.chmod(mode)
    draft.replace(cluster.folder / "readings")


def keep_writing(cluster, text, condition):
    next_second()
    write(cluster, text)
    return condition()


def complaints(cluster):
    return re.findall(r"error: Strata: .*readings.*", cluster.log())


def test_a_racks_reading_holds_back_starts_there_and_in_the_hall(make_cluster):
    cluster = make_cluster(**racks(slurmd=False))
    assert "no reading" in cluster.run("strata show") and shown(cluster)["measured"] is None
    write(cluster, "# from the PDUs\r\n\r\nr1\t0.65 kW\r\n")
    wait_shown(cluster, "power/r1", measured=650, stray=550, over=150, no_reading=False)
    assert shown(cluster)["used"] == 550 and shown(cluster)["unmetered"] == 0
    in_rack, first, second = (cluster.submit(f"-w {node}") for node in ("n1", "n3", "n4"))
    assert [cluster.waits(job) for job in (in_rack, first, second)] == ["Licenses", "", "Licenses"]
    assert "in layer hall" in cluster.run(f"strata why {second}")
    cluster.restart()
    assert cluster.waits(second) == "Licenses"
    write(cluster, "r1 100")
    for job in (in_rack, second):
        cluster.nodes_of(job)


def test_a_stale_or_wild_reading_sheds_nothing_and_a_true_one_does(make_cluster):
    cluster = make_cluster(**racks(", shed: true, max_age: '0:05'"))
    kept, victim, _ = (cluster.start_job(f"-w {node}") for node in ("n1", "n2", "n3"))
    for text in ("r1 65535", "r1 600 {old}", "r1 600 {ahead}"):
        stays(lambda: keep_writing(cluster,
                                   text.format(old=time.time() - 9, ahead=time.time() + 99),
                                   lambda: not shed(cluster)), "the jobs", 4)
        assert shown(cluster, "power/r1")["no_reading"]
    assert 'no_reading{resource="power",layer="r1"} 1' in cluster.run("strata show --prometheus")
    assert len(complaints(cluster)) == 4
    wait_for(lambda: keep_writing(cluster, "r1 600", lambda: shed(cluster)), "a victim")
    stays(lambda: keep_writing(cluster, "r1 600", lambda: shed(cluster) == [victim]), "one", 8)
    assert "power/r1 drew more" in cluster.run(f"strata why {victim}")
    assert cluster.job(kept)["State"] == "RUNNING"


def test_an_overdraw_is_throttled_away(make):
    cluster = make(hall(keys=f'meter: {{readings: "{READINGS}", shed: true}}'))
    fill(cluster)

    def watts():
        total = 200 + 500 + allowed(cluster, "n1") + allowed(cluster, "n2")
        return keep_writing(cluster, f"hall {total}", lambda: total)

    wait_for(lambda: watts() == 2200, "the shares")
    stays(lambda: watts() == 2200 and not shed(cluster), "the shares", 15)
    write(cluster, "hall 1700")
    wait_allowed(cluster, 850, 850)


@pytest.mark.parametrize("spoil, cause", [
    (lambda path: os.mkfifo(path), "not a plain file"),
    (lambda path: path.symlink_to("/dev/zero"), "not a plain file"),
    (lambda path: path.write_text("r1 900\n" * 10 ** 6), "larger than 4 MiB"),
    (lambda path: path.write_text("r1 900\n", "utf-16"), "NUL bytes"),
    (lambda path: path.write_text("r1 900\n") and path.chmod(0o666), "other than root"),
    (lambda path: path.write_text("r1 900\n") and os.chown(path, 65534, 0), "other than root"),
    (lambda path: path.write_text("rack1 900\n"), 'readings:1: "rack1" is no layer'),
])
def test_a_bad_file_gets_one_message_and_stops_nothing(make_cluster, spoil, cause):
    cluster = make_cluster(**racks(", shed: true", slurmd=False))
    wait_for(lambda: complaints(cluster), "word that there is no file")
    write(cluster, "r1 100")
    wait_for(lambda: "all good again" in cluster.log(), "the first file")
    spoil(cluster.folder / "draft")
    (cluster.folder / "draft").replace(cluster.folder / "readings")
    wait_for(lambda: cause in cluster.log(), "the message")
    cluster.start_job("-w n[1-2]")
    stays(lambda: len(complaints(cluster)) == 2 and not shed(cluster), "one message", 3)


@pytest.mark.parametrize("nodes, used", [("true", 500), ("false", 300)])
def test_it_works_beside_the_nodes_meters_or_in_their_place(make_cluster, nodes, used):
    cluster = make_cluster(**racks(f", nodes: {nodes}", kind=Wired, idle=50, settings=METER))
    cluster.start_job("-w n1")
    cluster.draw("n1", 450)
    wait_for(lambda: "CurrentWatts=450" in cluster.run("scontrol show node n1"), "the poll")
    write(cluster, "r2 200")
    wait_shown(cluster, used=used)


class Pdus(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/plain; version=0.0.4")
        self.end_headers()
        self.wfile.write(b'pdu_watts{rack="r1",cord="a"} 200.25\n'
                         b'pdu_watts{rack="r1",cord="b"} 100\n'
                         b'pdu_watts{rack="r2"} NaN\npdu_watts{rack="x\\nhall 999\\ny"} 5\n')

    def log_message(self, *_):
        pass


def test_the_example_fills_the_file_from_prometheus(make_cluster):
    cluster = make_cluster(**racks(slurmd=False))
    address = f"127.0.0.1:{cluster.port + 97}"
    script = PREFIX / "share/doc/slurm-strata/readings-from-prometheus.py"
    command = [sys.executable, script, f"http://{address}", "sum by (rack) (pdu_watts)", "rack",
               cluster.folder / "readings"]
    assert subprocess.run(command, capture_output=True).returncode == 1
    with HTTPServer(("127.0.0.1", 0), Pdus) as pdus:
        threading.Thread(target=pdus.serve_forever, daemon=True).start()
        (cluster.folder / "prometheus.yml").write_text(json.dumps({"scrape_configs": [{
            "job_name": "pdus", "scrape_interval": "1s",
            "static_configs": [{"targets": [f"127.0.0.1:{pdus.server_port}"]}]}]}))
        cluster.spawn("prometheus", os.environ["STRATA_PROMETHEUS"], "--config.file=prometheus.yml",
                      "--storage.tsdb.path=series", f"--web.listen-address={address}")
        wait_for(lambda: not subprocess.run(command, capture_output=True).returncode, "a reading")
        query = f"http://{address}/api/v1/query?query=count(pdu_watts)"
        with urllib.request.urlopen(query) as reply:
            assert json.load(reply)["data"]["result"][0]["value"][1] == "4"
        pdus.shutdown()
    wait_shown(cluster, "power/r1", measured=300)
    assert shown(cluster)["used"] == 200 and len(complaints(cluster)) == 1

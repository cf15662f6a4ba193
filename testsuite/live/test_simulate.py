# SPDX-License-Identifier: GPL-2.0-or-later
"""strata simulate, with its private controller."""
import ctypes
import gzip
import json
import os
import pty
import re
import select
import signal
import socket
import subprocess
import tempfile
from pathlib import Path
from xml.etree import ElementTree

import pytest

from cluster import MAY_READ, PREFIX, TOP, VERSION, is_alive, wait_for
from sites import POWER, TREE
from test_command import write

SITE = {"slurm.conf": "TopologyPlugin=topology/tree\nNodeName=node[01-08] CPUs=4 RealMemory=800\n"
                      "PartitionName=all Nodes=ALL Default=YES MaxTime=600\n",
        "topology.conf": TREE}
HEADER = "Submit|ElapsedRaw|TimelimitRaw|NNodes"

# The third job is too long to pass the second, and the fourth is not. The fifth is too large.
QUEUE = f"""{HEADER}
1000|3600|60|6
1060|1800|30|8
1120|600|120|2
1180|1200|20|2
8200|60|1|9
"""
BUSY = HEADER + "\n" + "".join(f"{1 + 60 * i}|3000|60|{1 + i % 5}\n" for i in range(20000))


def command(*words):
    return [str(word) for word in (PREFIX / "bin/strata", "simulate", "--jobs=-", *words)]


def simulate(jobs, *words, before=(), **options):
    return subprocess.run([*before, *command(*words)], input=jobs, text=True, timeout=300,
                          **{"capture_output": True} | options)


def runs(jobs, *words, **options):
    result = simulate(jobs, "--json", *words, **options)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)["runs"]


def pick(run, *keys):
    return [run[key] for key in keys]


def test_figures_of_a_queue_worked_out_on_paper(tmp_path):
    both = runs(QUEUE, "--stock", write(tmp_path, SITE))
    assert [run["stock"] for run in both] == [False, True]
    for run in both:
        assert pick(run, "jobs", "rejected", "finished", "not_started") == [5, 1, 4, 0]
        assert pick(run, "wait_mean", "wait_p95") == [(3540 + 5280) / 4, 5280]
        assert [pick(size, "min_nodes", "started", "wait_mean") for size in run["sizes"]] == [
            [2, 3, 1760], [8, 1, 3540]]
        assert run["node_hours"] == pytest.approx(11)
        assert run["utilisation"] == pytest.approx(11 / 16)
        assert run["leaves_over_minimum"] == 1 and run["scheduler_cpu"] > 0


def test_until_and_step(tmp_path):
    (run,) = runs(QUEUE, "--until=30m", "--step=120", write(tmp_path, SITE))
    assert pick(run, "seconds", "jobs", "finished", "not_started") == [1800, 4, 1, 2]
    assert run["wait_mean"] == 30
    assert run["utilisation"] == pytest.approx((6 * 30 + 2 * 20) / (8 * 30))


def test_a_cap_holds_and_stock_shows_what_it_would_draw(tmp_path):
    jobs = f"{HEADER}|Licenses\n" + "1|600|10|1|power:full,unknown\n" * 8
    capped, stock = runs(jobs, "--stock", write(tmp_path, SITE | {"resources.yaml": POWER}))
    assert pick(capped["resources"][0], "name", "peak", "capacity") == ["power", 500, 500]
    assert pick(capped, "finished", "wait_mean", "unknown_licence") == [8, 3 * 600 / 8, 8]
    assert stock["resources"][0]["peak"] == (800 if VERSION < (25, 11) else 500)


def test_rates_price_the_history_with_strata_and_without(tmp_path):
    conf = SITE["slurm.conf"].replace("=800", "=800 Gres=gpu:2") + "GresTypes=gpu\n"
    rates = ('- {resource: power, mode: MODE_3, unit: W, layers: [{nodes: "node[01-08]", '
             'count: 2kW}],\n   rates: [{nodes: "node[01-08]", idle: 100, per_cpu: 5, '
             "per_gres: {gpu: 190}}]}\n")
    jobs = f"{HEADER}|AllocTRES\n" + "1|600|10|1|cpu=2,mem=100M,gres/gpu=1\n" * 12
    capped, stock = runs(jobs, "--stock", write(tmp_path, SITE | {
        "slurm.conf": conf, "strata-resources.yaml": rates}))
    assert pick(capped["resources"][0], "peak", "capacity") == [1200, 1200]
    assert (capped["wait_mean"], stock["resources"][0]["peak"]) == (300, 2400)


def test_jobs_share_nodes_by_cpus_memory_and_gpus(tmp_path):
    conf = SITE["slurm.conf"].replace("=800", "=800 Gres=gpu:a100:2")
    conf += "GresTypes=gpu\nSelectTypeParameters=CR_Core_Memory\n"
    write(tmp_path, SITE | {"slurm.conf": conf, "gres.conf": "AutoDetect=nvml\n"})
    for tres, at_once in ("cpu=1,mem=100M", 32), ("cpu=1,mem=300M", 16), (
            "cpu=1,mem=100M,gres/gpu:a100=2", 8):
        (run,) = runs(f"{HEADER}|AllocTRES\n" + f"1|600|10|1|{tres}\n" * 32, "--until=5", tmp_path)
        assert pick(run, "started", "utilisation") == [at_once, at_once / 32]


@pytest.mark.parametrize("mode, finished", [("REQUEUE", 2), ("CANCEL", 1), ("SUSPEND,GANG", 2)])
def test_preemption(tmp_path, mode, finished):
    conf = (f"PreemptType=preempt/partition_prio\nPreemptMode={mode}\n{SITE['slurm.conf']}"
            "PartitionName=high Nodes=ALL PriorityTier=2 PreemptMode=OFF\n")
    (run,) = runs(f"{HEADER}|Partition\n1|3600|60|8|gone\n601|600|10|8|high\n",
                  write(tmp_path, SITE | {"slurm.conf": conf}))
    assert pick(run, "finished", "unknown_partition") == [finished, 1]
    assert run["preemptions"] == ("GANG" not in mode) == ("PreemptMode" not in run["left_out"])


def test_the_example_gives_the_same_twice_and_is_what_its_generator_writes():
    jobs = (TOP / "doc/replay/jobs.txt").read_text()
    assert jobs == subprocess.check_output(["/usr/bin/python3", TOP / "testsuite/bench/queues.py"],
                                           text=True)
    first, second = (run | {"scheduler_cpu": 0} for run in runs(jobs, *[TOP / "doc/replay"] * 2))
    assert first == second and first["finished"] == 200 and first["wait_mean"] > 600
    assert 0.9 < first["resources"][0]["peak"] / first["resources"][0]["capacity"] <= 1


def test_table_picture_and_progress_keep_names_as_text(tmp_path):
    (folder := tmp_path / "<b>&\033[2J").mkdir()
    write(folder, SITE | {"resources.yaml": POWER})
    terminal, its_end = pty.openpty()
    table = simulate(QUEUE + "1|0|1|0\n", folder, capture_output=False, stdout=subprocess.PIPE,
                     stderr=its_end).stdout
    assert "of 5 jobs" in os.read(terminal, 9999).decode()
    assert re.search(r"Utilisation +68.8%", table) and "\033" not in table
    assert "Skipped 1 line of jobs that never ran, the first at line 7" in table
    assert "the first job rejected is at line 6" in table and "QOS, fair-share" in table
    picture = ElementTree.fromstring(simulate(QUEUE, "--svg", "--stock", folder).stdout)
    assert len(picture.findall("{*}polyline")) == 4 and "<b>&?" in "".join(picture.itertext())


@pytest.mark.parametrize("files, words, status, message", [
    ({}, ["--step=0"], 2, "--step is"),
    ({}, ["--until=soon"], 2, "--until is"),
    ({}, ["--json", "--svg"], 2, "not both"),
    ({}, ["/nowhere"], 1, "cannot read /nowhere/slurm.conf"),
    ({"topology.conf": "SwitchName=a Nodse=x\n"}, [], 1, "topology.conf:1: error"),
    ({"slurm.conf": "NodeName=a CPUs=many\n"}, [], 1, "private slurmctld stopped: .*(many|CPUs)"),
    ({"slurm.conf": "NodeName=a\n"}, [], 1, "no partition"),
    ({"slurm.conf": "NodeName=a Features='x\" Port=1 Weight=\"2'\n"}, [], 1, "conf:1: .*quote"),
])
def test_faults_name_their_cause(tmp_path, files, words, status, message):
    result = simulate(QUEUE, *words, write(tmp_path, SITE | files))
    assert result.returncode == status and re.search(message, result.stderr), result.stderr


PROGRAMS = """Epilog EpilogSlurmctld HealthCheckProgram JobCompPassScript MailProg Prolog
    PrologSlurmctld RebootProgram ResumeFailProgram ResumeProgram ResvEpilog ResvProlog
    SlurmctldPrimaryOffProg SlurmctldPrimaryOnProg SrunEpilog SrunProlog SuspendProgram TaskEpilog
    TaskProlog UnkillableStepProgram JobCompLoc PlugStackConfig""".split()
PATHS = """PluginDir SlurmctldLogFile SlurmctldPidFile SlurmdLogFile SlurmdPidFile SlurmdSpoolDir
    SlurmSchedLogFile StateSaveLocation TmpFS BcastExclude AccountingStoragePass""".split()
PORTS = "SlurmctldPort SlurmdPort AccountingStoragePort JobCompPort".split()


def trapped_site(traps, port):
    (traps / "program").write_text("#!/bin/sh\n")
    (traps / "program").chmod(0o755)
    lines = [f"{key}={traps}/program" for key in PROGRAMS]
    lines += [f"{key}={traps}/{key}" for key in PATHS] + [f"{key}={port}" for key in PORTS]
    return SITE | {
        "slurm.conf": "\n".join(lines) + f"""
            SlurmctldHost=localhost(127.0.0.1) AuthType=auth/none AuthInfo=socket={traps}/program
            AuthAltTypes=auth/jwt AuthAltParameters=jwt_key={traps}/program
            AccountingStorageType=accounting_storage/slurmdbd AccountingStorageHost=127.0.0.1
            JobCompType=jobcomp/script JobSubmitPlugins=lua BurstBufferType=burst_buffer/lua
            SlurmctldParameters=enable_configless SuspendTime=1 HealthCheckInterval=1 GresTypes=gpu
            NodeName=DEFAULT Port={port} CPUs=4 State=UNKNOWN Gres=gpu:1
            NodeName=node[01-08] NodeAddr=127.0.0.1 NodeHostname=localhost Port={port} State=IDLE
            PartitionName=all Nodes=ALL Default=YES SuspendTime=1 QOS=normal
            """,
        "gres.conf": f"Name=gpu File={traps}/program\n",
        "plugstack.conf": f"required {traps}/program\n",
        "job_submit.lua": f"os.execute('{traps}/program')\n"}


def test_no_trap_is_sprung(tmp_path):
    (traps := tmp_path / "traps").mkdir()
    libc = ctypes.CDLL(None)
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        write(tmp_path, trapped_site(traps, port))
        watcher = libc.inotify_init()
        assert libc.inotify_add_watch(watcher, bytes(traps), 0xfff) >= 0  # every kind of event
        environment = os.environ | {
            "SLURM_CONF": f"{tmp_path}/slurm.conf", "SLURM_CONF_SERVER": f"127.0.0.1:{port}",
            "SLURM_JWT": "token", "SLURM_SACK_SOCKET": f"{traps}/program"}
        both = runs(QUEUE, "--stock", env=environment)
        assert not select.select([watcher, server], [], [], 0)[0]
        # The traps do work.
        subprocess.run(traps / "program", check=True)
        socket.create_connection(("127.0.0.1", port)).close()
        assert len(select.select([watcher, server], [], [], 0)[0]) == 2
        os.close(watcher)
    for run in both:
        assert run["finished"] == 4
        assert {*PROGRAMS, *PATHS, *PORTS, "AuthType", "NodeAddr", "QOS"} <= set(run["left_out"])


def test_a_plain_user_needs_no_rights(tmp_path):
    user = f"setpriv --reuid=daemon --regid=daemon --clear-groups {MAY_READ}".split()
    assert runs(QUEUE, write(tmp_path, SITE), before=user)[0]["finished"] == 4


def descendants(pid):
    children = [int(child) for path in Path(f"/proc/{pid}/task").glob("*/children")
                for child in path.read_text().split()]
    return children + [below for child in children for below in descendants(child)]


def listening(pids):
    """The addresses, in the kernel's hexadecimal, on which those processes accept TCP."""
    sockets = set()
    for pid in pids:
        sockets |= set(re.findall(r"socket:\[(\d+)", subprocess.run(
            ["ls", "-l", f"/proc/{pid}/fd"], text=True, capture_output=True).stdout))
    rows = [line.split() for name in ("tcp", "tcp6") if (path := Path("/proc/net", name)).exists()
            for line in path.read_text().splitlines()]
    return [row[1].split(":")[0] for row in rows if row[3] == "0A" and row[9] in sockets]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_it_keeps_to_loopback_and_leaves_nothing(tmp_path, how):
    with tempfile.TemporaryDirectory() as scratch, subprocess.Popen(
            command(write(tmp_path, SITE)), stdin=subprocess.PIPE, text=True,
            env=os.environ | {"TMPDIR": scratch},
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        try:
            process.stdin.write(BUSY)
            process.stdin.close()
            wait_for(lambda: list(Path(scratch).glob("*/state/hash.*")), "the first job")
            pids = descendants(process.pid)
            assert len(pids) >= 3 and listening(pids) == ["0100007F"]
            assert [path.stat().st_mode & 0o777 for path in Path(scratch).iterdir()] == [0o700]
        finally:
            process.send_signal(how)
        assert process.wait(60) == -how
        wait_for(lambda: not any(map(is_alive, pids)), "the daemons to end")
        assert how == signal.SIGKILL or not os.listdir(scratch)


XDMOD = ("jobid|jobidraw|cluster|partition|qos|account|group|gid|user|uid|submit|eligible|start|"
         "end|elapsed|exitcode|state|nnodes|ncpus|reqcpus|reqmem|reqtres|alloctres|timelimit|"
         "nodelist|jobname\n")


@pytest.mark.real
@pytest.mark.parametrize("name", [
    "nrel-kestrel-sacct.txt.gz", "nrel-eagle.swf", "jobinfo-sacct-steps.txt",
    "xdmod-sacct-jobs.txt", "xdmod-sacct-edge-cases.txt"])
def test_every_line_of_a_real_history_is_accounted_for(pytestconfig, tmp_path, name):
    path = pytestconfig.getoption("real").parent / "traces" / name
    text = (gzip.open if name.endswith(".gz") else open)(path, "rt").read()
    if name.startswith("xdmod"):
        assert ":1: error: the file has no header" in simulate(text, tmp_path).stderr
        text = XDMOD + text
    result = simulate(text, "--json", "--until=1", write(tmp_path, SITE))
    history = json.loads(result.stdout)["history"]
    lines = [line for line in text.splitlines() if line[:1].isdigit()]
    assert history["jobs"] + sum(skipped["lines"] for skipped in history["skipped"]) == len(lines)
    assert history["jobs"] >= len(lines) / 5


def drawing(watts, count, seconds=3600):
    """Jobs of one node, all submitted at once."""
    return f"{HEADER}|ConsumedEnergyRaw\n" + f"1000|{seconds}|120|1|{watts * seconds}\n" * count


def declared(folder, keys=""):
    """Room for 4 nodes at what they are declared to draw."""
    folder.mkdir(exist_ok=True)
    return write(folder, SITE | {"strata-resources.yaml": (
        f"- {{resource: power, mode: MODE_3, unit: W, {keys} rates: [{{nodes: ['node[01-08]'], "
        "idle: 100, per_node: 900}], layers: [{layer_name: hall, nodes: ['node[01-08]'], "
        "count: 4400}]}\n")})


def test_trust_starts_more_jobs_on_the_same_feed(tmp_path):
    plain, trusted = runs(drawing(400, 8), declared(tmp_path / "plain"), declared(
        tmp_path / "trusted", "minimum: 10%, meter: {trust_after: 10}, enforce: true,"))
    assert pick(plain, "seconds", "shed") == [7200, 0] and plain["measured"]["peak"] == 2000
    # Four start at once, two at 10 minutes, and one at 20; the last when the claims have fallen.
    assert 3600 + 1800 <= trusted["seconds"] <= 3600 + 2100
    assert plain["measured"]["watt_hours"] == 2 * 2000
    assert trusted["measured"] == {"resource": "power", "peak": 3200, "count": 4400,
                                   "watt_hours": trusted["measured"]["watt_hours"],
                                   "seconds_over": 0, "most_over": 0, "unrecorded": 0}


def test_a_ramp_passes_the_cap_and_shedding_ends_that(tmp_path):
    meter = "minimum: 10%, meter: {trust_after: 5, shed: SHED},"
    folders = [declared(tmp_path / shed, meter.replace("SHED", shed)) for shed in ("false", "true")]
    stays, sheds = runs(drawing(1000, 6), "--ramp=15m", *folders)
    assert pick(stays, "shed", "finished") == [0, 6] and stays["measured"]["most_over"] == 1800
    assert stays["measured"]["seconds_over"] > 2000
    assert pick(sheds, "shed", "finished", "preemptions") == [2, 6, 0]
    assert sheds["measured"]["seconds_over"] <= 120 and 0.3 < sheds["node_hours_lost"] < 0.7
    table = simulate(drawing(1000, 6) + "1000|60|1|1|0\n", "--ramp=15m", folders[1]).stdout
    assert re.search(r"Measured peak, with base and idle +[\d.]+ kW\nMinutes over a cap +\d", table)
    assert "Jobs shed" in table and "no ConsumedEnergyRaw, which draw their price: 1." in table


def test_a_limit_is_tried_on_the_history(tmp_path):
    """Its jobs are submitted long before, so Strata plans around it and sheds none."""
    options = ["--limit=power/hall:2.6kW", "--from=30m", "--for=1h", declared(tmp_path)]
    own, stock = runs(drawing(1000, 4), "--stock", "--shed", *options)
    assert pick(own, "seconds", "shed") == [7200, 0] and own["measured"]["seconds_over"] == 0
    assert pick(stock["measured"], "seconds_over", "most_over") == [1800, 1800]
    for wrong, message in [("--limit=power/hal:5", "no layer"), ("--limit=5", "write it as"),
                           ("--limit=power/hall:9kW", "only lower"), ("--shed", "give one")]:
        assert message in simulate(drawing(1000, 4), wrong, tmp_path).stderr


def test_waits_for_tightness_are_counted(tmp_path):
    """Two jobs spoil both leaves for five hours. The third could start loosely at once."""
    queue = f"{HEADER}\n1000|18000|300|3\n1000|18000|300|2\n1060|600|10|3\n9000|60|1|1\n"
    (tight := tmp_path / "tight").mkdir()
    write(tight, SITE | {"slurm.conf": SITE["slurm.conf"]
                         + "SchedulerParameters=strata_tight=leaves@60\n"})
    keys = "longest_tight_wait", "wait_mean", "below_top_switch"
    assert [pick(run, *keys) for run in runs(queue, write(tmp_path, SITE), tight)] == [
        [None, 10, 0], [3000, 910, 0]]


POWER_BY_DEFAULT = ("- {resource: power, mode: MODE_3, default: 100, "
                    "layers: [{layer_name: hall, nodes: ALL, count: 800}]}")
THROTTLED = """\
- {resource: power, mode: MODE_3, minimum: 40%, enforce: true, throttle: {plan_at: 50%},
   rates: [{nodes: ALL, idle: 100, per_cpu: 250}],
   layers: [{layer_name: hall, nodes: ALL, count: 4800}]}
"""


@pytest.mark.parametrize("words, slowdown", [
    ((), 1 / (0.73 + 0.11 * 8 / 15)), (("--speed=linear",), 2), (("--speed=25%:0.7",), 1.25)])
def test_a_slowed_job_runs_longer_by_the_curve(tmp_path, words, slowdown):
    folder = write(tmp_path, SITE | {"strata-resources.yaml": THROTTLED})
    (run,) = runs(f"{HEADER}\n1000|36000|600|8\n", folder, *words)
    assert pick(run, "finished", "node_hours") == [1, 80]
    assert run["speed"] == ("sweep", *words)[-1].split("=")[-1]
    assert run["slowdown_mean"] == run["slowdown_worst"] == pytest.approx(slowdown, 0.001)
    assert pick(run["measured"], "peak", "seconds_over") == [4800, 0]


def test_a_share_under_plain_enforce_slows_a_job_too(tmp_path):
    folder = write(tmp_path, SITE | {
        "strata-resources.yaml": THROTTLED.replace("{plan_at: 50%}", "false")})
    jobs = f"{HEADER}|Licenses\n1000|3600|60|2|power:50%\n1000|3600|60|2|\n"
    (run,) = runs(jobs, folder, "--speed=linear")
    assert pick(run, "node_hours", "slowdown_mean", "slowdown_worst") == [4, 1.5, 2]
    assert 'the speed of the curve "linear"' in simulate(jobs, folder, "--speed=linear").stdout


def test_several_limits_and_a_daily_one_that_sheds_on_each_day(tmp_path):
    folder = write(tmp_path, SITE | {"strata-resources.yaml": POWER_BY_DEFAULT})
    # Each comes at noon, from Friday on, and runs until 17:00.
    jobs = HEADER + "".join(f"\n2027-01-{day:02}T12:00:00|18000|300|8" for day in range(1, 5))
    peak = "--limit=power/hall:50% --from=16:00 --for=1h --repeat={}"

    def waits(*limits):
        return runs(jobs, folder, "--step=600", *" ".join(limits).split())[0]["wait_mean"] / 3600

    assert waits(peak.format("daily")) == 5
    assert waits(peak.format("weekday")) == waits(peak.format("weekend")) == 2.5
    assert waits(peak.format("weekly"), "--limit=power/hall:0 --from=1d --for=1h") == 1.5
    assert "ends the replay and not a limit" in simulate(jobs, folder, "--until=20:00").stderr
    overdrawn = THROTTLED.replace("4800", "8800").replace("minimum: 40%", "minimum: 50%")
    (run,) = runs(jobs.replace("18000|300", "14100|235"), write(tmp_path, {
        "strata-resources.yaml": overdrawn}), "--speed=linear", "--limit=power/hall:4800",
        "--from=12:00", "--for=3h", "--repeat=daily", "--limit=power/hall:800", "--from=16:30",
        "--for=10m", "--repeat=daily", "--shed")
    assert run["shed"] == 4 and run["measured"]["seconds_over"] == 0

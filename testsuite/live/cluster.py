# SPDX-License-Identifier: GPL-2.0-or-later
"""A private Slurm cluster of real daemons, for the tests, the benchmark and the demo."""
from __future__ import annotations

import itertools
import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Callable, Iterable, TypeVar

T = TypeVar("T")
TOP = Path(__file__).resolve().parents[2]
SLURM = Path(os.environ.get("STRATA_SLURM_PREFIX", TOP / "build/root"))
STOCK = Path(os.environ.get("STRATA_SLURM_PLUGINS", SLURM / "lib/slurm"))
PREFIX = Path(os.environ.get("STRATA_PREFIX", SLURM))
STRATA = PREFIX / "lib/slurm-strata"
PATIENCE = float(os.environ.get("STRATA_PATIENCE", 60))  # seconds
LAG = float(os.environ.get("STRATA_LAG", 0))  # seconds that each job takes to leave its nodes
STARTED = ("RUNNING", "CONFIGURING")

# Lets another user reach the build in a private home folder. Slurm looks only at the user id.
MAY_READ = ("--securebits=+no_setuid_fixup --inh-caps=+dac_read_search "
            "--ambient-caps=+dac_read_search")

# Each worker has its own ports, below those that the kernel hands out.
_WORKER = int(os.environ.get("PYTEST_XDIST_WORKER", "gw0")[2:])
_PORTS = itertools.cycle(range(10000 + 2000 * _WORKER, 12000 + 2000 * _WORKER, 100))

FIRST_RELEASE, LAST_RELEASE = "b1645ce", "60c53ac"


def released_prefix(commit: str) -> Path:
    return Path(os.environ["STRATA_RELEASES"], f"released-{commit}", "root")


def slurm_version() -> tuple[int, int]:
    text = subprocess.check_output([SLURM / "sbin/slurmctld", "-V"], text=True)
    major, minor = re.findall(r"\d+", text)[:2]
    return int(major), int(minor)


VERSION = slurm_version()

# Slurm 25.05's own parser does not know that mode.
MODE_3_FILE = "strata-resources.yaml" if VERSION == (25, 5) else "resources.yaml"


def as_a_site_names_them(files: dict[str, str]) -> dict[str, str]:
    return {MODE_3_FILE if name == "resources.yaml" and "MODE_3" in text else name: text
            for name, text in files.items()}


def wait_for(condition: Callable[[], T], what: str, seconds: float = PATIENCE) -> T:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.05)
    return result


def stays(condition: Callable[[], object], what: str, seconds: float) -> None:
    """For what must not happen: the condition holds all that time."""
    until = time.monotonic() + seconds

    def is_over() -> bool:
        has_passed = time.monotonic() > until
        assert condition(), f"it did not last: {what}"
        return has_passed

    wait_for(is_over, what, seconds + PATIENCE)


def wait_until(moment: float) -> None:
    wait_for(lambda: time.time() >= moment, "the clock", max(moment - time.time(), 0) + PATIENCE)


def next_second() -> None:
    """Slurm tells events apart by their seconds, on a clock that lags a little."""
    wait_until(int(time.time()) + 1.05)


def expand(hosts: str) -> list[str]:
    """The names in a hostlist expression."""
    names = []
    for item in re.findall(r"(?:[^,\[]|\[[^\]]*\])+", hosts):
        if not (match := re.search(r"\[([^\]]*)\]", item)):
            names.append(item)
            continue
        for part in match[1].split(","):
            low, _, high = part.partition("-")
            for number in range(int(low), int(high or low) + 1):
                names += expand(f"{item[:match.start()]}{number:0{len(low)}}{item[match.end():]}")
    return names


def is_alive(pid: int) -> bool:
    try:
        return ") Z" not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False


def is_free(port: int) -> bool:
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        return False
    return True


def compile_library(name: str, path: Path) -> Path:
    """Builds one of the C files beside this one."""
    subprocess.run(["cc", "-shared", "-fPIC", "-D_GNU_SOURCE", f"-I{SLURM}/include", "-o", path,
                    Path(__file__).with_name(f"{name}.c")], check=True)
    return path


def preloaded(name: str, folder: Path) -> dict[str, str]:
    """A daemon_env that puts such a file into slurmctld."""
    library = compile_library(name, folder / f"{name}.so")
    return {"LD_PRELOAD": f"{os.environ.get('STRATA_PRELOAD', '')} {library}"}


class Rejected(Exception):
    """A submission failed; the message is the client's."""


class Refused(Exception):
    """slurmctld did not start; the message is its log."""


@dataclass
class Cluster:
    nodes: str = "node[01-08]"
    topology: str | None = None  # tree or block
    files: dict[str, str] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)  # of slurm.conf
    lines: list[str] = field(default_factory=list)  # more of slurm.conf
    node_options: dict[str, str] = field(default_factory=dict)  # by hostlist
    hardware: str = "CPUs=4 RealMemory=4000"
    gpus: int = 0
    strata: bool = True
    prefix: Path = PREFIX  # of the Strata to load
    slurm: Path = SLURM  # the prefix of the Slurm to run
    slurmd: bool = True  # without, jobs are allocated but never launched
    backup: bool = False
    checked: bool = True  # the controller tests its invariants at every step
    sampled: bool = False  # it takes the sampled search however few its nodes
    daemon_env: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if os.environ.get("STRATA_ISOLATED") != "yes":
            raise RuntimeError("run under auxdir/isolate, which keeps the daemons on loopback")
        self.folder = Path(tempfile.mkdtemp(prefix="strata-"))
        self.folder.chmod(0o755)
        self.files = dict(self.files)
        self.port = next(_PORTS)
        self.written: set[str] = set()  # files of resources
        self.expected_up = False
        self.children: dict[str, subprocess.Popen[bytes]] = {}
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("SLURM", "SBATCH"))}
        self.env = inherited | {
            "SLURM_CONF": f"{self.folder}/slurm.conf",
            "SLURM_TIME_FORMAT": "%s",
        }
        self.use_command(self.prefix)
        # A build with sanitizers needs their runtime first in every Slurm program.
        if preload := os.environ.get("STRATA_PRELOAD"):
            self.env |= {"LD_PRELOAD": preload,
                         "ASAN_OPTIONS": f"detect_leaks=0:log_path={self.folder}/sanitizer",
                         "UBSAN_OPTIONS": f"log_path={self.folder}/sanitizer"}
        for name in ("state", "spool"):
            (self.folder / name).mkdir()

    # Configuration

    def use_command(self, prefix: Path) -> None:
        self.env["PATH"] = f"{prefix}/bin:{self.slurm}/bin:{self.slurm}/sbin:{os.environ['PATH']}"

    def _settings(self) -> dict[str, str]:
        here, stock = self.folder, self.slurm / STOCK.relative_to(SLURM)
        settings = {
            "ClusterName": "test", "SlurmctldPort": str(self.port), "SlurmUser": "root",
            "AuthInfo": f"socket={here}/munge.socket", "StateSaveLocation": f"{here}/state",
            "SlurmctldPidFile": f"{here}/slurmctld.pid",
            "SlurmctldLogFile": f"{here}/slurmctld.log",
            "SlurmdSpoolDir": f"{here}/spool/%n", "SlurmdPidFile": f"{here}/spool/%n.pid",
            "SlurmdLogFile": f"{here}/spool/%n.log", "SlurmdParameters": "config_overrides",
            "ProctrackType": "proctrack/linuxproc", "MpiDefault": "none", "MailProg": "/bin/true",
            "SelectType": "select/cons_tres", "SelectTypeParameters": "CR_Core",
            "SchedulerParameters": "bf_interval=1,sched_interval=1,batch_sched_delay=0,"
                                   "sched_min_interval=0,requeue_delay=1",
            "ReturnToService": "2", "KillWait": "2", "PluginDir": str(stock),
        }
        if self.strata:
            settings |= {"PluginDir": f"{self.prefix}/lib/slurm-strata:{stock}",
                         "JobSubmitPlugins": "strata"}
        if self.topology:
            settings["TopologyPlugin"] = f"topology/{self.topology}"
        if self.gpus:
            settings["GresTypes"] = "gpu"
        if not self.slurmd:
            settings |= {"SlurmdTimeout": "0", "ResumeTimeout": "30000"}
        if LAG:
            settings["Epilog"] = f"{here}/lag"
        if self.backup:
            settings |= {"SlurmctldTimeout": "4", "CommunicationParameters": "NoCtldInAddrAny"}
        settings |= self.settings
        switches = ["strata_check"] * self.checked + ["strata_always_sample"] * self.sampled
        # Otherwise a cycle is cut at bf_interval, and on a busy machine leaves jobs unplanned.
        patience = "bf_max_time=300,bf_yield_interval=10000000"
        settings["SchedulerParameters"] = ",".join(
            filter(None, [settings["SchedulerParameters"], patience, *switches * self.strata]))
        return {k: v for k, v in settings.items() if v}

    def _node_lines(self) -> Iterable[str]:
        own = {node: text for hosts, text in self.node_options.items() for node in expand(hosts)}
        gres = f"Gres=gpu:{self.gpus}" if self.gpus else ""
        yield f"NodeName=DEFAULT {self.hardware} {gres}"
        for i, node in enumerate(expand(self.nodes) if own or self.slurmd else [self.nodes]):
            place = (f"NodeHostname=localhost Port={self.port + 1 + i}"
                     if self.slurmd else "State=CLOUD")
            yield f"NodeName={node} NodeAddr=127.0.0.1 {place} {own.get(node, '')}"

    def write_config(self) -> None:
        hosts = ["localhost(127.0.0.1)"] + ["backup(127.0.0.2)"] * self.backup
        lines = [f"SlurmctldHost={host}" for host in hosts]
        lines += [f"{key}={value}" for key, value in self._settings().items()]
        lines += self._node_lines()
        if not any(line.startswith("PartitionName=") for line in self.lines):
            lines.append("PartitionName=all Nodes=ALL Default=YES")
        spank = self.prefix / "lib/slurm-strata/spank_strata.so"
        files = {
            "slurm.conf": "\n".join(lines + self.lines) + "\n",
            "cgroup.conf": "CgroupPlugin=disabled\n",
            "plugstack.conf": f"required {spank}\n" if self.strata and spank.exists() else "",
        }
        if LAG:
            files["lag"] = f"#!/bin/sh\nsleep {LAG}\n"
        if self.gpus:
            files |= {f"gpu{i}": "" for i in range(self.gpus)}
            files["gres.conf"] = f"Name=gpu File={self.folder}/gpu[0-{self.gpus - 1}]\n"
        files |= as_a_site_names_them(self.files)
        for name in self.written - set(files):
            (self.folder / name).unlink(missing_ok=True)
        self.written = {name for name in files if name.endswith("resources.yaml")}
        for name, text in files.items():
            path = self.folder / name
            draft = path.with_name(f".{path.name}")
            draft.write_text(text.replace("@FOLDER@", str(self.folder)))
            draft.chmod(0o755 if text.startswith("#!") else 0o644)
            draft.replace(path)

    # Daemons

    def spawn(self, name: str, *command: str) -> None:
        self.children[name] = subprocess.Popen(
            command, env=self.env, cwd=self.folder, stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, start_new_session=True)

    def start_services(self) -> None:
        key = self.folder / "munge.key"
        key.write_bytes(os.urandom(128))
        key.chmod(0o600)
        self.spawn("munged", "munged", "-F", "-f", f"--key-file={key}",
                   *(f"--{option}={self.folder}/munge.{option.split('-')[0]}"
                     for option in ("socket", "pid-file", "seed-file")))
        wait_for((self.folder / "munge.socket").exists, "munged")

    def start(self) -> Cluster:
        self.write_config()
        self.start_services()
        self.start_controller()
        if self.slurmd:
            for node in expand(self.nodes):
                self.start_node(node)
            wait_for(lambda: set(self.run("sinfo -h -o %t").split()) == {"idle"}, "the nodes")
        return self

    def start_node(self, node: str, *options: str) -> None:
        self.spawn(node, "slurmd", "-D", "-N", node, *options)

    def start_controller(self, meanwhile: Callable[[], None] = lambda: None) -> None:
        """Starts it as a daemon, since only then does a failed reconfigure keep the old one."""
        log, pid_file = self.folder / "slurmctld.log", self.folder / "slurmctld.pid"
        # A killed controller's threads and helpers can outlive it for a moment.
        wait_for(lambda: is_free(self.port), "the controller's port")
        seen = len(self.log())
        pid_file.unlink(missing_ok=True)
        with log.open("a") as errors:
            status = subprocess.run(["slurmctld"], env=self.env | self.daemon_env, stderr=errors,
                                    cwd=self.folder, timeout=PATIENCE).returncode

        def is_up() -> bool:
            text = self.log()[seen:]
            if status or "fatal:" in text or (self.pid() and not is_alive(self.pid())):
                raise Refused(self.log()[seen:])
            return "Running as primary controller" in text

        meanwhile()
        wait_for(is_up, "slurmctld")
        self.expected_up = True
        self.run("squeue")

    def start_backup(self) -> None:
        """Gives it a host name, an address, a log and a pid file of its own."""
        text = (self.folder / "slurm.conf").read_text().replace("slurmctld.", "backup.")
        (self.folder / "backup.conf").write_text(text.replace("=localhost(", "=first("))
        (self.folder / "hosts").write_text("127.0.0.1 localhost\n127.0.0.2 backup\n")
        self.spawn("backup", "unshare", "--uts", "--mount", "sh", "-c",
                   "mount --bind hosts /etc/hosts && hostname backup && "
                   f"exec slurmctld -D -f {self.folder}/backup.conf")
        wait_for(lambda: "running in background mode" in self.log("backup"), "the backup")

    def hand_back(self) -> None:
        """Slurm can let the primary read the state just as the backup replaces it, so it pauses."""
        seen = len(self.log("backup"))

        def await_backup(text: str) -> None:
            wait_for(lambda: text in self.log("backup")[seen:], f"the backup to log {text}")

        def pause() -> None:
            await_backup("RPC: REQUEST_CONTROL")
            os.kill(self.pid(), signal.SIGSTOP)
            try:
                await_backup("running in background mode")
            finally:
                os.kill(self.pid(), signal.SIGCONT)

        self.start_controller(pause)

    def pid(self) -> int:
        try:
            return int((self.folder / "slurmctld.pid").read_text() or 0)
        except FileNotFoundError:
            return 0

    def stop_controller(self, how: signal.Signals = signal.SIGTERM) -> None:
        self.expected_up = False
        if (pid := self.pid()) and is_alive(pid):
            os.kill(pid, how)
            wait_for(lambda: not is_alive(pid), "slurmctld to stop")

    def restart(self, how: signal.Signals = signal.SIGTERM) -> None:
        self.stop_controller(how)
        self.write_config()
        self.start_controller()

    def wait_for_nodes(self) -> None:
        """After a restart, until every slurmd has registered."""
        wait_for(lambda: not re.search(r"unknown|\*", self.run("sinfo -h -o %T")), "the nodes")

    def reconfigure(self) -> bool:
        """Returns whether the controller took the new configuration."""
        self.write_config()
        return self.attempt("scontrol reconfigure").returncode == 0

    def wait_until_saved(self) -> None:
        """Waits for a job state file that was begun after this call."""
        state = self.folder / "state/job_state"
        for _ in range(2):
            since = time.time()
            self.run(f"scancel {self.submit('--hold')}")
            wait_for(lambda: state.exists() and state.stat().st_mtime > since, "a state save")

    def sanitizer_reports(self) -> str:
        return "".join(path.read_text() for path in self.folder.glob("sanitizer*"))

    def stop(self) -> None:
        if self.slurmd and self.pid() and is_alive(self.pid()):
            self.attempt("scancel --signal=KILL --full --me")
        self.stop_controller(signal.SIGKILL)
        for child in self.children.values():
            child.kill()
            child.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def log(self, daemon: str = "slurmctld") -> str:
        path = self.folder / f"{daemon}.log"
        return path.read_text(errors="replace") if path.exists() else ""

    def searches(self) -> tuple[int, int]:
        """How many selections the sampled and the full search have answered, over all restarts."""
        wait_until(int(time.time()) + 1.5)  # The controller logs its counts at each second.
        lives = [re.findall(r"(\d+) sampled searches, (\d+) full", text)
                 for text in re.split(r"Strata \S+: \d+ topologies", self.log())]
        sampled, full = zip((0, 0), *(map(int, counts[-1]) for counts in lives if counts))
        return sum(sampled), sum(full)

    # Clients

    def attempt(self, command: str, user: str | None = None) -> subprocess.CompletedProcess[str]:
        if user:
            command = f"setpriv --reuid={user} --regid=nogroup --clear-groups {MAY_READ} {command}"
        return subprocess.run(shlex.split(command), env=self.env, cwd=self.folder, text=True,
                              capture_output=True, timeout=2 * PATIENCE, stdin=subprocess.DEVNULL)

    def run(self, command: str, user: str | None = None) -> str:
        result = self.attempt(command, user)
        if result.returncode:
            raise Rejected(f"{command}: {result.stderr}{result.stdout}")
        return result.stdout

    def submit(self, options: str, script: str = "exec sleep 900", user: str | None = None) -> int:
        return int(self.run(f"sbatch --parsable -o /dev/null -t60 --wrap={shlex.quote(script)} "
                            f"{options}", user))

    def jobs(self, which: str = "") -> dict[int, dict[str, str]]:
        keys = ["JobArrayID", "State", "Reason", "NodeList", "Licenses", "StartTime", "EndTime",
                "Priority", "JobID"]
        text = self.run(f"squeue -h -t all {which} -O " + ",".join(f"{k}:0^" for k in keys))
        rows = [dict(zip(keys, line.split("^"))) for line in text.splitlines()]
        return {int(row["JobID"]): row for row in rows}

    def job(self, job: int) -> dict[str, str]:
        return self.jobs()[job]

    def comment(self, job: int) -> str:
        records = self.run(f"scontrol show job {job}").split("\n\n")
        record = next(text for text in records if text.startswith(f"JobId={job} "))
        match = re.search(r"SystemComment=(.*)", record)
        return match[1].strip() if match else ""

    def wait_state(self, job: int, *states: str) -> None:
        wait_for(lambda: self.job(job)["State"] in states, f"job {job} to be {states}")

    def nodes_of(self, job: int) -> list[str]:
        """Waits for the job to start."""
        self.wait_state(job, *STARTED)
        return expand(self.job(job)["NodeList"])

    def start_job(self, options: str, script: str = "exec sleep 900") -> int:
        job = self.submit(options, script)
        self.nodes_of(job)
        return job

    def cycles(self) -> list[int]:
        """Of the main scheduler and of backfill."""
        return [int(n) for n in re.findall(r"Total cycles: *(\d+)", self.run("sdiag"))[:2]]

    def settle(self, job: int) -> dict[str, str]:
        """The job once it has started, or both schedulers have passed it over."""
        def has_started() -> bool:
            return self.job(job)["State"] != "PENDING"

        before = self.cycles()
        wait_for(lambda: has_started() or self.job(job)["Reason"] != "None", f"job {job}")
        try:
            wait_for(lambda: has_started() or all(
                now > then for now, then in zip(self.cycles(), before)), "the schedulers", 4)
        except TimeoutError:
            pass  # A scheduler rests when it has seen the queue as it is.
        return self.job(job)

    def pass_cycles(self, count: int) -> None:
        """Waits for so many backfill cycles that begin after this call. A job must be waiting."""
        partition = self.run("sinfo -h -a -o %R").split()[0]
        for _ in range(count):
            before = self.cycles()[1]
            # Backfill rests until something changes.
            self.run(f"scontrol update partition={partition} GraceTime=0")
            wait_for(lambda: self.cycles()[1] > before, "a backfill cycle")

    def expected_start(self, job: int) -> int:
        def start() -> int:
            text = self.job(job)["StartTime"]
            return int(text) if text.isdigit() else 0

        return wait_for(start, "backfill to plan the job")

    def end_of(self, job: int) -> int:
        return int(self.job(job)["EndTime"])

    def waits(self, job: int) -> str:
        """The job's reason for waiting; nothing if it has started."""
        state = self.settle(job)
        return state["Reason"] if state["State"] == "PENDING" else ""

    def cancel(self, *jobs: int) -> None:
        self.run("scancel " + " ".join(map(str, jobs)))
        for job in jobs:
            self.wait_state(job, "CANCELLED")

    def wait_released(self) -> None:
        """A job holds its nodes and charges a little longer than srun or scancel takes."""
        wait_for(lambda: not self.run("squeue -h -t CG"), "the jobs to end")

    def end_requeue_delay(self, job: int) -> None:
        """A node refuses the credentials of the second in which it stopped the job."""
        wait_for(lambda: self.job(job)["State"] != "COMPLETING", f"job {job} to leave")
        next_second()
        result = self.attempt(f"scontrol update job={job} starttime=now")
        assert not result.returncode or self.job(job)["State"] in STARTED, result.stderr

    def layers(self) -> dict[str, tuple[int, int]]:
        """Capacity and use, by resource/layer."""
        rows = re.findall(r"LicenseName=(\S+/\S+)\s+Total=(\S+) Used=(\d+)",
                          self.run("scontrol show licenses"))
        return {name: (int(total) if total.isdigit() else 2**32 - 1, int(used))
                for name, total, used in rows}

    def used(self) -> dict[str, int]:
        return {name: used for name, (_, used) in self.layers().items() if used}

    def wait_used(self, expected: dict[str, int]) -> None:
        try:
            wait_for(lambda: self.used() == expected, "the layers", 15)
        except TimeoutError:
            raise AssertionError(f"the layers hold {self.used()}, not {expected}") from None

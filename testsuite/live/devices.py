# SPDX-License-Identifier: GPL-2.0-or-later
"""Two nodes under enforce. Files stand in for sysfs, and fake_nvml.c for NVIDIA's library."""
import json
import re

import pytest

from cluster import compile_library, wait_for
from hardware import ENFORCE, Wired

POWER = """\
- resource: power
  mode: MODE_3
  rates:
    - {nodes: [n1], per_node: 50, per_cpu: 10, per_gres: {gpu: 400, "gpu:big": 600, shard: 50}}
    - {nodes: [n2], per_cpu: 20, per_gres: {gpu: 200, shard: 50}}
  minimum: 10%
  enforce: true
  layers: [{layer_name: hall, nodes: ["n[1-2]"], count: 100000}]
"""
GPUS = [700, 700, 700, 700]
PACKAGES = [200, 200]
HALF = "--resources=power:50%"

# Two packages of four cores. As on many servers, the kernel numbers them in turn.
CPUINFO = "".join(f"processor\t: {cpu}\nphysical id\t: {cpu % 2}\nsiblings\t: 4\n"
                  f"core id\t\t: {cpu // 2}\ncpu cores\t: 4\n\n" for cpu in range(8))


def zone(package):
    """Zones are not numbered as the packages are."""
    return f"sys/class/powercap/intel-rapl/intel-rapl:{2 - package}"


def hwmon(gpu):
    return f"sys/class/drm/renderD{128 + gpu}/device/hwmon/hwmon{7 - gpu}/power1_cap"


def devices():
    files = {"cpuinfo": CPUINFO, f"{zone(2)}/name": "psys"}
    files |= {f"sys/devices/system/cpu/{name}": "0-7" for name in ("online", "possible")}
    files |= {f"sys/devices/system/cpu/cpu{cpu}/topology/physical_package_id": cpu % 2
              for cpu in range(8)}
    for package in (0, 1):
        files |= {f"{zone(package)}/{name}": text for name, text in {
            "name": f"package-{package}", "enabled": 1, "constraint_0_name": "short_term",
            "constraint_0_power_limit_uw": 240000000, "constraint_1_name": "long_term",
            "constraint_1_power_limit_uw": 200000000, "constraint_1_max_power_uw": 200000000,
        }.items()}
    for gpu in range(4):
        files |= {f"nvml/limit{gpu}": 700000, hwmon(gpu): 700000000,
                  f"{hwmon(gpu)}_default": 700000000, f"{hwmon(gpu)}_min": 0}
    return files


@pytest.fixture(name="make")
def make_enforced(make_cluster, tmp_path):
    """n1 has NVIDIA's GPUs, of which the last is big, and n2 AMD's."""
    compile_library("fake_nvml", tmp_path / "libnvidia-ml.so.1")
    names = [f"nvidia{gpu}" for gpu in range(4)] + [f"renderD{128 + gpu}" for gpu in range(4)]
    for name, device in zip(names, ("null", "zero", "full", "random") * 2):
        (tmp_path / name).symlink_to(f"/dev/{device}")
    gres = (f"NodeName=n1 Name=gpu Type=small File={tmp_path}/nvidia[0-2]\n"
            f"NodeName=n1 Name=gpu Type=big File={tmp_path}/nvidia3\n"
            f"NodeName=n2 Name=gpu File={tmp_path}/renderD[128-131]\n"
            "NodeName=n2 Name=shard Count=8\n")

    def start(resources=POWER, settings=None, files=None, hardware=None, **options):
        return make_cluster(**dict(
            kind=Wired, nodes="n[1-2]", hardware="Sockets=2 CoresPerSocket=4 RealMemory=4000",
            node_options={"n1": "Gres=gpu:small:3,gpu:big:1", "n2": "Gres=gpu:4,shard:8"},
            settings=ENFORCE | {"GresTypes": "gpu,shard"} | (settings or {}),
            devices=devices() | (hardware or {}),
            files={"strata-resources.yaml": resources, "gres.conf": gres} | (files or {}),
            node_env={"n1": f"LD_LIBRARY_PATH={tmp_path}"}) | options)

    yield start
    for cluster in make_cluster.made:
        print(node_log(cluster, "n1")[-3000:], node_log(cluster, "n2")[-3000:])


def load_strata(cluster, wanted):
    """In the controller only: each slurmd keeps its plugin."""
    cluster.strata = wanted
    cluster.settings["PrEpPlugins"] = ENFORCE["PrEpPlugins"] if wanted else ""
    cluster.restart()


def node_log(cluster, node):
    return cluster.log(f"spool/{node}")


def limits(cluster, node):
    """In watts: the GPUs', and the packages'."""
    return ([cluster.get(node, f"nvml/limit{gpu}") / 1e3 if node == "n1"
             else cluster.get(node, hwmon(gpu)) / 1e6 for gpu in range(4)],
            [cluster.get(node, f"{zone(package)}/constraint_1_power_limit_uw") / 1e6
             for package in (0, 1)])


def launch(cluster, options):
    """Returns once the job's script runs, which is after every prolog."""
    job = cluster.submit(options, "echo $$ >pid.$SLURM_JOB_ID; exec sleep 900")
    wait_for(lambda: pid_of(cluster, job), f"job {job} to run")
    return job


def pid_of(cluster, job):
    path = cluster.folder / f"pid.{job}"
    return path.exists() and int(path.read_text() or 0)


def end(cluster, job):
    cluster.cancel(job)
    cluster.wait_released()


def text_of(path):
    try:
        return path.read_text()
    except FileNotFoundError:
        return ""


def is_untouched(cluster):
    return (limits(cluster, "n1") == limits(cluster, "n2") == (GPUS, PACKAGES)
            and not any(re.search("(?m)^device", text_of(path))
                        for path in cluster.folder.glob("spool/*/strata_holds")))


def unenforced(cluster):
    """The nodes that strata show names as unable to hold a job."""
    return json.loads(cluster.run("strata show --json"))["resources"][0]["nodes_unenforced"]


def wait_answered(cluster):
    """Until both nodes have said what they can take off."""
    path = cluster.folder / "state/strata_reach"
    wait_for(lambda: path.exists() and re.search(r"n\[1-2\]|n1\n.*n2", path.read_text()),
             "the nodes' answers")

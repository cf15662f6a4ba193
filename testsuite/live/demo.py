# SPDX-License-Identifier: GPL-2.0-or-later
"""The cluster of "auxdir/run demo" and "auxdir/run shell"."""
import os
import re
import subprocess
import sys
from typing import Callable, TypeVar

from cluster import TOP, Cluster, Rejected, wait_for
from hardware import ENFORCE, Wired

C = TypeVar("C", bound=Cluster)
EXAMPLE = TOP / "doc/example"
GPU_LIMIT = "sys/class/drm/renderD{}/device/hwmon/hwmon0/power1_cap"


def show(cluster: Cluster, command: str) -> None:
    print(f"\n$ {command}")
    print(cluster.run(command), end="")


def submit(cluster: Cluster, options: str) -> int:
    print(f"$ sbatch {options}")
    try:
        job = cluster.submit(options)
    except Rejected as error:
        print("    rejected:", str(error).split("Strata: ")[1].splitlines()[0])
        return 0
    state = cluster.settle(job)
    print(f"    job {job}", f"waits ({state['Reason']})" if state["State"] == "PENDING"
          else f"runs on {state['NodeList']}")
    return job


def demonstrate(cluster: Cluster) -> None:
    print("Two racks of 8 CPU nodes, and two of 8 nodes with 4 GPUs each.\n"
          "The files are in doc/example.\n")
    first = submit(cluster, "--exclusive -N6 --gpus-per-node=4")
    submit(cluster, "--exclusive -N4 --resources=power:full_node,solver:2")
    submit(cluster, "--gpus=1 -c8")
    submit(cluster, "--exclusive -N2 --gpus-per-node=4 --resources=power:70%")
    waiting = submit(cluster, "--exclusive -N4 --gpus-per-node=4")
    submit(cluster, "--exclusive -N2")
    submit(cluster, "--exclusive -N16 --gpus-per-node=4")
    show(cluster, "squeue -o '%.3i %.8T %.16N %.22W %r'")
    show(cluster, "strata show")
    show(cluster, f"strata why {waiting}")
    print(f"\n$ scancel {first}")
    cluster.cancel(first)
    cluster.nodes_of(waiting)
    print(f"    job {waiting} now runs on {cluster.job(waiting)['NodeList']}")


def open_shell(cluster: Cluster) -> None:
    print("Try: sbatch -N4 --gpus-per-node=2 --wrap 'sleep 600'; strata show\n"
          f"The configuration is in {cluster.folder}. Leave with exit.")
    env = cluster.env | {"PS1": r"(strata) \W\$ "}
    del env["SLURM_TIME_FORMAT"]
    subprocess.run(["bash", "--norc", "-i"], env=env, cwd=cluster.folder, check=False)


def example_cluster() -> Cluster:
    files = {name: (EXAMPLE / name).read_text() for name in os.listdir(EXAMPLE)}
    files |= {f"gpu{i}": "" for i in range(4)}
    files["gres.conf"] = "NodeName=node[17-32] Name=gpu File=@FOLDER@/gpu[0-3]\n"
    return Cluster(nodes="node[01-32]", topology="block", files=files,
                   hardware="CPUs=32 RealMemory=4000", settings={"GresTypes": "gpu"},
                   node_options={"node[17-32]": "Gres=gpu:4"})


def throttled_cluster() -> Wired:
    """The hall of doc/throttle.md, with files in place of its GPUs' limits."""
    page = (TOP / "doc/throttle.md").read_text()
    cluster = Wired(
        nodes="gpu[1-6]", hardware="CPUs=1 Gres=gpu:4", settings=ENFORCE | {"GresTypes": "gpu"},
        files={"strata-resources.yaml": re.findall(r"```yaml\n(.*?)```", page, re.S)[0],
               "gres.conf": "Name=gpu File=@FOLDER@/renderD[128-131]\n"},
        devices={GPU_LIMIT.format(gpu) + end: watts for gpu in range(128, 132) for end, watts in (
            ("", "700000000"), ("_default", "700000000"), ("_min", "0"))})
    for gpu, device in enumerate(("null", "zero", "full", "random"), 128):
        (cluster.folder / f"renderD{gpu}").symlink_to(f"/dev/{device}")
    return cluster


def show_a_cut(cluster: Wired) -> None:
    def await_limit(microwatts: int) -> None:
        wait_for(lambda: all(cluster.get(f"gpu{i}", GPU_LIMIT.format(128)) == microwatts
                             for i in range(1, 7)), "the limits", 120)
        print(f"    each GPU is held to {microwatts / 1e6:g} W")

    print("A hall of six nodes under throttle. Files stand in for the GPUs' limits.\n")
    jobs = [submit(cluster, "--gpus=4") for _ in range(6)]
    wait_for(lambda: cluster.run("squeue -h -o %T%r") == 6 * "RUNNINGNone\n", "the prologs")
    show(cluster, "strata limit power/hall 70% --shed")
    await_limit(368800000)
    show(cluster, "strata show")
    show(cluster, "strata limit --clear power/hall")
    print("    the shares rise by 10 points in 10 s", flush=True)
    await_limit(700000000)
    show(cluster, f"strata why {jobs[0]}")
    running = sum(job["State"] == "RUNNING" for job in cluster.jobs().values())
    print(f"\nAll {running} jobs still run.")


def with_cluster(cluster: C, use: Callable[[C], None]) -> None:
    print(f"Starting munged, slurmctld and a slurmd for each of {cluster.nodes}, on loopback only.",
          flush=True)
    try:
        cluster.start()
        use(cluster)
    finally:
        cluster.stop()
    print("\nThe cluster has stopped.\n")


def main() -> None:
    with_cluster(example_cluster(), open_shell if sys.argv[1] == "shell" else demonstrate)
    if sys.argv[1] != "shell":
        with_cluster(throttled_cluster(), show_a_cut)


if __name__ == "__main__":
    main()

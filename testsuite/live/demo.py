# SPDX-License-Identifier: GPL-2.0-or-later
"""The cluster of "auxdir/run demo" and "auxdir/run shell"."""
import os
import subprocess
import sys

from cluster import TOP, Cluster, Rejected

EXAMPLE = TOP / "doc/example"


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
    print("Four racks of 8 nodes, in two rows; the files are in doc/example.\n")
    first = submit(cluster, "--exclusive -N8 --resources=power:full_node")
    submit(cluster, "--exclusive -N4 --resources=power:full_node,solver:2")
    submit(cluster, "--exclusive -N6 --resources=power:gpu_node")
    waiting = submit(cluster, "--exclusive -N8 --resources=power:full_node")
    submit(cluster, "--exclusive -N2")
    submit(cluster, "--exclusive -N32 --resources=power:full_node")
    show(cluster, "squeue -o '%.3i %.8T %.16N %.22W %r'")
    show(cluster, "strata show")
    show(cluster, f"strata why {waiting}")
    print(f"\n$ scancel {first}")
    cluster.cancel(first)
    cluster.nodes_of(waiting)
    print(f"    job {waiting} now runs on {cluster.job(waiting)['NodeList']}")


def open_shell(cluster: Cluster) -> None:
    print("Try: sbatch -N4 --resources=power:full_node --wrap 'sleep 600'; strata show\n"
          f"The configuration is in {cluster.folder}. Leave with exit.")
    env = cluster.env | {"PS1": r"(strata) \W\$ "}
    del env["SLURM_TIME_FORMAT"]
    subprocess.run(["bash", "--norc", "-i"], env=env, cwd=cluster.folder, check=False)


def main() -> None:
    print("Starting munged, slurmctld and 32 slurmd, on loopback only.", flush=True)
    cluster = Cluster(nodes="node[01-32]", topology="block",
                      files={name: (EXAMPLE / name).read_text() for name in os.listdir(EXAMPLE)})
    try:
        cluster.start()
        (open_shell if sys.argv[1] == "shell" else demonstrate)(cluster)
    finally:
        cluster.stop()
    print("\nThe cluster has stopped.")


if __name__ == "__main__":
    main()

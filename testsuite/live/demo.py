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


def main() -> None:
    print("Starting munged, slurmctld and 32 slurmd, on loopback only.", flush=True)
    cluster = example_cluster()
    try:
        cluster.start()
        (open_shell if sys.argv[1] == "shell" else demonstrate)(cluster)
    finally:
        cluster.stop()
    print("\nThe cluster has stopped.")


if __name__ == "__main__":
    main()

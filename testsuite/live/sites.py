# SPDX-License-Identifier: GPL-2.0-or-later
"""The small sites that the live tests share. All have node[01-08]."""
TREE = """\
SwitchName=s1 Nodes=node[01-04]
SwitchName=s2 Nodes=node[05-08]
SwitchName=top Switches=s[1-2]
"""

BLOCKS = """\
BlockName=b1 Nodes=node[01-04]
BlockName=b2 Nodes=node[05-08]
BlockSizes=4,8
"""

# A rack has room for 3 full nodes, and the hall for 5.
POWER = """\
- resource: power
  mode: MODE_3
  variables: [{name: full, value: 100}]
  layers:
    - {layer_name: r1, nodes: ["node[01-04]"], count: 300}
    - {layer_name: r2, nodes: ["node[05-08]"], count: 300}
    - {layer_name: hall, nodes: ["node[01-08]"], count: 500}
"""

SEATS = """\
- resource: seat
  mode: MODE_1
  layers:
    - {layer_name: east, nodes: ["node[01-04]"], count: 2}
    - {layer_name: campus, nodes: ["node[01-08]"], count: 2}
"""

LINKS = """\
- resource: link
  mode: MODE_2
  layers:
    - {layer_name: r1, nodes: ["node[01-04]"], count: 3}
    - {layer_name: r2, nodes: ["node[05-08]"], count: 3}
    - {layer_name: core, nodes: ["node[01-08]"], count: 4}
"""

RESOURCES = POWER + SEATS + LINKS

# Backfill gives a --time-min job its whole limit once it has started.
SOFT_LIMITS = {"SchedulerParameters": "bf_interval=1,batch_sched_delay=0,time_min_as_soft_limit"}

# Only backfill starts jobs.
BY_BACKFILL = {"SchedulerParameters": "bf_interval=1,defer,sched_interval=-1"}

# It lasts until the file go exists.
SLOW_EPILOG = "#!/bin/sh\nfor i in $(seq 900); do [ -e @FOLDER@/go ] || sleep .1; done\n"

# A quarter of the cap of hall(), on each node.
FULL = "--exclusive --resources=power:1000"


def site(topology="tree", resources=RESOURCES, **options):
    files = {"resources.yaml": resources} if resources else {}
    if topology:
        files["topology.conf"] = TREE if topology == "tree" else BLOCKS
    return options | dict(topology=topology, files=files | options.get("files", {}))


def single_cap(mode, count):
    """A resource r with one layer, all, for tests that hold in every mode on one-node jobs."""
    return (f"- resource: r\n  mode: MODE_{mode}\n  layers:\n"
            f"    - {{layer_name: all, nodes: [\"node[01-08]\"], count: {count}}}\n")


def hall(count=4000, **options):
    """n[0-7] under one cap of power, with no slurmd."""
    resources = ("- resource: power\n  mode: MODE_3\n  layers:\n"
                 f"    - {{layer_name: hall, nodes: [\"n[0-7]\"], count: {count}}}\n")
    return dict(nodes="n[0-7]", slurmd=False, files={"resources.yaml": resources}) | options


# The hall leaves 12,000 for jobs, and each rack 5,000.
RATES = """\
- resource: power
  mode: MODE_3
  unit: W
  rates:
    - {nodes: ["gpu[1-4]"], idle: 1000, per_cpu: 2.5, per_gres: {gpu: 300, "gpu:h100": 500}}
    - {nodes: ["cpu[1-4]"], idle: 100, per_node: 40, per_cpu: 4}
  layers:
    - {layer_name: "rack[1-2]", nodes: ["gpu[1-2],cpu[1-2],gpu[3-4],cpu[3-4]"], count: 7.2kW}
    - {layer_name: hall, nodes: ["gpu[1-4]", "cpu[1-4]"], count: 16.4 kW}
"""

FEEDS = """\
- resource: feed
  mode: MODE_3
  follows: power
  layers:
    - {layer_name: A, nodes: ["gpu[1,3]"], count: 5kW}
    - {layer_name: B, nodes: ["gpu[2,4]"], count: 5kW}
"""


def rated(resources=RATES, **options):
    """gpu[1-4], with 4 GPUs and 8 cores of 2 threads, and cpu[1-4], with 8 cores."""
    gpu = "Sockets=2 CoresPerSocket=4 ThreadsPerCore=2 Gres=gpu:h100:4"
    files = {"strata-resources.yaml": resources,
             "gres.conf": "NodeName=gpu[1-4] Name=gpu Type=h100 File=@FOLDER@/dev[0-3]\n"}
    files |= {f"dev{i}": "" for i in range(4)}
    return dict(nodes="cpu[1-4],gpu[1-4]", hardware="RealMemory=4000", slurmd=False,
                node_options={"gpu[1-4]": gpu, "cpu[1-4]": "Sockets=2 CoresPerSocket=4"}
                ) | options | dict(files=files | options.get("files", {}),
                                   settings={"GresTypes": "gpu"} | options.get("settings", {}))


def units(noun, size, prefix):
    return "".join(
        f'      - {{{noun}: {prefix}{i // size}, nodes: "n[{i:02}-{i + size - 1:02}]"}}\n'
        for i in range(0, 16, size))


def pods(leaf=4):
    """n[00-15] in leaves of that size, under two pods of 8."""
    half = 8 // leaf
    return ("- topology: net\n  tree:\n    switches:\n" + units("switch", leaf, "s")
            + f'      - {{switch: p0, children: "s[0-{half - 1}]"}}\n'
              f'      - {{switch: p1, children: "s[{half}-{2 * half - 1}]"}}\n'
              '      - {switch: top, children: "p[0-1]"}\n')


def racks(sizes="4", key="  fabric: net\n"):
    """The same nodes in base blocks of 4."""
    return (f"- topology: racks\n{key}  block:\n    block_sizes: [{sizes}]\n    blocks:\n"
            + units("block", 4, "b"))


def sixteen(topologies, scheduler="", **options):
    """n[00-15], with no slurmd."""
    parameters = ("bf_interval=1,sched_interval=1,batch_sched_delay=0,sched_min_interval=0,"
                  f"requeue_delay=1,{scheduler}")
    return dict(nodes="n[00-15]", slurmd=False) | options | dict(
        topology="block" if topologies.startswith("- topology: racks") else "tree",
        files={"topology.yaml": topologies} | options.get("files", {}),
        settings={"SchedulerParameters": parameters} | options.get("settings", {}))


def power(*layers):
    """A file with a layer for each hostlist and count."""
    return {"resources.yaml": "- resource: power\n  mode: MODE_3\n  layers:\n" + "".join(
        f'    - {{nodes: ["{nodes}"], count: {count}}}\n' for nodes, count in layers)}

# SPDX-License-Identifier: GPL-2.0-or-later
"""A cluster whose every slurmd has a /sys of plain files, in place of meters and devices."""
from __future__ import annotations

import json
import re
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cluster import Cluster, expand, wait_for

METER = {"AcctGatherEnergyType": "acct_gather_energy/pm_counters", "AcctGatherNodeFreq": "2"}
ENFORCE = {"PrologFlags": "Alloc", "PrEpPlugins": "prep/script,prep/strata"}
POWER_FILE = "sys/cray/pm_counters/power"


@dataclass
class Wired(Cluster):
    idle: int = 100  # watts, that each node draws at first
    devices: dict[str, str] = field(default_factory=dict)  # files that each node has at first
    node_env: dict[str, str] = field(default_factory=dict)  # by node: NAME=VALUE ...

    def path(self, node: str, name: str) -> Path:
        return self.folder / "hardware" / node / name

    def put(self, node: str, name: str, text: object) -> None:
        path = self.path(node, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name("draft")
        draft.write_text(f"{text}\n")
        draft.replace(path)

    def get(self, node: str, name: str) -> int:
        """A writer may just have emptied the file."""
        words = wait_for(lambda: self.path(node, name).read_text().replace("\0", " ").split(), name)
        return int(words[0])

    def draw(self, nodes: str, watts: int) -> None:
        for node in expand(nodes):
            self.put(node, POWER_FILE, f"{watts} W")

    def start_node(self, node: str, *options: str) -> None:
        home = self.path(node, "")
        if not home.exists():
            self.draw(node, self.idle)
            for name, text in ({"sys/cray/pm_counters/energy": "1 J"} | self.devices).items():
                self.put(node, name, text)
        cpus = "mount --bind cpuinfo /proc/cpuinfo &&" if "cpuinfo" in self.devices else ""
        self.spawn(node, "unshare", "--mount", "sh", "-c",
                   f"cd {home} && mount --bind sys /sys && {cpus} exec env NODE_FILES={home} "
                   f"{self.node_env.get(node, '')} slurmd -D -N {node} {' '.join(options)}")

    def kill_node(self, node: str) -> None:
        self.children[node].kill()
        self.children[node].wait()
        # Slurm tells one slurmd from the next only by the second in which it started.
        ended = int(time.time())
        wait_for(lambda: int(time.time()) > ended, "the next second")


def shed(cluster: Cluster) -> list[int]:
    """The jobs that the log says were shed, in order."""
    return [int(job) for job in re.findall(r"Strata: shed JobId=(\d+)", cluster.log())]


def shown(cluster: Cluster, name: str = "power/hall") -> dict[str, Any]:
    """A layer as strata show has it, with its resource's count of unmetered nodes."""
    resources = json.loads(cluster.run("strata show --json"))["resources"]
    return next(dict(layer, unmetered=resource["unmetered"]) for resource in resources
                for layer in resource["layers"] if f"{resource['name']}/{layer['name']}" == name)


def wait_shown(cluster: Cluster, name: str = "power/hall", **expected: object) -> None:
    def seen() -> dict[str, object]:
        layer = shown(cluster, name)
        return {key: layer[key] for key in expected}

    try:
        wait_for(lambda: seen() == expected, name)
    except TimeoutError:
        raise AssertionError(f"{name} shows {seen()}, not {expected}") from None

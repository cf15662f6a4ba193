# SPDX-License-Identifier: GPL-2.0-or-later
"""Four nodes with meters, for the tests of claims and of shedding."""
import json

from hardware import METER, Wired

TRUST = "{trust_after: '0:04'}"
SHED = "{shed: true}"
PERIOD = int(METER["AcctGatherNodeFreq"])


def metered(meter="true", count=1600, more="", **options):
    """n[1-4]. A whole node costs 400 above an idle of 100, so a reading above 1,000 is wild."""
    resources = f"""\
- resource: power
  mode: MODE_3
  unit: W
  rates: [{{nodes: ["n[1-4]"], idle: 100, per_cpu: 100}}]
  minimum: 25%
  meter: {meter}
  layers: [{{layer_name: hall, nodes: ["n[1-4]"], count: {count}}}]
{more}"""
    return dict(kind=Wired, nodes="n[1-4]") | options | dict(
        files={"strata-resources.yaml": resources} | options.get("files", {}),
        settings=METER | options.get("settings", {}))


def draws(cluster):
    return json.loads(cluster.run("strata show --jobs --json"))["jobs"]


def start_on(cluster, *nodes, options="--exclusive"):
    return [cluster.start_job(f"-w {node} {options}") for node in nodes]

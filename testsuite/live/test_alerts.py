# SPDX-License-Identifier: GPL-2.0-or-later
"""The example alerts, by promtool."""
import json
import os
import re
import subprocess

import pytest

from cluster import PREFIX, TOP

RULES = PREFIX / "share/doc/slurm-strata/alerts.yml"
HALL = '{resource="power",layer="hall"}'

# The series that raise it, and the change to them that does not.
CASES = {
    "StrataLayerOver": ({f"strata_layer_over{HALL}": 200}, {f"strata_layer_over{HALL}": 0}),
    "StrataDrawOverLimit": ({f"strata_layer_measured{HALL}": 901, f"strata_layer_limit{HALL}": 900},
                            {f"strata_layer_measured{HALL}": 900}),
    "StrataOverrunBeforeWindow": (
        {f"strata_layer_overrun{HALL}": 5,
         f"strata_layer_next_window_timestamp_seconds{HALL}": 7 * 3600 + 600},
        {f"strata_layer_next_window_timestamp_seconds{HALL}": 8 * 3600}),
    "StrataLayerHoldsJobs": ({f"strata_layer_waiting_jobs{HALL}": 1},
                             {f"strata_layer_waiting_jobs{HALL}": 0}),
    "StrataNodesUnmetered": ({"strata_unmetered_nodes": 2}, {"strata_unmetered_nodes": 0}),
    "StrataLayerUnmetered": ({f"strata_layer_no_reading{HALL}": 1},
                             {f"strata_layer_no_reading{HALL}": 0}),
    "StrataNodesUncapped": ({'strata_nodes_in_no_layer{resource="power"}': 1},
                            {'strata_nodes_in_no_layer{resource="power"}': 0}),
    "StrataNodesUnenforced": ({"strata_nodes_unenforced": 1}, {"strata_nodes_unenforced": 0}),
    "StrataLastGoodFile": ({"strata_last_good_file": 1}, {"strata_last_good_file": 0}),
    "StrataFilesDiffer": ({"strata_files_differing": 1}, {"strata_files_differing": 0}),
    "StrataMetricsMissing": ({"up": 1}, {f"strata_layer_capacity{HALL}": 1}),
}


def case(alert, series, firing):
    return {"interval": "1m",
            "input_series": [{"series": name, "values": f"{value}+0x420"}
                             for name, value in series.items()],
            "promql_expr_test": [{
                "expr": f'count(ALERTS{{alertname="{alert}",alertstate="firing"}}) or vector(0)',
                "eval_time": "7h", "exp_samples": [{"labels": "{}", "value": firing}]}]}


@pytest.mark.parametrize("alert", CASES)
def test_alert_fires_and_rests(tmp_path, alert):
    firing, calm = CASES[alert]
    (tmp_path / "test.yml").write_text(json.dumps({
        "rule_files": [str(RULES)],
        "tests": [case(alert, firing, 1), case(alert, firing | calm, 0)]}))
    result = subprocess.run([os.environ["STRATA_PROMTOOL"], "test", "rules", tmp_path / "test.yml"],
                            capture_output=True, text=True, timeout=60)
    assert result.returncode == 0, result.stdout + result.stderr


def test_every_alert_is_tested_and_uses_real_metrics():
    rules = RULES.read_text()
    assert set(re.findall(r"alert: (\w+)", rules)) == set(CASES)
    gauges = re.findall(r'"strata_(\w+)"', (TOP / "src/cli/show/metrics.c").read_text())
    gaps = re.findall(r'{ "(\w+)",', (TOP / "src/cli/show/gaps.c").read_text())
    assert set(re.findall(r"strata_(\w+)", rules)) <= set(gauges + gaps)

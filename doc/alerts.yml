# SPDX-License-Identifier: GPL-2.0-or-later
# Example alerts for the metrics of `strata show --prometheus`.
groups:
  - name: strata
    rules:
      - alert: StrataLayerOver
        expr: strata_layer_over > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.resource }}/{{ $labels.layer }} is {{ $value }} over its capacity"

      - alert: StrataDrawOverLimit
        expr: strata_layer_measured > strata_layer_limit
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.resource }}/{{ $labels.layer }} draws more than its limit"

      - alert: StrataOverrunBeforeWindow
        expr: >-
          strata_layer_overrun > 0
          and strata_layer_next_window_timestamp_seconds - time() < 1800
        labels: {severity: warning}
        annotations:
          summary: "Jobs past their time limits hold {{ $labels.resource }}/{{ $labels.layer }}, and a window is near"

      - alert: StrataLayerHoldsJobs
        expr: strata_layer_waiting_jobs > 0
        for: 6h
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.resource }}/{{ $labels.layer }} has held jobs for 6 hours"

      - alert: StrataNodesUnmetered
        expr: strata_unmetered_nodes > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} nodes have no usable reading"

      - alert: StrataLayerUnmetered
        expr: strata_layer_no_reading > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.resource }}/{{ $labels.layer }} has no usable reading; see slurmctld's log"

      - alert: StrataNodesUncapped
        expr: strata_nodes_in_no_layer > 0 or strata_nodes_with_no_rate > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Jobs on {{ $value }} nodes pay no {{ $labels.resource }}; strata show names them"

      - alert: StrataNodesUnenforced
        expr: strata_nodes_unenforced > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} nodes cannot hold jobs to their prices; strata show names them"

      - alert: StrataLastGoodFile
        expr: strata_last_good_file > 0
        labels: {severity: warning}
        annotations:
          summary: "The resource file has errors, so the last good one is in force; run strata check"

      - alert: StrataFilesDiffer
        expr: strata_files_differing > 0
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: "The files are not what slurmctld has in force; run strata check and reconfigure"

      - alert: StrataMetricsMissing
        expr: absent(strata_layer_capacity)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "strata show --prometheus has given no layers for 10 minutes"

groups:
  - name: errand-alerts
    rules:
      - alert: ErrandNoGuard
        expr: absent(up{job="errand", service="host-guard"} == 1)
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No host-guard answers, so no run can move. Read its log.

      - alert: ErrandUnstaffed
        expr: max by (service, pool) (errand_unstaffed) == 1
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Work waits for a {{ $labels.service }}{{ with $labels.pool }} of the pool {{ . }}{{ end }}. Start one.

      - alert: ErrandProcessDown
        expr: up{job="errand"} == 0
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: The {{ $labels.service }} at {{ $labels.instance }} does not answer. Read its log.

      - alert: ErrandBacklog
        expr: sum by (pool) (errand_queue_depth) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The pool {{ $labels.pool }} has had a queue for 15 minutes. Add workers, or raise its concurrency.

      - alert: ErrandTakeovers
        expr: sum by (role, pool) (increase(errand_takeovers_total[10m])) > 0
        # Longer than the window, so one lost process is not enough.
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Agents keep losing their {{ $labels.role }} process. Look for kills at the memory limit.

      - alert: ErrandModelFailing
        # `unless`, because a model that never answers may have no timed call to divide by.
        expr: |
          sum by (model) (rate(errand_model_failures_total[5m])) > 0
          unless sum by (model) (rate(errand_model_failures_total[5m]))
            < 0.2 * sum by (model) (rate(errand_model_call_duration_seconds_count[5m]))
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: A fifth or more of the calls to {{ $labels.model }} fail. The dashboard shows how.

      - alert: ErrandProviderRefuses
        expr: sum by (model, kind) (increase(errand_model_failures_total{kind=~"quota|fatal"}[15m])) > 0
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.model }} fails in a way that no retry mends ({{ $labels.kind }}). Check its key and credit."

      - alert: ErrandRunsFailing
        expr: |
          sum by (task) (task_status:errand_runs:increase1h{status=~"rejected|stopped|failed"}) >= 5
          > sum by (task) (task_status:errand_runs:increase1h) / 2
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Most runs of {{ $labels.task }} end with no result. `errand show` gives the reason for each.

      - alert: ErrandSpendingFast
        # Set this to suit your budget.
        expr: sum(task_role:errand_cost_usd:increase1h) > 50
        labels: { severity: warning }
        annotations:
          summary: More than $50 was spent in the last hour. The dashboard shows on what.

      - alert: ErrandApiFailing
        expr: |
          sum(rate(errand_api_requests_total{status=~"5.."}[5m])) > 0.05 * sum(rate(errand_api_requests_total[5m]))
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: More than one request to the API in twenty fails on errand's side. Read the gateway's log.

      - alert: ErrandDeliveriesFailing
        # Deliveries are tried an hour apart at the end, so failures alone would come and go.
        expr: |
          sum by (receiver) (errand_deliveries_pending) > 0
          unless sum by (receiver) (increase(errand_deliveries_total{outcome="delivered"}[5m])) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The receiver {{ $labels.receiver }} has taken nothing for 15 minutes. Mend it within a day.

      - alert: ErrandDeliveriesDropped
        expr: sum by (receiver) (increase(errand_deliveries_total{outcome="dropped"}[1h])) > 0
        labels: { severity: critical }
        annotations:
          summary: A delivery to {{ $labels.receiver }} failed for a day, and was dropped. The gateway's log names the run.

      - alert: ErrandScheduleFailing
        expr: sum by (schedule) (increase(errand_schedule_ticks_total{outcome="failed"}[1h])) > 0
        labels: { severity: warning }
        annotations:
          summary: The schedule {{ $labels.schedule }} could not start its run. The gateway's log says why.

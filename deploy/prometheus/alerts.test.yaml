# promtool test rules alerts.test.yaml
rule_files: [rules.yaml, alerts.yaml]
group_eval_order: [errand-money, errand-load, errand-alerts]

tests:
  - name: one guard is enough
    interval: 1m
    input_series:
      - { series: 'up{job="errand", service="host-guard", instance="a"}', values: 0x20 }
      - { series: 'up{job="errand", service="host-guard", instance="b"}', values: 1x10 0x10 }
    alert_rule_test:
      - { alertname: ErrandNoGuard, eval_time: 10m }
      - alertname: ErrandNoGuard
        eval_time: 14m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: "No host-guard answers, so no run can move. Read its log." }
      - alertname: ErrandProcessDown
        eval_time: 14m
        exp_alerts:
          - exp_labels: { severity: warning, job: errand, service: host-guard, instance: a }
            exp_annotations: { summary: The host-guard at a does not answer. Read its log. }

  - name: work that nobody serves is named once, however many guards see it
    interval: 1m
    input_series:
      - { series: 'errand_unstaffed{instance="a", service="worker", pool="fast"}', values: 1x5 }
      - { series: 'errand_unstaffed{instance="b", service="worker", pool="fast"}', values: 1x5 }
      - { series: 'errand_unstaffed{instance="b", service="validator"}', values: 1x5 }
    alert_rule_test:
      - { alertname: ErrandUnstaffed, eval_time: 1m }
      - alertname: ErrandUnstaffed
        eval_time: 3m
        exp_alerts:
          - exp_labels: { severity: critical, service: worker, pool: fast }
            exp_annotations: { summary: Work waits for a worker of the pool fast. Start one. }
          - exp_labels: { severity: critical, service: validator }
            exp_annotations: { summary: Work waits for a validator. Start one. }

  - name: a queue that empties now and then is no backlog
    interval: 1m
    input_series:
      - { series: 'errand_queue_depth{pool="bursty"}', values: 900x10 0 900x10 }
      - { series: 'errand_queue_depth{pool="short"}', values: 3x20 }
    alert_rule_test:
      - alertname: ErrandBacklog
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, pool: short }
            exp_annotations:
              summary: The pool short has had a queue for 15 minutes. Add workers, or raise its concurrency.

  - name: one lost process is not worth an alert, and one every few minutes is
    interval: 1m
    input_series:
      - { series: 'errand_takeovers_total{role="parent"}', values: 0 200x20 }
      - { series: 'errand_takeovers_total{role="worker", pool="general"}', values: 0 1x5 2x5 3x5 4x5 }
    alert_rule_test:
      - alertname: ErrandTakeovers
        eval_time: 17m
        exp_alerts:
          - exp_labels: { severity: warning, role: worker, pool: general }
            exp_annotations: { summary: Agents keep losing their worker process. Look for kills at the memory limit. }

  - name: a model is failing when a fifth of its calls do, even if none was timed
    interval: 1m
    input_series:
      - { series: 'errand_model_failures_total{model="sound", kind="transient"}', values: 0+1x20 }
      - { series: 'errand_model_call_duration_seconds_count{model="sound"}', values: 0+10x20 }
      - { series: 'errand_model_failures_total{model="busy", kind="rate-limit"}', values: 0+3x20 }
      - { series: 'errand_model_call_duration_seconds_count{model="busy"}', values: 0+10x20 }
      - { series: 'errand_model_failures_total{model="dead", kind="transient"}', values: 0+1x20 }
      - { series: 'errand_model_failures_total{model="idle", kind="transient"}', values: 7x20 }
    alert_rule_test:
      - alertname: ErrandModelFailing
        eval_time: 15m
        exp_alerts:
          - exp_labels: { severity: warning, model: busy }
            exp_annotations: { summary: A fifth or more of the calls to busy fail. The dashboard shows how. }
          - exp_labels: { severity: warning, model: dead }
            exp_annotations: { summary: A fifth or more of the calls to dead fail. The dashboard shows how. }
      - { alertname: ErrandProviderRefuses, eval_time: 15m }

  - name: a spent quota is reported at once
    interval: 1m
    input_series:
      - { series: 'errand_model_failures_total{model="m", kind="quota"}', values: 0 1x30 }
    alert_rule_test:
      - alertname: ErrandProviderRefuses
        eval_time: 1m
        exp_alerts:
          - exp_labels: { severity: critical, model: m, kind: quota }
            exp_annotations: { summary: m fails in a way that no retry mends (quota). Check its key and credit. }
      - { alertname: ErrandProviderRefuses, eval_time: 20m }

  - name: runs are failing when most do, and they are five or more
    interval: 1m
    input_series:
      - { series: 'errand_runs_total{task="broken", status="rejected"}', values: 0+2x60 }
      - { series: 'errand_runs_total{task="broken", status="accepted"}', values: 0+1x60 }
      - { series: 'errand_runs_total{task="sound", status="stopped"}', values: 0+1x60 }
      - { series: 'errand_runs_total{task="sound", status="accepted"}', values: 0+2x60 }
      - { series: 'errand_runs_total{task="rare", status="rejected"}', values: 0x30 2x30 }
    alert_rule_test:
      - alertname: ErrandRunsFailing
        eval_time: 1h
        exp_alerts:
          - exp_labels: { severity: warning, task: broken }
            exp_annotations:
              { summary: "Most runs of broken end with no result. `errand show` gives the reason for each." }

  - name: only real money is spending
    interval: 1m
    input_series:
      - { series: 'errand_cost_usd_total{task="jobs", role="parent"}', values: 0+1x60 }
      - { series: 'errand_cost_usd_total{task="jobs (replayed)", role="parent"}', values: 0+100x60 }
    alert_rule_test:
      - { alertname: ErrandSpendingFast, eval_time: 30m }
      - alertname: ErrandSpendingFast
        eval_time: 1h
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: More than $50 was spent in the last hour. The dashboard shows on what. }

  - name: the API fails on a server's errors, and not on a caller's
    interval: 1m
    input_series:
      - { series: 'errand_api_requests_total{status="400"}', values: 0+50x40 }
      - { series: 'errand_api_requests_total{status="503"}', values: 0x20 0+10x20 }
    alert_rule_test:
      - { alertname: ErrandApiFailing, eval_time: 20m }
      - alertname: ErrandApiFailing
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              { summary: More than one request to the API in twenty fails on errand's side. Read the gateway's log. }

  - name: a receiver that takes nothing is failing, and a busy one is not
    interval: 1m
    input_series:
      - { series: 'errand_deliveries_pending{receiver="dead"}', values: 3x40 }
      - { series: 'errand_deliveries_pending{receiver="busy"}', values: 3x40 }
      - { series: 'errand_deliveries_total{receiver="busy", outcome="delivered"}', values: 0+9x40 }
      - { series: 'errand_deliveries_total{receiver="dead", outcome="dropped"}', values: 0x30 1x10 }
    alert_rule_test:
      - alertname: ErrandDeliveriesFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, receiver: dead }
            exp_annotations: { summary: The receiver dead has taken nothing for 15 minutes. Mend it within a day. }
      - { alertname: ErrandDeliveriesDropped, eval_time: 20m }
      - alertname: ErrandDeliveriesDropped
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: critical, receiver: dead }
            exp_annotations:
              { summary: "A delivery to dead failed for a day, and was dropped. The gateway's log names the run." }

  - name: one tick that could not start is enough
    interval: 1m
    input_series:
      - { series: 'errand_schedule_ticks_total{schedule="nightly", outcome="failed"}', values: 0x10 1x10 }
      - { series: 'errand_schedule_ticks_total{schedule="hourly", outcome="started"}', values: 0+1x20 }
    alert_rule_test:
      - alertname: ErrandScheduleFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: { severity: warning, schedule: nightly }
            exp_annotations: { summary: The schedule nightly could not start its run. The gateway's log says why. }

# promtool test rules rules.test.yaml
rule_files: [rules.yaml]

tests:
  - name: cost per accepted result takes in failed runs and every guard, and no replay
    interval: 1m
    input_series:
      - { series: 'errand_cost_usd_total{instance="a", task="jobs", role="parent"}', values: 0+1x60 }
      - { series: 'errand_cost_usd_total{instance="a", task="jobs", role="worker"}', values: 0+1x60 }
      - { series: 'errand_cost_usd_total{instance="b", task="jobs", role="worker"}', values: 0+2x60 }
      - { series: 'errand_runs_total{task="jobs", status="accepted"}', values: 0+2x60 }
      - { series: 'errand_runs_total{task="jobs", status="rejected"}', values: 0+6x60 }
      - { series: 'errand_cost_usd_total{task="jobs (replayed)", role="worker"}', values: 0+9x60 }
      - { series: 'errand_runs_total{task="jobs (replayed)", status="accepted"}', values: 0+1x60 }
    promql_expr_test:
      - expr: task:errand_cost_usd_per_accepted:ratio1h
        eval_time: 1h
        exp_samples: [{ labels: 'task:errand_cost_usd_per_accepted:ratio1h{task="jobs"}', value: 2 }]
      - expr: task:errand_worker_cost_share:ratio1h
        eval_time: 1h
        exp_samples: [{ labels: 'task:errand_worker_cost_share:ratio1h{task="jobs"}', value: 0.75 }]

  - name: a guard's restart loses no cost that was scraped
    interval: 1m
    input_series:
      - { series: 'errand_cost_usd_total{task="jobs", role="parent"}', values: 0x10 5x20 0x10 3x20 }
    promql_expr_test:
      - expr: round(sum(task_role:errand_cost_usd:increase1h))
        eval_time: 1h
        exp_samples: [{ value: 8 }]

  - name: a ratio with nothing to divide by has no value
    interval: 1m
    input_series:
      - { series: 'errand_cost_usd_total{task="hard", role="parent"}', values: 0+1x60 }
      - { series: 'errand_runs_total{task="hard", status="accepted"}', values: 0x60 }
      - { series: 'errand_cost_usd_total{task="free", role="worker"}', values: 0x60 }
      - { series: 'errand_tokens_total{task="free", role="worker", model="m", kind="cache_read"}', values: 0x60 }
    promql_expr_test:
      - { expr: '{__name__=~".*:ratio1h"}', eval_time: 1h, exp_samples: [] }

  - name: the cache hit rate is of all input, and of no output or replay
    interval: 1m
    input_series:
      - { series: 'errand_tokens_total{task="a", role="worker", model="m", kind="cache_read"}', values: 0+60x60 }
      - { series: 'errand_tokens_total{task="a", role="worker", model="m", kind="cache_write"}', values: 0+5x60 }
      - { series: 'errand_tokens_total{task="a", role="worker", model="m", kind="uncached_input"}', values: 0+15x60 }
      - { series: 'errand_tokens_total{task="a", role="worker", model="m", kind="output"}', values: 0+99x60 }
      - {
          series: 'errand_tokens_total{task="a (replayed)", role="worker", model="m", kind="cache_read"}',
          values: 0+9x60,
        }
    promql_expr_test:
      - expr: role_model:errand_cache_hit:ratio1h
        eval_time: 1h
        exp_samples: [{ labels: 'role_model:errand_cache_hit:ratio1h{role="worker", model="m"}', value: 0.75 }]

  - name: the workers needed are those that would hold every agent, queued or in flight
    interval: 1m
    input_series:
      - { series: 'errand_queue_depth{instance="a", pool="general"}', values: "20 0" }
      - { series: 'errand_queue_depth{instance="b", pool="general"}', values: "4 0" }
      - { series: 'errand_agents_in_flight{instance="c", role="worker", pool="general"}', values: "8 8" }
      - { series: 'errand_agents_in_flight{instance="d", role="worker", pool="general"}', values: "8 4" }
      - { series: 'errand_agent_slots{instance="c", role="worker", pool="general"}', values: "8 8" }
      - { series: 'errand_agent_slots{instance="d", role="worker", pool="general"}', values: "8 8" }
    promql_expr_test:
      - expr: pool:errand_workers:needed
        eval_time: 0m
        exp_samples: [{ labels: 'pool:errand_workers:needed{pool="general"}', value: 5 }]
      - expr: pool:errand_workers:needed
        eval_time: 1m
        exp_samples: [{ labels: 'pool:errand_workers:needed{pool="general"}', value: 1.5 }]

# A replay spends nothing, so the rules about money and tokens leave it out.
groups:
  - name: errand-money
    rules:
      - record: task_role:errand_cost_usd:increase1h
        expr: sum by (task, role) (increase(errand_cost_usd_total{task!~".* [(]replayed[)]"}[1h]))
      - record: task_status:errand_runs:increase1h
        expr: sum by (task, status) (increase(errand_runs_total{task!~".* [(]replayed[)]"}[1h]))
      - record: role_model_kind:errand_input_tokens:increase1h
        expr: sum by (role, model, kind) (increase(errand_tokens_total{task!~".* [(]replayed[)]", kind!="output"}[1h]))

      # All that a task spent, on runs that failed too, for each result that it got.
      - record: task:errand_cost_usd_per_accepted:ratio1h
        expr: |
          sum by (task) (task_role:errand_cost_usd:increase1h)
          / on (task) (task_status:errand_runs:increase1h{status="accepted"} > 0)
      - record: task:errand_worker_cost_share:ratio1h
        expr: |
          sum by (task) (task_role:errand_cost_usd:increase1h{role="worker"})
          / (sum by (task) (task_role:errand_cost_usd:increase1h) > 0)
      - record: role_model:errand_cache_hit:ratio1h
        expr: |
          sum by (role, model) (role_model_kind:errand_input_tokens:increase1h{kind="cache_read"})
          / (sum by (role, model) (role_model_kind:errand_input_tokens:increase1h) > 0)

  - name: errand-load
    rules:
      # The queue alone would not do to scale by: it is empty whenever there are just enough workers.
      - record: pool:errand_workers:needed
        expr: |
          (sum by (pool) (errand_queue_depth) + sum by (pool) (errand_agents_in_flight{role="worker"}))
          / avg by (pool) (errand_agent_slots{role="worker"})

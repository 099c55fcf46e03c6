global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [rules.yaml, alerts.yaml]

scrape_configs:
  - job_name: errand
    # errand_unstaffed has a `service` label of its own.
    honor_labels: true
    # The stack keeps this file in its home up to date. A relative path starts at this folder.
    file_sd_configs:
      - files: [../../.errand/prometheus-targets.json]
        # Prometheus cannot watch a home that does not exist yet.
        refresh_interval: 5s

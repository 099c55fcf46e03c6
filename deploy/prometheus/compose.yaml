global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [rules.yaml, alerts.yaml]

scrape_configs:
  - job_name: errand
    # errand_unstaffed has a `service` label of its own.
    honor_labels: true
    # Compose's DNS gives one address for each container of a service.
    dns_sd_configs:
      - names: [host-guard, parent, worker, validator, gateway]
        type: A
        port: 9464
        refresh_interval: 10s
    relabel_configs:
      - { source_labels: [__meta_dns_name], target_label: service }

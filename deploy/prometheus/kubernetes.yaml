global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [rules.yaml, alerts.yaml]

scrape_configs:
  - job_name: errand
    # errand_unstaffed has a `service` label of its own.
    honor_labels: true
    # Pods rather than endpoints, so that one which is draining is still scraped.
    kubernetes_sd_configs:
      - role: pod
        namespaces: { names: [errand] }
        selectors:
          - { role: pod, label: app.kubernetes.io/name=errand, field: status.phase=Running }
    relabel_configs:
      - { source_labels: [__meta_kubernetes_pod_label_app_kubernetes_io_component], target_label: service }
      - { source_labels: [__meta_kubernetes_pod_name], target_label: instance }

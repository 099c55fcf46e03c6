apiVersion: 1
providers:
  - name: errand
    type: file
    options: { path: /etc/grafana/dashboards }

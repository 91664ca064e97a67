apiVersion: 1
providers:
  - name: segmentd
    type: file
    options:
      path: /etc/grafana/dashboards

global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - alerts.yml

scrape_configs:
  # In Compose, every server has the network alias "segmentd".
  - job_name: segmentd
    dns_sd_configs:
      - names: [segmentd]
        type: A
        port: 8080

# prometheus --config.file examples/prometheus/prometheus.yml
global:
  scrape_interval: 15s
  evaluation_interval: 15s
rule_files: [alerts.yml]
scrape_configs:
  # One job for each pipeline, with all its processes. The name must start with "hideseek".
  - job_name: hideseek
    static_configs:
      - targets: ["127.0.0.1:8080"]

# Each alert is quiet in a healthy spell, and fires in the fault that follows it. Samples are a minute apart.
rule_files:
  - alerts.yml

tests:
  - interval: 1m
    input_series:
      - series: 'segmentd_build_info'
        values: 1x10 stale
    alert_rule_test:
      - {alertname: SegmentdDown, eval_time: 10m}
      - alertname: SegmentdDown
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No segmentd server can be scraped.

  - interval: 1m
    input_series:
      - series: 'segmentd_store_up{instance="a"}'
        values: 1 0 1x8 0x10
    alert_rule_test:
      - {alertname: SegmentdStoreDown, eval_time: 5m}
      - alertname: SegmentdStoreDown
        eval_time: 15m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations:
              summary: a cannot reach its store. Check NATS, or the data folder's disk.

  - interval: 1m
    input_series:
      - series: 'segmentd_http_requests_total{route="/v1/segment", code="202"}'
        values: 0+100x40
      - series: 'segmentd_http_requests_total{route="/v1/segment", code="503"}'
        values: 0+1x20 40+20x20
      - series: 'segmentd_http_requests_total{route="/readyz", code="503"}'
        values: 0+100x40
    alert_rule_test:
      - {alertname: SegmentdServerErrors, eval_time: 20m}
      - alertname: SegmentdServerErrors
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Over 5% of requests get a 5xx. The log names the cause.

  - interval: 1m
    input_series:
      - series: 'segmentd_queue_depth'
        values: 3x40
      - series: 'segmentd_workers_busy'
        values: 1x20 stale
    alert_rule_test:
      - {alertname: SegmentdQueueStalled, eval_time: 20m}
      - alertname: SegmentdQueueStalled
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Jobs are queued, and no worker takes them.

  - interval: 1m
    input_series:
      - series: 'segmentd_queue_depth{instance="a"}'
        values: 50x20 90x20
      - series: 'segmentd_queue_depth{instance="b"}'
        values: 50x20 90x20
      - series: 'segmentd_queue_limit'
        values: 100x40
    alert_rule_test:
      - {alertname: SegmentdQueueNearlyFull, eval_time: 25m}
      - alertname: SegmentdQueueNearlyFull
        eval_time: 35m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: The queue is over 80% full. Add workers.

  - interval: 1m
    input_series:
      - series: 'segmentd_jobs_finished_total{status="succeeded"}'
        values: 0+100x50
      - series: 'segmentd_jobs_finished_total{status="failed"}'
        values: 0+5x20 150+50x30
    alert_rule_test:
      - {alertname: SegmentdJobsFailing, eval_time: 20m}
      - alertname: SegmentdJobsFailing
        eval_time: 45m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Over 10% of jobs fail. Each job's error names the cause.

  - interval: 1m
    input_series:
      - series: 'segmentd_job_interruptions_total'
        values: 0x10 2x20 2+2x10
    alert_rule_test:
      - {alertname: SegmentdWorkersDying, eval_time: 20m}
      - alertname: SegmentdWorkersDying
        eval_time: 40m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Workers die in the middle of jobs. Look for out-of-memory kills.

  - interval: 1m
    input_series:
      - series: 'segmentd_jobs_finished_total{status="succeeded", method="ncut"}'
        values: 0+100x130
      - series: 'segmentd_unconverged_total{method="ncut"}'
        values: 0+1x60 110+50x70
      - series: 'segmentd_jobs_finished_total{status="succeeded", method="ccncut-soc"}'
        values: 0+100x130
      - series: 'segmentd_unconverged_total{method="ccncut-soc"}'
        values: 0+100x130
    alert_rule_test:
      - {alertname: SegmentdUnconverged, eval_time: 60m}
      - alertname: SegmentdUnconverged
        eval_time: 120m
        exp_alerts:
          - exp_labels: {severity: warning, method: ncut}
            exp_annotations:
              summary: Over 10% of ncut solves stop short of their tolerance.

  - interval: 1m
    input_series:
      - series: 'segmentd_storage_free_bytes{instance="a"}'
        values: 2000-1x60 1930-10x90
    alert_rule_test:
      - {alertname: SegmentdDiskFilling, eval_time: 60m}
      - alertname: SegmentdDiskFilling
        eval_time: 140m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: The disk of a fills within four hours. Shorten --retention, or add space.

groups:
  - name: segmentd
    rules:
      - alert: SegmentdDown
        expr: absent(segmentd_build_info)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No segmentd server can be scraped.

      - alert: SegmentdStoreDown
        expr: segmentd_store_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot reach its store. Check NATS, or the data folder's disk."

      - alert: SegmentdServerErrors
        expr: >
          sum(rate(segmentd_http_requests_total{route=~"/v1/.*", code=~"5.."}[5m]))
          / sum(rate(segmentd_http_requests_total{route=~"/v1/.*"}[5m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over 5% of requests get a 5xx. The log names the cause.

      - alert: SegmentdQueueStalled
        expr: max(segmentd_queue_depth) > 0 unless sum(segmentd_workers_busy) > 0 unless sum(rate(segmentd_jobs_finished_total[5m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Jobs are queued, and no worker takes them.

      - alert: SegmentdQueueNearlyFull
        expr: max(segmentd_queue_depth) / max(segmentd_queue_limit) > 0.8
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The queue is over 80% full. Add workers.

      - alert: SegmentdJobsFailing
        expr: >
          sum(rate(segmentd_jobs_finished_total{status="failed"}[10m]))
          / sum(rate(segmentd_jobs_finished_total[10m])) > 0.1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over 10% of jobs fail. Each job's error names the cause.

      - alert: SegmentdWorkersDying
        expr: sum(increase(segmentd_job_interruptions_total[15m])) > 5
        labels: {severity: warning}
        annotations:
          summary: Workers die in the middle of jobs. Look for out-of-memory kills.

      # Only the eigensolvers: CCNCut often ends at its cap on iterations.
      - alert: SegmentdUnconverged
        expr: >
          sum by (method) (rate(segmentd_unconverged_total{method=~"ncut|fastge"}[30m]))
          / sum by (method) (rate(segmentd_jobs_finished_total{status="succeeded"}[30m])) > 0.1
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: Over 10% of {{ $labels.method }} solves stop short of their tolerance.

      - alert: SegmentdDiskFilling
        expr: segmentd_storage_free_bytes > 0 and predict_linear(segmentd_storage_free_bytes[1h], 4 * 3600) < 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The disk of {{ $labels.instance }} fills within four hours. Shorten --retention, or add space.

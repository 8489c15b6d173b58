# Alert rules for Croniq. Add this file to rule_files, and scrape the metrics port under the job name "croniq".
# The first matters most, since Croniq's own alerts cannot tell that Croniq is down.
groups:
  - name: croniq
    rules:
      - alert: CroniqDown
        # A standby is not expected to be ready, so one ready node is enough.
        expr: absent(croniq_ready{job="croniq"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No Croniq server is ready, so no job fires.
          description: GET /ready on a server says why.

      - alert: CroniqJobOverdue
        expr: croniq_job_overdue == 1 and on (instance) croniq_ready == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A fire of {{ $labels.job_key }} is late.
          description: Run croniq explain {{ $labels.job_key }}.

      - alert: CroniqJobFailing
        # The timestamps outlast a restart, which a counter does not. The wait leaves time for retries.
        expr: >-
          (croniq_job_last_run_timestamp > 0 unless croniq_job_last_run_timestamp <= croniq_job_last_success_timestamp)
          and on (instance) croniq_ready == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The last run of {{ $labels.job_key }} failed.
          description: Run croniq explain {{ $labels.job_key }}.

      - alert: CroniqFiresLost
        # The second half catches the first skip, before which the counter does not exist.
        expr: >-
          increase(croniq_skipped_fires_total{reason=~"missed|queue_full"}[15m]) > 0
          or (croniq_skipped_fires_total{reason=~"missed|queue_full"} > 0 unless croniq_skipped_fires_total offset 15m)
        labels: {severity: warning}
        annotations:
          summary: Fires of {{ $labels.job_key }} were skipped ({{ $labels.reason }}).
          description: croniq backfill runs them now.

      - alert: CroniqNoRunner
        expr: >-
          croniq_queue_depth > 0
          and on (instance) croniq_runners_total{status="online"} == 0
          and on (instance) croniq_ready == 1
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Work waits, and no runner is online.

      - alert: CroniqScheduleBroken
        expr: croniq_config_calendar_faults > 0 and on (instance) croniq_ready == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Some schedules cannot fire.
          description: Run croniq doctor.

      - alert: CroniqLongMaintenance
        expr: croniq_maintenance_active == 1 and on (instance) croniq_ready == 1
        for: 4h
        labels: {severity: warning}
        annotations:
          summary: Maintenance has been on for four hours, and fires are being skipped.

      - alert: CroniqSlowStore
        expr: rate(croniq_commit_duration_seconds_sum[5m]) / rate(croniq_commit_duration_seconds_count[5m]) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Commits take more than half a second on average.
          description: Check the disk or the database.

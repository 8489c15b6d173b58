# promtool test rules prometheus-rules.test.yml
rule_files: [prometheus-rules.yml]
tests:
  - name: a standby alone is an outage, and a standby beside a leader is none
    interval: 1m
    input_series:
      - {series: 'croniq_ready{job="croniq", instance="a"}', values: 1x5 0x10}
      - {series: 'croniq_ready{job="croniq", instance="b"}', values: 0x16}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 5m, exp_samples: []}
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 10m
        exp_samples: [{labels: '{alertname="CroniqDown"}', value: 1}]

  - name: the stale gauges of a former leader raise nothing
    interval: 1m
    input_series:
      - {series: 'croniq_ready{job="croniq", instance="a"}', values: 1x20}
      - {series: 'croniq_ready{job="croniq", instance="b"}', values: 0x20}
      - {series: 'croniq_queue_depth{instance="b"}', values: 5x20}
      - {series: 'croniq_runners_total{instance="b", status="online"}', values: 0x20}
      - {series: 'croniq_job_overdue{instance="b", job_key="a:b"}', values: 1x20}
      - {series: 'croniq_job_last_run_timestamp{instance="b", job_key="a:b"}', values: 50x20}
      - {series: 'croniq_config_calendar_faults{instance="b"}', values: 1x20}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 15m, exp_samples: []}

  - name: a job that has never succeeded is failing, and one whose last run succeeded is not
    interval: 1m
    input_series:
      - {series: 'croniq_ready{job="croniq", instance="a"}', values: 1x20}
      - {series: 'croniq_job_last_run_timestamp{instance="a", job_key="a:never"}', values: 50x20}
      - {series: 'croniq_job_last_run_timestamp{instance="a", job_key="a:fine"}', values: 50x20}
      - {series: 'croniq_job_last_success_timestamp{instance="a", job_key="a:fine"}', values: 50x20}
    promql_expr_test:
      - expr: count by (alertname, job_key) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples: [{labels: '{alertname="CroniqJobFailing", job_key="a:never"}', value: 1}]

  - name: the first lost fire is noticed, and then forgotten
    interval: 1m
    input_series:
      - {series: 'croniq_ready{job="croniq", instance="a"}', values: 1x60}
      - {series: 'croniq_skipped_fires_total{instance="a", job_key="a:b", reason="missed"}', values: _x20 1x40}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 25m
        exp_samples: [{labels: '{alertname="CroniqFiresLost"}', value: 1}]
      - {expr: ALERTS, eval_time: 50m, exp_samples: []}

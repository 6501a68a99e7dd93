# promtool test rules examples/prometheus/alerts-test.yml
# A check with no exp_alerts expects silence.
rule_files: [alerts.yml]
tests:
  - name: one process down is no outage, but all are
    interval: 1m
    input_series:
      - series: up{job="hideseek", instance="a"}
        values: 1x2 0x20
      - series: up{job="hideseek", instance="b"}
        values: 1x10 0x12
    alert_rule_test:
      - {eval_time: 10m, alertname: HideseekDown}
      - eval_time: 14m
        alertname: HideseekDown
        exp_alerts:
          - exp_labels: {job: hideseek, severity: critical}
            exp_annotations:
              summary: No processor answers Prometheus. Read the last line of its log.

  - name: one of two pipelines vanishes from service discovery, and is forgotten after a day
    interval: 1m
    input_series:
      - series: up{job="hideseek-eu", instance="a"}
        values: 1x1500
      - series: up{job="hideseek-us", instance="b"}
        values: 1x5 stale
    alert_rule_test:
      - {eval_time: 7m, alertname: HideseekDown}
      - eval_time: 9m
        alertname: HideseekDown
        exp_alerts:
          - exp_labels: {job: hideseek-us, severity: critical}
            exp_annotations:
              summary: No processor answers Prometheus. Read the last line of its log.
      - {eval_time: 25h, alertname: HideseekDown}

  - name: no target at all
    interval: 1m
    alert_rule_test:
      - eval_time: 3m
        alertname: HideseekDown
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: No processor answers Prometheus. Read the last line of its log.

  - name: a finding that lasts, on any process
    interval: 1m
    input_series:
      - series: hideseek_findings{job="hideseek", instance="a", code="open-transaction"}
        values: 0 1 0 0 1x5
      - series: hideseek_findings{job="hideseek", instance="b", code="open-transaction"}
        values: 0x9
      - series: hideseek_findings{job="hideseek", instance="a", code="compacted-topic"}
        values: 1x9
    alert_rule_test:
      - {eval_time: 1m, alertname: HideseekStuck}
      - eval_time: 6m
        alertname: HideseekStuck
        exp_alerts:
          - exp_labels: {job: hideseek, code: open-transaction, severity: critical}
            exp_annotations:
              summary: Answers are held up by open-transaction. Run hideseek status.

  - name: a loss, which then ages out
    interval: 1m
    input_series:
      - series: hideseek_queries_lost_total{job="hideseek", instance="a"}
        values: 0x20 7x30
    alert_rule_test:
      - {eval_time: 20m, alertname: HideseekQueriesLost}
      - eval_time: 22m
        alertname: HideseekQueriesLost
        exp_alerts:
          - exp_labels: {job: hideseek, severity: critical}
            exp_annotations:
              summary: Kafka removed queries before they were read. The log says which.
      - {eval_time: 45m, alertname: HideseekQueriesLost}

  - name: a loss found before the first scrape
    interval: 1m
    input_series:
      - series: hideseek_queries_lost_total{job="hideseek", instance="a"}
        values: 7x30
    alert_rule_test:
      - eval_time: 1m
        alertname: HideseekQueriesLost
        exp_alerts:
          - exp_labels: {job: hideseek, severity: critical}
            exp_annotations:
              summary: Kafka removed queries before they were read. The log says which.
      - {eval_time: 20m, alertname: HideseekQueriesLost}

  - name: a topic deleted with queries in it
    interval: 1m
    input_series:
      - series: hideseek_findings{job="hideseek", instance="a", code="queries-lost"}
        values: 0 0 1 0x5
    alert_rule_test:
      - {eval_time: 1m, alertname: HideseekQueriesLost}
      - eval_time: 6m
        alertname: HideseekQueriesLost
        exp_alerts:
          - exp_labels: {job: hideseek, severity: critical}
            exp_annotations:
              summary: Kafka removed queries before they were read. The log says which.

  - name: a topic becomes compacted
    interval: 1m
    input_series:
      - series: hideseek_findings{job="hideseek", instance="a", code="compacted-topic"}
        values: 0 0 1 1
    alert_rule_test:
      - {eval_time: 1m, alertname: HideseekCompactedTopic}
      - eval_time: 3m
        alertname: HideseekCompactedTopic
        exp_alerts:
          - exp_labels: {job: hideseek, severity: warning}
            exp_annotations:
              summary: A topic is compacted, so Kafka may drop records. Run hideseek status.

  - name: not ready for a moment, then for long
    interval: 1m
    input_series:
      - series: hideseek_ready{job="hideseek", instance="a"}
        values: 1 0 1 0x5
    alert_rule_test:
      - {eval_time: 1m, alertname: HideseekNotReady}
      - eval_time: 6m
        alertname: HideseekNotReady
        exp_alerts:
          - exp_labels: {job: hideseek, instance: a, severity: critical}
            exp_annotations:
              summary: a cannot work. Its /readyz gives the cause.

  - name: one failure, then a steady run of them
    interval: 1m
    input_series:
      - series: hideseek_failures_total{job="hideseek", instance="a"}
        values: 0 1x19 2+6x20
    alert_rule_test:
      - {eval_time: 12m, alertname: HideseekFailing}
      - eval_time: 33m
        alertname: HideseekFailing
        exp_alerts:
          - exp_labels: {job: hideseek, instance: a, severity: warning}
            exp_annotations:
              summary: Attempts on a keep failing. Its log gives the cause.

  - name: a backlog that shrinks, then grows
    interval: 1m
    input_series:
      - series: hideseek_lag_records{job="hideseek", instance="a"}
        values: 90000-4000x20 10000+4000x20
    alert_rule_test:
      - {eval_time: 20m, alertname: HideseekFallingBehind}
      - eval_time: 40m
        alertname: HideseekFallingBehind
        exp_alerts:
          - exp_labels: {job: hideseek, severity: warning}
            exp_annotations:
              summary: The lag keeps growing. Add threads, processes or partitions, or lift a quota.

  - name: quick answers, then slow ones
    interval: 1m
    input_series:
      - series: hideseek_query_age_seconds_bucket{job="hideseek", instance="a", le="5.0"}
        values: 0+600x20 12000x20
      - series: hideseek_query_age_seconds_bucket{job="hideseek", instance="a", le="30.0"}
        values: 0+600x41
      - series: hideseek_query_age_seconds_bucket{job="hideseek", instance="a", le="+Inf"}
        values: 0+600x41
    alert_rule_test:
      - {eval_time: 20m, alertname: HideseekSlowAnswers}
      - eval_time: 35m
        alertname: HideseekSlowAnswers
        exp_alerts:
          - exp_labels: {job: hideseek, severity: warning}
            exp_annotations:
              summary: Queries wait more than 5 seconds for their answers. Run hideseek status.

  - name: a producer starts to send bad records
    interval: 1m
    input_series:
      - series: hideseek_dead_letters_total{job="hideseek", instance="a", code="malformed"}
        values: 0x5 3x5
      - series: hideseek_dead_letters_total{job="hideseek", instance="a", code="empty"}
        values: 9x11
    alert_rule_test:
      - {eval_time: 5m, alertname: HideseekDeadLetters}
      - eval_time: 8m
        alertname: HideseekDeadLetters
        exp_alerts:
          - exp_labels: {job: hideseek, code: malformed, severity: warning}
            exp_annotations:
              summary: Queries are rejected as malformed. Run hideseek dead-letters list.

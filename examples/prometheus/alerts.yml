# Alert rules for `hideseek serve --http-port`; docs/deploying.md explains them.
# Scrape each pipeline as one job whose name starts with "hideseek".
groups:
  - name: hideseek
    rules:
      # A job that leaves service discovery has no `up` at all, so each is remembered for a day.
      - alert: HideseekDown
        expr: >
          max by (job) (max_over_time(up{job=~"hideseek.*"}[1d]))
          unless max by (job) (up{job=~"hideseek.*"}) == 1
          or absent_over_time(up{job=~"hideseek.*"}[1d])
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No processor answers Prometheus. Read the last line of its log.

      - alert: HideseekStuck
        expr: max by (job, code) (hideseek_findings{code!~"queries-lost|compacted-topic"}) == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Answers are held up by {{ $labels.code }}. Run hideseek status."

      # The second part catches a loss that a new process found before its first scrape,
      # and the third a topic that was deleted while queries waited.
      - alert: HideseekQueriesLost
        expr: >
          sum by (job) (
            increase(hideseek_queries_lost_total[15m]) > 0
            or (hideseek_queries_lost_total > 0 unless hideseek_queries_lost_total offset 15m)
            or max_over_time(hideseek_findings{code="queries-lost"}[15m]) > 0
          )
        labels: {severity: critical}
        annotations:
          summary: Kafka removed queries before they were read. The log says which.

      - alert: HideseekCompactedTopic
        expr: max by (job) (hideseek_findings{code="compacted-topic"}) == 1
        labels: {severity: warning}
        annotations:
          summary: A topic is compacted, so Kafka may drop records. Run hideseek status.

      - alert: HideseekNotReady
        expr: hideseek_ready == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot work. Its /readyz gives the cause."

      - alert: HideseekFailing
        expr: increase(hideseek_failures_total[5m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Attempts on {{ $labels.instance }} keep failing. Its log gives the cause."

      - alert: HideseekFallingBehind
        expr: >
          max by (job) (min_over_time(hideseek_lag_records[5m])) > 1000
          and max by (job) (deriv(hideseek_lag_records[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: The lag keeps growing. Add threads, processes or partitions, or lift a quota.

      - alert: HideseekSlowAnswers
        expr: histogram_quantile(0.99, sum by (job, le) (rate(hideseek_query_age_seconds_bucket[5m]))) > 5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Queries wait more than 5 seconds for their answers. Run hideseek status.

      - alert: HideseekDeadLetters
        expr: sum by (job, code) (increase(hideseek_dead_letters_total[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Queries are rejected as {{ $labels.code }}. Run hideseek dead-letters list."

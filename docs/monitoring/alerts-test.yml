# promtool test rules alerts-test.yml
# Each alert must fire for the job "sick", and stay quiet for "well" and "idle".
rule_files:
  - alerts.yml
tests:
  - name: timing out
    interval: 1m
    input_series:
      - series: 'deadline_requests_total{job="sick", route="GET /a", outcome="answered"}'
        values: 0+900x30
      - series: 'deadline_requests_total{job="sick", route="GET /a", outcome="timed-out-running"}'
        values: 0+60x30
      - series: 'deadline_requests_total{job="sick", route="GET /a", outcome="expired-on-arrival"}'
        values: 0+40x30
      - series: 'deadline_requests_total{job="well", route="GET /a", outcome="answered"}'
        values: 0+990x30
      - series: 'deadline_requests_total{job="well", route="GET /a", outcome="timed-out-queued"}'
        values: 0+10x30
      - series: 'deadline_requests_total{job="idle", route="GET /a", outcome="timed-out-running"}'
        values: 0+1x30
    alert_rule_test:
      - eval_time: 25m
        alertname: DeadlineRequestsTimingOut
        exp_alerts:
          - exp_labels: {job: sick, severity: critical}
            exp_annotations:
              summary: 10% of requests to sick run out of time
              description: See /actuator/deadline for the route and the phase.

  - name: shed
    interval: 1m
    input_series:
      - series: 'deadline_requests_total{job="sick", route="GET /a", outcome="answered"}'
        values: 0+800x30
      - series: 'deadline_requests_total{job="sick", route="GET /a", outcome="shed"}'
        values: 0+200x30
      - series: 'deadline_requests_total{job="well", route="GET /a", outcome="answered"}'
        values: 0+990x30
      - series: 'deadline_requests_total{job="well", route="GET /a", outcome="shed"}'
        values: 0+10x30
      - series: 'deadline_requests_total{job="idle", route="GET /a", outcome="shed"}'
        values: 0+1x30
    alert_rule_test:
      - eval_time: 25m
        alertname: DeadlineRequestsShed
        exp_alerts:
          - exp_labels: {job: sick, severity: critical}
            exp_annotations:
              summary: 20% of requests to sick are refused early
              description: See /actuator/poolwait for the cause.

  - name: late or degraded
    interval: 1m
    input_series:
      - series: 'deadline_requests_total{job="sick", route="GET /a", outcome="answered"}'
        values: 0+700x30
      - series: 'deadline_requests_total{job="sick", route="GET /a", outcome="answered-late"}'
        values: 0+100x30
      - series: 'deadline_requests_total{job="sick", route="GET /a", outcome="degraded"}'
        values: 0+200x30
      - series: 'deadline_requests_total{job="well", route="GET /a", outcome="answered"}'
        values: 0+980x30
      - series: 'deadline_requests_total{job="well", route="GET /a", outcome="answered-late"}'
        values: 0+10x30
      - series: 'deadline_requests_total{job="well", route="GET /a", outcome="degraded"}'
        values: 0+10x30
      - series: 'deadline_requests_total{job="idle", route="GET /a", outcome="degraded"}'
        values: 0+1x30
    alert_rule_test:
      - eval_time: 25m
        alertname: DeadlineAnswersLateOrDegraded
        exp_alerts:
          - exp_labels: {job: sick, outcome: answered-late, severity: warning}
            exp_annotations:
              summary: 10% of requests to sick are answered-late
              description: See recent in /actuator/deadline for what was slow, or which breaker is open.
          - exp_labels: {job: sick, outcome: degraded, severity: warning}
            exp_annotations:
              summary: 20% of requests to sick are degraded
              description: See recent in /actuator/deadline for what was slow, or which breaker is open.

  - name: cannot connect
    interval: 1m
    input_series:
      - series: 'deadline_pool_unreachable{job="sick", pool="main"}'
        values: 0x20 1x10
      - series: 'deadline_pool_unreachable{job="well", pool="main"}'
        values: 0x24 1 0x5
    alert_rule_test:
      - eval_time: 25m
        alertname: DeadlinePoolCannotConnect
        exp_alerts:
          - exp_labels: {job: sick, pool: main, severity: critical}
            exp_annotations:
              summary: main in sick cannot connect to its database
              description: See /actuator/poolwait for the driver's last error.

  - name: pool wait
    interval: 1m
    input_series:
      - series: 'deadline_pool_wait_seconds_bucket{job="sick", pool="main", le="0.25"}'
        values: 0+500x30
      - series: 'deadline_pool_wait_seconds_bucket{job="sick", pool="main", le="0.5"}'
        values: 0+600x30
      - series: 'deadline_pool_wait_seconds_bucket{job="sick", pool="main", le="+Inf"}'
        values: 0+600x30
      - series: 'deadline_pool_wait_seconds_count{job="sick", pool="main"}'
        values: 0+600x30
      - series: 'deadline_pool_wait_seconds_bucket{job="well", pool="main", le="0.25"}'
        values: 0+598x30
      - series: 'deadline_pool_wait_seconds_bucket{job="well", pool="main", le="0.5"}'
        values: 0+600x30
      - series: 'deadline_pool_wait_seconds_bucket{job="well", pool="main", le="+Inf"}'
        values: 0+600x30
      - series: 'deadline_pool_wait_seconds_count{job="well", pool="main"}'
        values: 0+600x30
      - series: 'deadline_pool_wait_seconds_bucket{job="idle", pool="main", le="0.25"}'
        values: 0+0x30
      - series: 'deadline_pool_wait_seconds_bucket{job="idle", pool="main", le="0.5"}'
        values: 0+1x30
      - series: 'deadline_pool_wait_seconds_bucket{job="idle", pool="main", le="+Inf"}'
        values: 0+1x30
      - series: 'deadline_pool_wait_seconds_count{job="idle", pool="main"}'
        values: 0+1x30
    alert_rule_test:
      - eval_time: 25m
        alertname: DeadlinePoolWaitLong
        exp_alerts:
          - exp_labels: {job: sick, pool: main, severity: warning}
            exp_annotations:
              summary: Borrowers from main in sick wait over 250 ms at p99
              description: See /actuator/poolwait for whether a larger pool would help.

  - name: amplification
    interval: 1m
    input_series:
      - series: 'deadline_attempts_total{job="sick", dependency="stock", retry="false"}'
        values: 0+600x30
      - series: 'deadline_attempts_total{job="sick", dependency="stock", retry="true"}'
        values: 0+1200x30
      - series: 'deadline_attempts_total{job="well", dependency="stock", retry="false"}'
        values: 0+600x30
      - series: 'deadline_attempts_total{job="well", dependency="stock", retry="true"}'
        values: 0+120x30
      - series: 'deadline_attempts_total{job="idle", dependency="stock", retry="false"}'
        values: 0+1x30
      - series: 'deadline_attempts_total{job="idle", dependency="stock", retry="true"}'
        values: 0+2x30
    alert_rule_test:
      - eval_time: 25m
        alertname: DeadlineRetryAmplification
        exp_alerts:
          - exp_labels: {job: sick, dependency: stock, severity: warning}
            exp_annotations:
              summary: sick sends 3 attempts for each call to stock
              description: A retry layer is not governed. See the coverage in /actuator/deadline.

  - name: observed
    interval: 1m
    input_series:
      - series: 'deadline_requests_total{job="sick", route="GET /a", outcome="answered"}'
        values: 0+1000x30
      - series: 'deadline_observed_succeeded_total{job="sick", route="GET /a", phase="sql"}'
        values: 0+50x30
      - series: 'deadline_requests_total{job="well", route="GET /a", outcome="answered"}'
        values: 0+10000x30
      - series: 'deadline_observed_succeeded_total{job="well", route="GET /a", phase="sql"}'
        values: 0+10x30
      - series: 'deadline_requests_total{job="idle", route="GET /a", outcome="answered"}'
        values: 0+1x30
      - series: 'deadline_observed_succeeded_total{job="idle", route="GET /a", phase="sql"}'
        values: 0+1x30
    alert_rule_test:
      - eval_time: 25m
        alertname: DeadlineEnforcingWouldLoseAnswers
        exp_alerts:
          - exp_labels: {job: sick, route: GET /a, severity: info}
            exp_annotations:
              summary: Enforcing would lose 5% of GET /a in sick
              description: Raise the route's budget before you enforce it.

  - name: ignored headers
    interval: 1m
    input_series:
      - series: 'deadline_headers_ignored_total{job="sick", header="grpc-timeout", reason="malformed"}'
        values: 0+60x30
      - series: 'deadline_headers_ignored_total{job="idle", header="grpc-timeout", reason="malformed"}'
        values: 0+1x30
    alert_rule_test:
      - eval_time: 25m
        alertname: DeadlineHeadersIgnored
        exp_alerts:
          - exp_labels: {job: sick, header: grpc-timeout, reason: malformed, severity: info}
            exp_annotations:
              summary: sick ignores malformed grpc-timeout headers
              description: Check the caller's format, and deadline.server.trust.

# Each ratio is paired with a least rate, so that one slow request to an idle service wakes nobody.
groups:
  - name: deadline
    rules:
      - alert: DeadlineRequestsTimingOut
        expr: >-
          (sum by (job) (rate(deadline_requests_total{outcome=~"expired-on-arrival|timed-out-.+"}[5m])) > 0.1)
          / sum by (job) (rate(deadline_requests_total[5m])) > 0.05
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests to {{ $labels.job }} run out of time"
          description: See /actuator/deadline for the route and the phase.

      - alert: DeadlineRequestsShed
        expr: >-
          (sum by (job) (rate(deadline_requests_total{outcome="shed"}[5m])) > 0.1)
          / sum by (job) (rate(deadline_requests_total[5m])) > 0.05
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests to {{ $labels.job }} are refused early"
          description: See /actuator/poolwait for the cause.

      - alert: DeadlineAnswersLateOrDegraded
        expr: >-
          (sum by (job, outcome) (rate(deadline_requests_total{outcome=~"answered-late|degraded"}[5m])) > 0.1)
          / ignoring (outcome) group_left sum by (job) (rate(deadline_requests_total[5m])) > 0.05
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $value | humanizePercentage }} of requests to {{ $labels.job }} are {{ $labels.outcome }}"
          description: See recent in /actuator/deadline for what was slow, or which breaker is open.

      - alert: DeadlinePoolCannotConnect
        expr: max by (job, pool) (deadline_pool_unreachable) > 0
        for: 1m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.pool }} in {{ $labels.job }} cannot connect to its database"
          description: See /actuator/poolwait for the driver's last error.

      - alert: DeadlinePoolWaitLong
        expr: >-
          histogram_quantile(0.99, sum by (job, pool, le) (rate(deadline_pool_wait_seconds_bucket[5m]))) > 0.25
          and sum by (job, pool) (rate(deadline_pool_wait_seconds_count[5m])) > 1
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "Borrowers from {{ $labels.pool }} in {{ $labels.job }} wait over 250 ms at p99"
          description: See /actuator/poolwait for whether a larger pool would help.

      - alert: DeadlineRetryAmplification
        expr: >-
          sum by (job, dependency) (rate(deadline_attempts_total[5m]))
          / (sum by (job, dependency) (rate(deadline_attempts_total{retry="false"}[5m])) > 5) > 1.5
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.job }} sends {{ $value | humanize }} attempts for each call to {{ $labels.dependency }}"
          description: A retry layer is not governed. See the coverage in /actuator/deadline.

      - alert: DeadlineEnforcingWouldLoseAnswers
        expr: >-
          (sum by (job, route) (rate(deadline_observed_succeeded_total[5m])) > 0.1)
          / sum by (job, route) (rate(deadline_requests_total[5m])) > 0.01
        for: 15m
        labels:
          severity: info
        annotations:
          summary: "Enforcing would lose {{ $value | humanizePercentage }} of {{ $labels.route }} in {{ $labels.job }}"
          description: Raise the route's budget before you enforce it.

      - alert: DeadlineHeadersIgnored
        expr: sum by (job, header, reason) (rate(deadline_headers_ignored_total[5m])) > 0.1
        for: 15m
        labels:
          severity: info
        annotations:
          summary: "{{ $labels.job }} ignores {{ $labels.reason }} {{ $labels.header }} headers"
          description: Check the caller's format, and deadline.server.trust.

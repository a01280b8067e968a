deadline:
  server.headers.absolute: X-Deadline
  dependencies:
    rationed.share: 0.25
    media.streaming: true

websockets: false

spring.cloud.loadbalancer.retry.retryable-status-codes: 500

spring.cloud.gateway.server.webmvc.routes:
  - id: direct
    uri: ${backend}
    predicates: ["Path=/direct/**"]
  - id: restated
    uri: ${backend}
    predicates: ["Path=/restated/**"]
    filters: ["SetStatus=432"]
  - id: rationed
    uri: lb://rationed
    predicates: ["Path=/rationed/**"]
  - id: media
    uri: lb://media
    predicates: ["Path=/media/**"]
  - id: retried
    uri: ${backend}
    predicates: ["Path=/retried/**"]
    filters:
      - name: Retry
        args:
          retries: 2

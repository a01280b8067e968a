deadline:
  server.headers.absolute: X-Deadline
  dependencies:
    rationed.share: 0.25
    media.streaming: true

websockets: true

spring.cloud.loadbalancer.retry:
  enabled: true
  retryable-status-codes: 500

spring.cloud.gateway.server.webflux.routes:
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
  - id: socket
    uri: ${backend}
    predicates: ["Path=/socket/**"]
  - id: patient
    uri: ${backend}
    predicates: ["Path=/patient/**"]
    filters:
      - name: Retry
        args:
          retries: 2
          backoff.first-backoff: 60s
  - id: guarded
    uri: ${backend}
    predicates: ["Path=/guarded/**"]
    filters:
      - name: CircuitBreaker
        args:
          name: catalogue
          fallback-uri: forward:/stand-in

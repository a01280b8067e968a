server:
  address: 127.0.0.1
  port: 0
spring.reactor.context-propagation: auto
management.endpoints.web.exposure.include: deadline, poolwait
deadline.server.routes:
  - pattern: /forward/**
    budget: 40s
---
spring.config.activate.on-profile: servlet
deadline.idempotency.routes:
  - pattern: /orders
---
spring.config.activate.on-profile: reactive
spring.main.web-application-type: reactive

spring:
  application.name: orders
  # No static files. Looking for one leaves an entry in the JDK's resource cache for each unknown path.
  web.resources.add-mappings: false
  http.client:
    connect-timeout: 1s
    read-timeout: 1s
  # Embedded H2, unless spring.datasource.url names a PostgreSQL database.
  sql.init.mode: always
  # Only the profile `messaging` connects to Redis and RabbitMQ.
  data.redis.repositories.enabled: false
  rabbitmq.publisher-confirm-type: simple
server:
  address: 127.0.0.1
  port: 8081
management.endpoints.web.exposure.include: health, metrics, prometheus, deadline, poolwait, retryamplification
management.health:
  redis.enabled: false
  rabbit.enabled: false
# Prometheus before 2.43 drops a whole scrape that has a trace exemplar on a timer's count.
management.prometheus.metrics.export.properties:
  io.prometheus.exporter.exemplarsOnAllMetricTypes: false

shop.inventory: 127.0.0.1:8082

deadline:
  dependencies:
    inventory.hosts: ${shop.inventory}
  idempotency.routes:
    - pattern: /events/{id}/orders

resilience4j.retry.instances.inventory:
  max-attempts: 3
  wait-duration: 20ms
  retry-exceptions:
    - org.springframework.web.client.HttpServerErrorException
    - org.springframework.web.client.ResourceAccessException

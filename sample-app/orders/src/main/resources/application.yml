spring:
  application.name: orders
  http.client:
    connect-timeout: 1s
    read-timeout: 1s
  # Embedded H2, unless spring.datasource.url names a PostgreSQL database.
  sql.init.mode: always
server:
  address: 127.0.0.1
  port: 8081
management.endpoints.web.exposure.include: health, metrics, deadline, poolwait, retryamplification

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

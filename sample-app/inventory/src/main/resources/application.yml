spring:
  application.name: inventory
  # No static files. Looking for one leaves an entry in the JDK's resource cache for each unknown path.
  web.resources.add-mappings: false
  http.client:
    connect-timeout: 1s
    read-timeout: 1s
  # Embedded H2, unless spring.datasource.url names a PostgreSQL database.
  sql.init.mode: always
  datasource.hikari.maximum-pool-size: 4
server:
  address: 127.0.0.1
  port: 8082
management.endpoints.web.exposure.include: health, metrics, prometheus, deadline, poolwait, retryamplification
# Prometheus before 2.43 drops a whole scrape that has a trace exemplar on a timer's count.
management.prometheus.metrics.export.properties:
  io.prometheus.exporter.exemplarsOnAllMetricTypes: false

shop.venues:
  arena: 127.0.0.1:8091
  theatre: 127.0.0.1:8092

deadline:
  dependencies:
    # For each venue, so that one that hangs cannot take all the threads.
    default.max-concurrent: 50
    arena.hosts: ${shop.venues.arena}
    theatre:
      hosts: ${shop.venues.theatre}
      adaptive-timeout.enabled: true

resilience4j.retry.instances.venues:
  max-attempts: 3
  wait-duration: 20ms
  retry-exceptions:
    - org.springframework.web.client.HttpServerErrorException
    - org.springframework.web.client.ResourceAccessException

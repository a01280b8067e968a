spring:
  application.name: gateway
  # No static files. Looking for one leaves an entry in the JDK's resource cache for each unknown path.
  web.resources.add-mappings: false
server:
  address: 127.0.0.1
  port: 8080
  # Reactor Netty 1.2.18 can stop reading a kept-alive connection after a reply written off its event loop.
  netty.max-keep-alive-requests: 1
management.endpoints.web.exposure.include: health, metrics, prometheus, deadline, retryamplification
# Prometheus before 2.43 drops a whole scrape that has a trace exemplar on a timer's count.
management.prometheus.metrics.export.properties:
  io.prometheus.exporter.exemplarsOnAllMetricTypes: false

shop.orders: 127.0.0.1:8081

# The one budget of the shop. A caller on a private network may ask for less; a public caller's headers are ignored.
deadline:
  server:
    default-budget: 2s
    max-budget: 2s
  dependencies:
    orders.hosts: ${shop.orders}

resilience4j:
  timelimiter.instances.orders.timeout-duration: 1s
  retry.instances.orders:
    max-attempts: 3
    wait-duration: 20ms
    retry-exceptions:
      - java.util.concurrent.TimeoutException
      - org.springframework.web.reactive.function.client.WebClientRequestException
      - org.springframework.web.reactive.function.client.WebClientResponseException$InternalServerError
      - org.springframework.web.reactive.function.client.WebClientResponseException$BadGateway
      - org.springframework.web.reactive.function.client.WebClientResponseException$ServiceUnavailable
      - org.springframework.web.reactive.function.client.WebClientResponseException$GatewayTimeout

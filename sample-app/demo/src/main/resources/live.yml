server:
  address: 127.0.0.1
  port: 8090
spring:
  main.banner-mode: "off"
  web.resources.static-locations: classpath:/live/
  jackson.deserialization:
    fail-on-null-for-primitives: true
    fail-on-unknown-properties: true
  # One thread sends, one samples and one finishes replays.
  task.scheduling.pool.size: 3
logging.level.root: warn

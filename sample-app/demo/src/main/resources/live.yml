server:
  address: 127.0.0.1
  port: 8090
spring:
  main.banner-mode: "off"
  web.resources.static-locations: classpath:/live/
  # One thread sends and one samples.
  task.scheduling.pool.size: 2
logging.level.root: warn

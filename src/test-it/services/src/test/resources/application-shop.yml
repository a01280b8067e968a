server:
  port: 0
  shutdown: immediate
management.endpoints.web.exposure.include: deadline
# Health checks would go on in the background, and hold the shutdown up once the servers have gone.
management.health.defaults.enabled: false
spring:
  grpc.server:
    port: 0
    health.enabled: false
    shutdown-grace-period: 0s
    shutdown.grace-period: 0s
  # Boot 3 and Boot 4 name this differently.
  data.mongodb.uri: ${peer.mongo}
  mongodb.uri: ${peer.mongo}
  ai:
    openai:
      base-url: ${peer.http}
      api-key: dummy
    model:
      embedding: none
      image: none
      moderation: none
      audio.speech: none
      audio.transcription: none
deadline:
  server:
    routes:
      - pattern: /seen
        protected: false
      - pattern: /grpc/Shop/GetByDefault
        budget: 400ms
  dependencies:
    stock:
      hosts: ["${peer.grpc}"]
      read-only: [/Stock/Search]

<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level [%thread] %logger{24}: %msg%n%ex{8}</pattern>
    </encoder>
  </appender>
  <!-- Tests break connections and cancel statements on purpose. -->
  <logger name="com.zaxxer.hikari.pool" level="ERROR"/>
  <logger name="org.mariadb.jdbc" level="ERROR"/>
  <root level="WARN">
    <appender-ref ref="console"/>
  </root>
</configuration>

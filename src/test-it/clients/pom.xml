<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.deadline</groupId>
    <artifactId>deadline-it</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>deadline-it-clients</artifactId>
  <packaging>pom</packaging>
  <description>Every HTTP client on every transport</description>

  <properties>
    <!-- The heap is small so that an upload that is buffered fails. -->
    <argLine>-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx128m</argLine>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-webflux</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.httpcomponents.client5</groupId>
      <artifactId>httpclient5</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.httpcomponents.core5</groupId>
      <artifactId>httpcore5-reactive</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.eclipse.jetty.http2</groupId>
      <artifactId>jetty-http2-client-transport</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- RestTemplate is on its way out of Spring, and is tested for as long as it is there. -->
          <compilerArgs>
            <arg>-Xlint:-removal</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <!-- These tests mostly wait for a budget to run out. A call that is never cut ignores interrupts too. -->
          <properties>
            <configurationParameters>
              junit.jupiter.execution.timeout.testable.method.default=25s
              junit.jupiter.execution.timeout.thread.mode.default=SEPARATE_THREAD
              junit.jupiter.execution.parallel.enabled=true
              junit.jupiter.execution.parallel.config.strategy=fixed
              junit.jupiter.execution.parallel.config.fixed.parallelism=16
              junit.jupiter.execution.parallel.config.fixed.max-pool-size=16
            </configurationParameters>
          </properties>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>

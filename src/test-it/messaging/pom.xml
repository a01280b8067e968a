<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.deadline</groupId>
    <artifactId>deadline-it</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>deadline-it-messaging</artifactId>
  <packaging>pom</packaging>
  <description>An app with Redis, three brokers and mail, beside its stock twin</description>

  <dependencies>
    <dependency>
      <groupId>io.github.deadline</groupId>
      <artifactId>deadline-test</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.github.deadline</groupId>
      <artifactId>deadline-test-fixtures</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.h2database</groupId>
      <artifactId>h2</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <executions>
          <execution>
            <id>support</id>
            <goals>
              <goal>add-test-source</goal>
            </goals>
            <configuration>
              <sources>
                <source>../../harm/src/support/java</source>
                <source>${maven.multiModuleProjectDirectory}/deadline-autoconfigure/src/test/java/io/github/deadline/differential</source>
              </sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- Of the differential test, these are the run that has no clients, and its wiring. -->
          <testExcludes>
            <testExclude>DifferentialTests.java</testExclude>
            <testExclude>SqlOnly.java</testExclude>
            <testExclude>PlainWiring.java</testExclude>
          </testExcludes>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>

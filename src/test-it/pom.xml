<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.github.deadline</groupId>
    <artifactId>deadline-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>deadline-it</artifactId>
  <packaging>pom</packaging>
  <name>Deadline consumer apps</name>
  <description>Apps that run the built jar on each Spring Boot line</description>

  <!--
    An app keeps its *IT classes in APP/src/test. APP/boot3 and APP/boot4 each compile and run them with that line's
    libraries, and may have a src/test of their own for what only one line has.
  -->
  <modules>
    <module>database/boot3</module>
    <module>database/boot4</module>
    <module>entrance/boot3</module>
    <module>entrance/boot4</module>
    <module>cloud-mvc/boot3</module>
    <module>cloud-mvc/boot4</module>
    <module>cloud-webflux/boot3</module>
    <module>cloud-webflux/boot4</module>
    <module>clients/boot3</module>
    <module>clients/boot4</module>
    <module>plain/boot3</module>
    <module>plain/boot4</module>
    <module>testing/boot3</module>
    <module>testing/boot4</module>
    <module>retries/boot3</module>
    <module>retries/boot4</module>
    <module>security/boot4</module>
    <module>mvc/boot3</module>
    <module>mvc/boot4</module>
    <module>webflux/boot3</module>
    <module>webflux/boot4</module>
  </modules>

  <properties>
    <boot.version>${boot3.version}</boot.version>
    <maven.install.skip>true</maven.install.skip>
    <!-- An app sets this to false to run again on virtual threads when -Djdk25.home is given. -->
    <jdk25.skip>true</jdk25.skip>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-dependencies</artifactId>
        <version>${boot.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>io.github.deadline</groupId>
      <artifactId>deadline-spring-boot-starter</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-test</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <testResources>
      <testResource>
        <directory>src/test/resources</directory>
      </testResource>
      <testResource>
        <directory>../src/test/resources</directory>
      </testResource>
      <!-- Quiet logs, a time limit on each test, and servers on loopback. -->
      <testResource>
        <directory>${maven.multiModuleProjectDirectory}/deadline-autoconfigure/src/test/resources</directory>
        <includes>
          <include>application.properties</include>
          <include>junit-platform.properties</include>
          <include>logback-test.xml</include>
        </includes>
      </testResource>
    </testResources>
    <plugins>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>build-helper-maven-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <goals>
              <goal>add-test-source</goal>
            </goals>
            <configuration>
              <sources>
                <source>../src/test/java</source>
                <source>../../shared/src/test/java</source>
              </sources>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <configuration>
          <failIfNoSpecifiedTests>false</failIfNoSpecifiedTests>
          <systemPropertyVariables>
            <boot.version>${boot.version}</boot.version>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
          </execution>
        </executions>
      </plugin>

      <!-- Shared sources lie outside the modules that compile them, so they are checked once, from here. -->
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <configuration>
          <java>
            <includes>
              <include>*/src/**/*.java</include>
              <include>src/**/*.java</include>
            </includes>
          </java>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-checkstyle-plugin</artifactId>
        <configuration>
          <testSourceDirectories>${project.basedir}</testSourceDirectories>
          <includes>*/src/**/*.java,src/**/*.java</includes>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>virtual-threads</id>
      <activation>
        <property>
          <name>jdk25.home</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <executions>
              <execution>
                <id>virtual-threads</id>
                <goals>
                  <goal>integration-test</goal>
                  <goal>verify</goal>
                </goals>
                <configuration>
                  <skipITs>${jdk25.skip}</skipITs>
                  <jvm>${jdk25.home}/bin/java</jvm>
                  <reportNameSuffix>virtual-threads</reportNameSuffix>
                  <summaryFile>${project.build.directory}/failsafe-reports/virtual-threads-summary.xml</summaryFile>
                  <systemPropertyVariables>
                    <spring.threads.virtual.enabled>true</spring.threads.virtual.enabled>
                  </systemPropertyVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.croniq</groupId>
    <artifactId>croniq-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>croniq-examples</artifactId>
  <description>Compiles and checks the examples, and runs each of them in a test.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <!-- Each example is one file with no package, so that `java FILE` runs it. -->
    <errorprone.flags>-Xep:MissingSummary:OFF -Xep:DefaultPackage:OFF</errorprone.flags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.croniq</groupId>
      <artifactId>croniq-kernel</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.croniq</groupId>
      <artifactId>croniq-store-sqlite</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.croniq</groupId>
      <artifactId>croniq-cli</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-jdk14</artifactId>
    </dependency>
    <dependency>
      <groupId>org.awaitility</groupId>
      <artifactId>awaitility</artifactId>
    </dependency>
  </dependencies>

  <build>
    <sourceDirectory>.</sourceDirectory>
    <testSourceDirectory>test</testSourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <includes><include>*-*/*.java</include><include>plugin/src/**/*.java</include></includes>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <!-- openapi-generator, and what its client needs beside Jackson. They stay off the tests' class path. -->
            <id>generator</id>
            <phase>process-test-resources</phase>
            <goals><goal>copy</goal></goals>
            <configuration>
              <skip>${skipTests}</skip>
              <stripVersion>true</stripVersion>
              <outputDirectory>${project.build.directory}/generator</outputDirectory>
              <artifactItems>
                <artifactItem><groupId>org.openapitools</groupId><artifactId>openapi-generator-cli</artifactId><version>7.27.0</version></artifactItem>
                <artifactItem><groupId>org.openapitools</groupId><artifactId>jackson-databind-nullable</artifactId><version>0.2.13</version></artifactItem>
                <artifactItem><groupId>jakarta.annotation</groupId><artifactId>jakarta.annotation-api</artifactId><version>1.3.5</version></artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>com.diffplug.spotless</groupId>
        <artifactId>spotless-maven-plugin</artifactId>
        <configuration>
          <java>
            <includes><include>*/*.java</include><include>*/src/**/*.java</include></includes>
          </java>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.croniq</groupId>
    <artifactId>croniq-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>croniq-launcher</artifactId>
  <description>The program croniq: it starts the server, and the commands of plugins.</description>

  <dependencies>
    <dependency>
      <groupId>dev.croniq</groupId>
      <artifactId>croniq-core</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
    </dependency>
  </dependencies>
</project>

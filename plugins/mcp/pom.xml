<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.croniq</groupId>
    <artifactId>croniq-plugins</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>croniq-mcp</artifactId>
  <description>Offers Croniq's tools to AI assistants, over the Model Context Protocol.</description>

  <properties>
    <plugin.id>mcp</plugin.id>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.croniq</groupId>
      <artifactId>croniq-feature-sdk</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.modelcontextprotocol.sdk</groupId>
      <artifactId>mcp-json-jackson2</artifactId>
      <version>2.2.0</version>
      <exclusions>
        <!-- Arguments are checked as REST bodies are, and the schemas come from the same records. -->
        <exclusion>
          <groupId>com.networknt</groupId>
          <artifactId>json-schema-validator</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>com.example</groupId>
  <artifactId>journal</artifactId>
  <version>1.0.0</version>
  <description>Writes alerts to a file, and counts failures.</description>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>17</maven.compiler.release>
    <croniq.version>0.1.0</croniq.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.croniq</groupId>
      <artifactId>croniq-plugin-sdk</artifactId>
      <version>${croniq.version}</version>
      <!-- The server brings it, with Vert.x, Jackson, SLF4J, picocli and PF4J. -->
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>journal</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <configuration>
          <!-- It lists the @Extension classes in the jar. Without that list, the plugin is refused. -->
          <annotationProcessors>
            <annotationProcessor>org.pf4j.processor.ExtensionAnnotationProcessor</annotationProcessor>
          </annotationProcessors>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.6</version>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.5.1</version>
        <configuration>
          <archive>
            <manifestEntries>
              <Plugin-Id>journal</Plugin-Id>
              <Plugin-Version>${project.version}</Plugin-Version>
              <Plugin-Description>${project.description}</Plugin-Description>
              <Plugin-Requires>${croniq.version}</Plugin-Requires>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>

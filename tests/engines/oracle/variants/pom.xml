<?xml version="1.0" encoding="UTF-8"?>
<!-- The libraries that Variant.java runs on: one profile for each engine, since theirs do not go together. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>bpmn-lsp</groupId>
  <artifactId>variants</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency><groupId>org.apache.commons</groupId><artifactId>commons-email</artifactId><version>1.5</version></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-nop</artifactId><version>2.0.17</version></dependency>
    <dependency><groupId>org.slf4j</groupId><artifactId>slf4j-api</artifactId><version>2.0.17</version></dependency>
  </dependencies>
  <profiles>
    <profile>
      <id>operaton</id>
      <dependencies>
        <dependency><groupId>org.operaton.bpm</groupId><artifactId>operaton-engine</artifactId><version>1.0.0</version></dependency>
        <dependency><groupId>com.h2database</groupId><artifactId>h2</artifactId><version>2.3.232</version></dependency>
      </dependencies>
    </profile>
    <profile>
      <id>cibseven</id>
      <dependencies>
        <dependency><groupId>org.cibseven.bpm</groupId><artifactId>cibseven-engine</artifactId><version>2.0.0</version></dependency>
        <dependency><groupId>com.h2database</groupId><artifactId>h2</artifactId><version>2.3.232</version></dependency>
      </dependencies>
    </profile>
    <profile>
      <id>activiti</id>
      <dependencies>
        <dependency><groupId>org.activiti</groupId><artifactId>activiti-engine</artifactId><version>7.1.0.M6</version></dependency>
        <dependency><groupId>com.h2database</groupId><artifactId>h2</artifactId><version>1.4.200</version></dependency>
      </dependencies>
    </profile>
  </profiles>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.hideseek</groupId>
    <artifactId>hideseek-parent</artifactId>
    <version>0.5.0</version>
  </parent>

  <artifactId>hideseek-consumer</artifactId>
  <description>The solver and the exactly-once processor.</description>

  <properties>
    <maven.javadoc.skip>false</maven.javadoc.skip>
    <integrationTestForks>5</integrationTestForks>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.hideseek</groupId>
      <artifactId>hideseek-schemas</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.hideseek</groupId>
      <artifactId>hideseek-cluster</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.hideseek</groupId>
      <artifactId>hideseek-loop</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.kafka</groupId>
      <artifactId>kafka-clients</artifactId>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
    <!-- For HideseekMetrics alone. -->
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-core</artifactId>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>dev.hideseek</groupId>
      <artifactId>hideseek-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.avro</groupId>
      <artifactId>avro</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.testcontainers</groupId>
      <artifactId>testcontainers-kafka</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.testcontainers</groupId>
      <artifactId>testcontainers-junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>

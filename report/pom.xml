<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.spikesort</groupId>
    <artifactId>spikesort</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>spikesort-report</artifactId>
  <description>The HTML report, and plots</description>
  <dependencies>
    <dependency>
      <groupId>org.spikesort</groupId>
      <artifactId>spikesort-validation</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.webjars.npm</groupId>
      <artifactId>uplot</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jfree</groupId>
      <artifactId>jfreechart</artifactId>
    </dependency>
  </dependencies>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>org.spikesort</groupId>
    <artifactId>spikesort</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>
  <artifactId>spikesort-filters</artifactId>
  <description>Conditioning of recordings</description>
  <dependencies>
    <dependency>
      <groupId>org.spikesort</groupId>
      <artifactId>spikesort-compute</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-math3</artifactId>
    </dependency>
    <dependency>
      <groupId>com.github.wendykierp</groupId>
      <artifactId>JTransforms</artifactId>
    </dependency>
    <dependency>
      <groupId>org.ejml</groupId>
      <artifactId>ejml-ddense</artifactId>
    </dependency>
    <dependency>
      <groupId>uk.me.berndporr</groupId>
      <artifactId>iirj</artifactId>
    </dependency>
  </dependencies>
</project>

/**
 * The optional Apache Spark runner. {@link org.spikesort.spark.SparkCluster} is the service that creates it from the
 * address of a master.
 */
package org.spikesort.spark;

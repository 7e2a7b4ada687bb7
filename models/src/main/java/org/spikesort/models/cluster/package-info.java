/**
 * Clustering of points in unit white noise by recursive bimodality splits. The entry point is
 * {@link DivisiveClustering}, which takes {@link ClusteringParameters}.
 */
package org.spikesort.models.cluster;

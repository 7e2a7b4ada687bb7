package org.spikesort.models.cluster;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.statistics.Quantiles;
import org.spikesort.models.linear.TruncatedSvd;

/**
 * Clusters points in unit white noise by splitting each cluster recursively while some projection is bimodal. The
 * search starts from the cluster's mean, which measures amplitude, its leading principal components, its worst-fitting
 * points and its most deviant time interval.
 */
public final class DivisiveClustering {
    /** The median absolute deviation of a standard normal variable. */
    private static final double NORMAL_MAD = 0.6745;

    private final ClusteringParameters parameters;
    private final float[][] points;
    private final int dimensionCount;
    private final int minClusterSize;
    private final UnaryOperator<float[]> nuisance;

    /**
     * Creates a clustering of {@code points}, which must not be empty.
     *
     * @param minClusterSize the minimum number of points in a cluster
     * @param nuisance returns, for a cluster's mean, a direction whose variation is ignored
     */
    public DivisiveClustering(
            float[][] points, int minClusterSize, UnaryOperator<float[]> nuisance, ClusteringParameters parameters) {
        this.parameters = parameters;
        this.points = points;
        this.dimensionCount = points[0].length;
        this.minClusterSize = minClusterSize;
        this.nuisance = nuisance;
    }

    /** Returns the point indices of each cluster, in increasing order. */
    public List<int[]> findClusters() {
        int[] allIndices = new int[points.length];
        Arrays.setAll(allIndices, i -> i);
        List<int[]> clusters = new ArrayList<>(List.of(allIndices));
        for (int i = 0; i < clusters.size(); ) {
            List<int[]> parts = splitIfBimodal(clusters.get(i), parameters.minSeparationSd());
            if (parts.isEmpty()) {
                i++;
            } else {
                clusters.set(i, parts.get(0));
                clusters.add(parts.get(1));
            }
        }
        return clusters;
    }

    /**
     * Splits a unimodal cluster at its mean, along its first principal component. Returns no parts unless the halves
     * are more than {@code minDistance} apart beyond the noise, and both are large enough.
     *
     * @param shapeOnly whether to ignore variation in amplitude
     */
    public List<int[]> halveCluster(int[] members, double minDistance, boolean shapeOnly) {
        float[] mean = computeMean(members);
        float[] direction = Arrays.copyOf(computeComponents(members, mean, shapeOnly, 1), dimensionCount);
        float centre = dot(mean, direction);
        float[] projections = projectPoints(members, direction);
        List<int[]> parts = partitionPoints(members, i -> projections[i] >= centre);
        boolean isWide = computeExcessVariance(projections) > minDistance * minDistance / 4;
        return isWide
                        && Math.min(parts.get(0).length, parts.get(1).length)
                                >= parameters.minHalfSizeFactor() * minClusterSize
                ? parts
                : List.of();
    }

    /**
     * Returns up to {@code count} principal components of {@code members}, ignoring amplitude and the nuisance. Each is
     * scaled to its standard deviation beyond the noise; those within the noise are left out.
     */
    public List<float[]> computeShapeModes(int[] members, int count) {
        float[] components = computeComponents(members, computeMean(members), true, count);
        List<float[]> modes = new ArrayList<>();
        for (int offset = 0; offset < components.length; offset += dimensionCount) {
            float[] direction = Arrays.copyOfRange(components, offset, offset + dimensionCount);
            double variance = computeExcessVariance(projectPoints(members, direction));
            if (variance > 0) {
                float[] mode = new float[dimensionCount];
                Kernels.BEST.addScaled(mode, 0, dimensionCount, direction, 0, (float) Math.sqrt(variance));
                modes.add(mode);
            }
        }
        return modes;
    }

    /** Returns the robust variance of {@code projections} on a principal component, minus what noise gives there. */
    private double computeExcessVariance(float[] projections) {
        float centre = Quantiles.selectUpperMedian(projections.clone());
        float[] absoluteDeviations = new float[projections.length];
        for (int i = 0; i < projections.length; i++) {
            absoluteDeviations[i] = Math.abs(projections[i] - centre);
        }
        double standardDeviation = Quantiles.selectUpperMedian(absoluteDeviations) / NORMAL_MAD;
        double noiseSd =
                1 + Math.sqrt((double) dimensionCount / Math.min(projections.length, parameters.maxSamplePointCount()));
        return standardDeviation * standardDeviation - noiseSd * noiseSd;
    }

    public float[] computeMean(int[] members) {
        return computeMean(points, members);
    }

    /** Returns the mean of the points whose indices are {@code members}. */
    public static float[] computeMean(float[][] points, int[] members) {
        int dimensionCount = points[0].length;
        float[] mean = new float[dimensionCount];
        for (int member : members) {
            Kernels.BEST.addScaled(mean, 0, dimensionCount, points[member], 0, 1f / members.length);
        }
        return mean;
    }

    /** Returns the median squared distance of {@code members} from their mean, ignoring amplitude and the nuisance. */
    public float computeScatter(int[] members) {
        float[] rows = computeDeviations(members, parameters.maxSamplePointCount(), computeMean(members), true);
        return Quantiles.selectUpperMedian(computeEnergies(rows));
    }

    /**
     * Splits a cluster that is known to be a mixture, even if its modes overlap. Returns no parts if none are found.
     */
    public List<int[]> splitMixture(int[] members) {
        return splitIfBimodal(members, parameters.mixtureSeparationSd());
    }

    private List<int[]> splitIfBimodal(int[] members, double minSeparationSd) {
        if (members.length < 2 * minClusterSize) {
            return List.of();
        }
        float[] mean = computeMean(members);
        float energy = dot(mean, mean);
        float[] amplitudeDirection = mean.clone();
        TruncatedSvd.normaliseVector(amplitudeDirection, 0, dimensionCount);
        float[] rows = computeDeviations(members, members.length, mean, false);
        float amplitudeShrinkage = (float) (1 / Math.sqrt(1 + parameters.amplitudeVariance() * energy) - 1);
        for (int offset = 0; offset < rows.length; offset += dimensionCount) {
            float projection = Kernels.BEST.dot(rows, offset, amplitudeDirection, 0, dimensionCount);
            Kernels.BEST.addScaled(
                    rows, offset, dimensionCount, amplitudeDirection, 0, amplitudeShrinkage * projection);
        }
        int amplitudeOffset = parameters.componentCount() * dimensionCount;
        float[] directions = Arrays.copyOf(
                computeComponents(members, mean, true, parameters.componentCount()), amplitudeOffset + dimensionCount);
        System.arraycopy(amplitudeDirection, 0, directions, amplitudeOffset, dimensionCount);
        double minSquaredDistance =
                Math.max(parameters.minSquaredDistance(), parameters.minDistanceEnergyFraction() * energy);
        boolean[] partition = new SplitSearch(
                        rows, dimensionCount, minClusterSize, minSquaredDistance, minSeparationSd, parameters)
                .findPartition(directions);
        return partition == null ? List.of() : partitionPoints(members, i -> partition[i]);
    }

    /** Returns the leading principal components of the deviations from {@code mean}, with outliers' norms clipped. */
    private float[] computeComponents(int[] members, float[] mean, boolean shapeOnly, int componentCount) {
        float[] rows = computeDeviations(members, parameters.maxSamplePointCount(), mean, shapeOnly);
        float[] energies = computeEnergies(rows);
        float maxEnergy = parameters.outlierEnergyFactor() * Quantiles.selectUpperMedian(energies.clone());
        for (int i = 0; i < energies.length; i++) {
            if (energies[i] > maxEnergy) {
                float scale = (float) Math.sqrt(maxEnergy / energies[i]);
                Kernels.BEST.addScaled(rows, i * dimensionCount, dimensionCount, rows, i * dimensionCount, scale - 1);
            }
        }

        return TruncatedSvd.computeLeadingVectors(
                rows, energies.length, dimensionCount, componentCount, parameters.svdIterationCount());
    }

    private float[] computeDeviations(int[] members, int maxCount, float[] mean, boolean shapeOnly) {
        int count = Math.min(members.length, maxCount);
        float[] nuisanceDirection = computeNuisanceDirection(mean);
        float[] amplitudeDirection = mean.clone();
        TruncatedSvd.normaliseVector(amplitudeDirection, 0, dimensionCount);
        float[] rows = new float[count * dimensionCount];
        for (int i = 0; i < count; i++) {
            int offset = i * dimensionCount;
            System.arraycopy(
                    points[members[(int) ((long) i * members.length / count)]], 0, rows, offset, dimensionCount);
            Kernels.BEST.addScaled(rows, offset, dimensionCount, mean, 0, -1);
            TruncatedSvd.subtractProjection(rows, offset, nuisanceDirection, 0, dimensionCount);
            if (shapeOnly) {
                TruncatedSvd.subtractProjection(rows, offset, amplitudeDirection, 0, dimensionCount);
            }
        }
        return rows;
    }

    private float[] computeEnergies(float[] rows) {
        float[] energies = new float[rows.length / dimensionCount];
        for (int i = 0; i < energies.length; i++) {
            energies[i] = Kernels.BEST.dot(rows, i * dimensionCount, rows, i * dimensionCount, dimensionCount);
        }
        return energies;
    }

    private float[] computeNuisanceDirection(float[] mean) {
        float[] direction = nuisance.apply(mean);
        TruncatedSvd.normaliseVector(direction, 0, dimensionCount);
        return direction;
    }

    private float[] projectPoints(int[] members, float[] direction) {
        float[] projections = new float[members.length];
        for (int i = 0; i < projections.length; i++) {
            projections[i] = dot(points[members[i]], direction);
        }
        return projections;
    }

    private static List<int[]> partitionPoints(int[] members, IntPredicate isAbove) {
        int[] below = new int[members.length];
        int[] above = new int[members.length];
        int belowCount = 0;
        for (int i = 0; i < members.length; i++) {
            if (!isAbove.test(i)) {
                below[belowCount++] = members[i];
            } else {
                above[i - belowCount] = members[i];
            }
        }
        return List.of(Arrays.copyOf(below, belowCount), Arrays.copyOf(above, members.length - belowCount));
    }

    private float dot(float[] a, float[] b) {
        return Kernels.BEST.dot(a, 0, b, 0, dimensionCount);
    }
}

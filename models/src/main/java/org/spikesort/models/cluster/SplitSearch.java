package org.spikesort.models.cluster;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.statistics.Quantiles;

/**
 * Searches for a partition of one cluster into two modes. Each initial partition is refined by alternately projecting
 * on the difference of its two means and fitting a {@link TwoModeFit}. A point is left out of the means on which it is
 * projected, since in many dimensions any small subset would otherwise appear separated.
 */
final class SplitSearch {
    private final ClusteringParameters parameters;
    private final float[] rows;
    private final int pointCount;
    private final int dimensionCount;
    private final int minClusterSize;
    private final double minSquaredDistance;
    private final double minSeparationSd;
    private final float[] energies;

    /** The weight of each point in a mean; below 1 for outliers. */
    private final float[] weights;

    private final int[] rowOffsets;
    private boolean @Nullable [] bestPartition;
    private double bestGainNats;

    /**
     * Prepares a search.
     *
     * @param rows the deviations of the points from their mean, concatenated in time order
     * @param minSquaredDistance the squared distance between the two means that a split must exceed
     * @param minSeparationSd the {@link TwoModeFit#separation} that a split must exceed
     */
    SplitSearch(
            float[] rows,
            int dimensionCount,
            int minClusterSize,
            double minSquaredDistance,
            double minSeparationSd,
            ClusteringParameters parameters) {
        this.rows = rows;
        this.dimensionCount = dimensionCount;
        this.minClusterSize = minClusterSize;
        this.minSquaredDistance = minSquaredDistance;
        this.minSeparationSd = minSeparationSd;
        this.parameters = parameters;
        pointCount = rows.length / dimensionCount;
        rowOffsets = new int[pointCount];
        energies = new float[pointCount];
        for (int i = 0; i < pointCount; i++) {
            rowOffsets[i] = i * dimensionCount;
            energies[i] = Kernels.BEST.dot(rows, rowOffsets[i], rows, rowOffsets[i], dimensionCount);
        }
        float maxEnergy = parameters.outlierEnergyFactor() * Quantiles.selectUpperMedian(energies.clone());
        weights = new float[pointCount];
        for (int i = 0; i < pointCount; i++) {
            weights[i] = energies[i] > maxEnergy ? (float) Math.sqrt(maxEnergy / energies[i]) : 1;
        }
        bestGainNats = parameters.minBimodalityNats();
    }

    /**
     * Returns the side of each point in the best split, or null if no split passes the tests.
     *
     * @param directions concatenated unit vectors, along which the first initial partitions are fitted
     */
    boolean @Nullable [] findPartition(float[] directions) {
        List<boolean[]> initialPartitions = new ArrayList<>();
        for (int offset = 0; offset < directions.length; offset += dimensionCount) {
            float[] projections = projectRows(Arrays.copyOfRange(directions, offset, offset + dimensionCount));
            TwoModeFit fit = TwoModeFit.fitValues(projections, minClusterSize, parameters);
            initialPartitions.add(selectAbove(projections, fit.threshold()));
        }
        // A rare neuron adds no variance to speak of, but it is frequent among the points that fit worst.
        float[] sortedEnergies = energies.clone();
        Arrays.sort(sortedEnergies);
        for (int count = pointCount / parameters.tailDivisor();
                count >= minClusterSize;
                count /= parameters.tailDivisor()) {
            initialPartitions.add(selectAbove(energies, sortedEnergies[pointCount - 1 - count]));
        }
        initialPartitions.add(selectMostDeviantInterval());
        initialPartitions.forEach(this::refinePartition);
        return bestPartition;
    }

    /** Selects the run of consecutive points whose mean differs most significantly from the others': an episode. */
    private boolean[] selectMostDeviantInterval() {
        int blockCount = Math.clamp(pointCount / minClusterSize, 2, parameters.maxTimeBlockCount());
        float[] cumulative = new float[(blockCount + 1) * dimensionCount];
        for (int block = 0; block < blockCount; block++) {
            int offset = (block + 1) * dimensionCount;
            System.arraycopy(cumulative, offset - dimensionCount, cumulative, offset, dimensionCount);
            for (int i = getBlockStart(block, blockCount); i < getBlockStart(block + 1, blockCount); i++) {
                Kernels.BEST.addScaled(cumulative, offset, dimensionCount, rows, rowOffsets[i], weights[i]);
            }
        }
        float[] difference = new float[dimensionCount];
        boolean[] selected = new boolean[pointCount];
        double bestScore = 0;
        int bestFrom = 0;
        int bestTo = 0;
        for (int from = 0; from < blockCount; from++) {
            for (int to = from + 1; to <= blockCount && to - from < blockCount; to++) {
                System.arraycopy(cumulative, to * dimensionCount, difference, 0, dimensionCount);
                Kernels.BEST.addScaled(difference, 0, dimensionCount, cumulative, from * dimensionCount, -1);
                double score = Kernels.BEST.dot(difference, 0, difference, 0, dimensionCount)
                        / ((double) (to - from) * (blockCount - to + from));
                if (score > bestScore) {
                    bestScore = score;
                    bestFrom = from;
                    bestTo = to;
                }
            }
        }
        Arrays.fill(selected, getBlockStart(bestFrom, blockCount), getBlockStart(bestTo, blockCount), true);
        return selected;
    }

    private int getBlockStart(int block, int blockCount) {
        return (int) ((long) block * pointCount / blockCount);
    }

    private void refinePartition(boolean[] initial) {
        boolean[] partition = initial;
        double previousGainNats = 0;
        for (int pass = 0; pass < parameters.refinementPassCount(); pass++) {
            float[] projections = projectLeavingOneOut(partition);
            // Points that cancel each other in their mean all project to the opposite side, which imitates a mode.
            if (!(computeDistance(projections, partition) > 0)) {
                return;
            }
            TwoModeFit fit = TwoModeFit.fitValues(projections, minClusterSize, parameters);
            if (!(fit.gainNats() > previousGainNats + parameters.minProgressNats())) {
                return;
            }
            previousGainNats = fit.gainNats();
            partition = selectAbove(projections, fit.threshold());
            if (fit.gainNats() > bestGainNats
                    && fit.separation() > (isEpisodic(partition) ? parameters.mixtureSeparationSd() : minSeparationSd)
                    && earnsClusterCost(projections, partition)) {
                bestGainNats = fit.gainNats();
                bestPartition = partition;
            }
        }
    }

    /**
     * Returns whether a point of the smaller side is mostly followed by another, which is independent evidence of a
     * neuron.
     */
    private boolean isEpisodic(boolean[] partition) {
        int selectedCount = countSelected(partition);
        int switchCount = 0;
        for (int i = 0; i < pointCount; i++) {
            switchCount += i > 0 && partition[i] != partition[i - 1] ? 1 : 0;
        }
        double randomSwitchCount = 2.0 * selectedCount * (pointCount - selectedCount) / pointCount;
        return switchCount < parameters.episodeSwitchFraction() * randomSwitchCount;
    }

    /** Returns whether the smaller side gains more free energy from a mean of its own than a cluster costs. */
    private boolean earnsClusterCost(float[] projections, boolean[] partition) {
        int selectedCount = countSelected(partition);
        int smallerCount = Math.min(selectedCount, pointCount - selectedCount);
        double distance = computeDistance(projections, partition);
        return smallerCount >= minClusterSize
                && distance * distance > minSquaredDistance
                && parameters.earnsClusterCost(smallerCount, pointCount, distance * distance);
    }

    /** Returns the mean of the selected {@code projections} minus that of the others; NaN if a side is empty. */
    private double computeDistance(float[] projections, boolean[] partition) {
        double[] sums = new double[2];
        for (int i = 0; i < pointCount; i++) {
            sums[partition[i] ? 1 : 0] += projections[i];
        }
        int selectedCount = countSelected(partition);
        return sums[1] / selectedCount - sums[0] / (pointCount - selectedCount);
    }

    private static int countSelected(boolean[] partition) {
        int count = 0;
        for (boolean selected : partition) {
            count += selected ? 1 : 0;
        }
        return count;
    }

    private float[] projectLeavingOneOut(boolean[] partition) {
        float[] totals = {1e-6f, 1e-6f};
        for (int i = 0; i < pointCount; i++) {
            totals[partition[i] ? 1 : 0] += weights[i];
        }
        float[] coefficients = new float[pointCount];
        for (int i = 0; i < pointCount; i++) {
            coefficients[i] = partition[i] ? weights[i] / totals[1] : -weights[i] / totals[0];
        }
        float[] difference = new float[dimensionCount];
        Kernels.BEST.combineRows(difference, 0, dimensionCount, rows, 0, rowOffsets, coefficients, 0, pointCount);
        float squaredNorm = Kernels.BEST.dot(difference, 0, difference, 0, dimensionCount);
        float[] projections = projectRows(difference);
        for (int i = 0; i < pointCount; i++) {
            float own = coefficients[i];
            float remainingSquaredNorm = squaredNorm - 2 * own * projections[i] + own * own * energies[i];
            projections[i] =
                    (projections[i] - own * energies[i]) / (float) Math.sqrt(Math.max(1e-12, remainingSquaredNorm));
        }
        return projections;
    }

    private float[] projectRows(float[] direction) {
        float[] projections = new float[pointCount];
        for (int i = 0; i < pointCount; i++) {
            projections[i] = Kernels.BEST.dot(rows, rowOffsets[i], direction, 0, dimensionCount);
        }
        return projections;
    }

    private static boolean[] selectAbove(float[] values, float threshold) {
        boolean[] selected = new boolean[values.length];
        for (int i = 0; i < values.length; i++) {
            selected[i] = values[i] > threshold;
        }
        return selected;
    }
}

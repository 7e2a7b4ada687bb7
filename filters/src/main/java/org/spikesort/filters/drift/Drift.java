package org.spikesort.filters.drift;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;

/**
 * Motion along a probe, interpolated linearly between time points and between evenly spaced depths (knots).
 *
 * @param timesS the ascending time points
 * @param depthsUm the depths of at least two knots
 * @param displacementsUm for each time point and knot, the displacement of the units from their reference position
 */
@SuppressWarnings("ArrayRecordComponent")
public record Drift(double[] timesS, double[] depthsUm, float[][] displacementsUm) implements Serializable {
    /** Returns the displacement of each knot at a time. */
    public float[] interpolateAtTime(double timeS) {
        int searchResult = Arrays.binarySearch(timesS, timeS);
        int after = Math.min(timesS.length - 1, searchResult < 0 ? -searchResult - 1 : searchResult);
        int before = Math.max(0, after - 1);
        double fraction =
                after == before ? 0 : Math.min(1, (timeS - timesS[before]) / (timesS[after] - timesS[before]));
        float[] displacements = new float[depthsUm.length];
        for (int k = 0; k < displacements.length; k++) {
            displacements[k] =
                    (float) ((1 - fraction) * displacementsUm[before][k] + fraction * displacementsUm[after][k]);
        }
        return displacements;
    }

    /** Returns three time points only: those of the minimum and of the maximum mean displacement, and the last. */
    public Drift reduceToExtremes() {
        float[][] byMean = displacementsUm.clone();
        Arrays.sort(byMean, Comparator.comparingDouble(Drift::computeMean));
        float[][] kept = {byMean[0], byMean[byMean.length - 1], displacementsUm[timesS.length - 1]};
        return new Drift(new double[] {0, 1, 2}, depthsUm, kept);
    }

    /** Returns the statistics over time of the displacement averaged over the knots. */
    public DoubleSummaryStatistics summariseMeanDisplacement() {
        return Arrays.stream(displacementsUm).mapToDouble(Drift::computeMean).summaryStatistics();
    }

    private static double computeMean(float[] displacements) {
        double sum = 0;
        for (float displacement : displacements) {
            sum += displacement;
        }
        return sum / displacements.length;
    }

    /** Returns the displacement at {@code depthUm}, given the {@code displacements} of the knots. */
    public float interpolateAtDepth(float[] displacements, double depthUm) {
        double position = computeKnotPosition(depthUm);
        int knot = Math.min((int) position, displacements.length - 2);
        return displacements[knot] + (float) (position - knot) * (displacements[knot + 1] - displacements[knot]);
    }

    /** Returns the fractional knot index of a depth, clamped to the first and last knot. */
    double computeKnotPosition(double depthUm) {
        return Math.clamp((depthUm - depthsUm[0]) / (depthsUm[1] - depthsUm[0]), 0, depthsUm.length - 1);
    }

    /** Returns the range of the displacement over time, averaged over the knots. */
    public double computeRangeUm() {
        double sum = 0;
        for (double depthUm : depthsUm) {
            sum += computeRangeUm(depthUm);
        }
        return sum / depthsUm.length;
    }

    /** Returns the range of the displacement over time at {@code depthUm}. */
    public double computeRangeUm(double depthUm) {
        float low = Float.POSITIVE_INFINITY;
        float high = Float.NEGATIVE_INFINITY;
        for (float[] displacements : displacementsUm) {
            low = Math.min(low, interpolateAtDepth(displacements, depthUm));
            high = Math.max(high, interpolateAtDepth(displacements, depthUm));
        }
        return high - low;
    }
}

package org.spikesort.filters.drift;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.spikesort.filters.linear.SpatiotemporalFilter;

/**
 * Corrects motion: each channel becomes the signal at the displaced position of its contact, interpolated from the
 * contacts around that position under a Matérn 3/2 covariance.
 */
public final class Kriging implements Serializable {
    private static final long serialVersionUID = 1L;

    private final Drift drift;
    private final double lengthScaleUm;
    private final double[] xUm;
    private final double[] yUm;
    private final int[][] nearest;
    /** For each channel, the inverse covariance of its neighbours. */
    private final DMatrixRMaj[] inverses;

    /**
     * Creates the correction of {@code drift} for contacts at {@code xUm} and {@code yUm}.
     *
     * @param nearest for each channel, all channels by increasing distance
     */
    public Kriging(Drift drift, double[] xUm, double[] yUm, int[][] nearest, MotionParameters parameters) {
        KrigingParameters kriging = parameters.kriging();
        this.drift = drift;
        this.lengthScaleUm = kriging.lengthScaleUm();
        this.xUm = xUm;
        this.yUm = yUm;
        this.nearest = nearest;
        int count = Math.min(kriging.neighbourCount(), xUm.length);
        inverses = new DMatrixRMaj[xUm.length];
        for (int c = 0; c < inverses.length; c++) {
            inverses[c] = new DMatrixRMaj(count, count);
            for (int i = 0; i < count; i++) {
                for (int j = 0; j < count; j++) {
                    double covariance = computeCovariance(nearest[c][i], xUm[nearest[c][j]], yUm[nearest[c][j]]);
                    inverses[c].set(i, j, covariance + (i == j ? kriging.nuggetFraction() : 0));
                }
            }
            CommonOps_DDRM.invert(inverses[c]);
        }
    }

    public Drift getDrift() {
        return drift;
    }

    /** Returns the spatial filter that corrects the motion at a time. */
    public SpatiotemporalFilter createCorrectionFilter(double timeS) {
        float[] displacements = drift.interpolateAtTime(timeS);
        List<SpatiotemporalFilter.Row> rows = new ArrayList<>();
        for (int c = 0; c < xUm.length; c++) {
            double y = yUm[c] + drift.interpolateAtDepth(displacements, yUm[c]);
            int closest = c;
            for (int other = 0; other < xUm.length; other++) {
                closest = computeSquaredDistance(other, xUm[c], y) < computeSquaredDistance(closest, xUm[c], y)
                        ? other
                        : closest;
            }
            int[] channels = Arrays.copyOf(nearest[closest], inverses[closest].numRows);
            float[] weights = new float[channels.length];
            for (int j = 0; j < channels.length; j++) {
                double covariance = computeCovariance(channels[j], xUm[c], y);
                for (int i = 0; i < channels.length; i++) {
                    weights[i] += (float) (inverses[closest].get(i, j) * covariance);
                }
            }
            rows.add(new SpatiotemporalFilter.Row(channels, 0, weights));
        }
        return new SpatiotemporalFilter(rows);
    }

    private double computeCovariance(int channel, double x, double y) {
        double distance = Math.sqrt(3 * computeSquaredDistance(channel, x, y)) / lengthScaleUm;
        return (1 + distance) * StrictMath.exp(-distance);
    }

    private double computeSquaredDistance(int channel, double x, double y) {
        return (xUm[channel] - x) * (xUm[channel] - x) + (yUm[channel] - y) * (yUm[channel] - y);
    }
}

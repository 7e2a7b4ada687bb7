package org.spikesort.models.mixture;

import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.matrix.Matrix;

/**
 * Equally sized groups of points, each stored as its mean and the residuals from that mean.
 *
 * @param means one row per group
 * @param residuals one row per point, ordered by group
 */
public record CentredGroups(Matrix means, Matrix residuals) {
    /** Groups every {@code size} consecutive rows of {@code points}, and subtracts the group means in place. */
    public static CentredGroups centreGroups(Matrix points, int size) {
        int dimension = points.columnCount();
        Matrix means = Matrix.zeros(points.rowCount() / size, dimension);
        for (int row = 0; row < points.rowCount(); row++) {
            Kernels.BEST.addScaled(
                    means.values(),
                    means.indexOf(row / size, 0),
                    dimension,
                    points.values(),
                    points.indexOf(row, 0),
                    1f / size);
        }
        CentredGroups groups = new CentredGroups(means, points);
        groups.addMeans(points, -1);
        return groups;
    }

    /** The number of groups. */
    public int getGroupCount() {
        return means.rowCount();
    }

    /** Returns the number of points in a group. */
    public int getGroupSize() {
        return residuals.rowCount() / means.rowCount();
    }

    /** Returns a view of the residuals of one group. */
    Matrix getGroupResiduals(int group) {
        return residuals.sliceRows(group * getGroupSize(), getGroupSize());
    }

    /** Adds {@code scale} times its group's mean to each row of {@code points}. */
    void addMeans(Matrix points, float scale) {
        for (int row = 0; row < points.rowCount(); row++) {
            Kernels.BEST.addScaled(
                    points.values(),
                    points.indexOf(row, 0),
                    points.columnCount(),
                    means.values(),
                    means.indexOf(row / getGroupSize(), 0),
                    scale);
        }
    }
}

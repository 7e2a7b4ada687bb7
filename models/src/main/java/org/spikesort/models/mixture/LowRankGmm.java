package org.spikesort.models.mixture;

import java.util.Arrays;
import java.util.List;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.matrix.Matrix;
import org.spikesort.compute.matrix.MatrixMultiply;

/**
 * A mixture of low-rank Gaussians, observed in white noise. All points of a group come from one component, around a
 * group-specific mean. It is a spike-and-slab model whose elements are active in blocks, one block at a time.
 */
public final class LowRankGmm {
    /**
     * One Gaussian component.
     *
     * @param axes orthonormal rows
     * @param variances the signal variance along each axis; all positive
     */
    public record Component(double prior, Matrix axes, double[] variances) {}

    /**
     * The most probable component of each group.
     *
     * @param logJoint the log joint under that assignment, summed over the groups
     */
    record Assignment(int[] components, double logJoint) {}

    /**
     * The posterior means of the noise-free points.
     *
     * @param degreesOfFreedom for each group, the sum over its component's axes of the signal fraction of the variance
     */
    public record Estimate(Matrix points, double[] degreesOfFreedom) {}

    /** The number of groups that are projected together, small enough for the projections to stay in the cache. */
    private static final int GROUPS_PER_CHUNK = 16;

    private final List<Component> components;
    private final double noiseVariance;
    /** One column per axis, scaled by the square root of the signal fraction of its variance. */
    private final Matrix filters;
    /** The first column of each component in {@code filters}, followed by the column count. */
    private final int[] starts;

    private final double[] logDeterminants;
    private final double[] degreesOfFreedom;

    /** Creates a mixture under noise of standard deviation {@code sigma}. */
    public LowRankGmm(List<Component> components, double sigma) {
        this.components = List.copyOf(components);
        noiseVariance = sigma * sigma;
        starts = new int[components.size() + 1];
        for (int k = 0; k < components.size(); k++) {
            starts[k + 1] = starts[k] + components.get(k).variances().length;
        }
        filters = Matrix.zeros(components.get(0).axes().columnCount(), starts[components.size()]);
        logDeterminants = new double[components.size()];
        degreesOfFreedom = new double[components.size()];
        for (int k = 0; k < components.size(); k++) {
            Component component = components.get(k);
            for (int axis = 0; axis < component.variances().length; axis++) {
                double signalFraction = component.variances()[axis] / (component.variances()[axis] + noiseVariance);
                logDeterminants[k] += StrictMath.log1p(component.variances()[axis] / noiseVariance);
                degreesOfFreedom[k] += signalFraction;
                for (int d = 0; d < filters.rowCount(); d++) {
                    filters.values()[filters.indexOf(d, starts[k] + axis)] =
                            (float) Math.sqrt(signalFraction) * component.axes().get(axis, d);
                }
            }
        }
    }

    List<Component> getComponents() {
        return components;
    }

    Assignment assignComponents(CentredGroups groups) {
        int size = groups.getGroupSize();
        int[] assignments = new int[groups.getGroupCount()];
        double[] logBiases = new double[components.size()];
        Arrays.setAll(logBiases, k -> StrictMath.log(components.get(k).prior()) - (size - 1) * logDeterminants[k] / 2);
        double logJoint = -0.5
                * groups.getGroupCount()
                * (size - 1)
                * filters.rowCount()
                * StrictMath.log(2 * Math.PI * noiseVariance);
        Matrix projections = Matrix.zeros(GROUPS_PER_CHUNK * size, filters.columnCount());
        for (int first = 0; first < groups.getGroupCount(); first += GROUPS_PER_CHUNK) {
            int count = Math.min(GROUPS_PER_CHUNK, groups.getGroupCount() - first);
            Arrays.fill(projections.values(), 0);
            MatrixMultiply.addProduct(
                    groups.residuals().sliceRows(first * size, count * size),
                    filters,
                    projections.sliceRows(0, count * size));
            for (int g = first; g < first + count; g++) {
                float[] energies = computeColumnEnergies(projections.sliceRows((g - first) * size, size));
                double best = Double.NEGATIVE_INFINITY;
                for (int k = 0; k < logBiases.length; k++) {
                    double explained = 0;
                    for (int axis = starts[k]; axis < starts[k + 1]; axis++) {
                        explained += energies[axis];
                    }
                    if (logBiases[k] + explained / (2 * noiseVariance) > best) {
                        best = logBiases[k] + explained / (2 * noiseVariance);
                        assignments[g] = k;
                    }
                }
                Matrix groupResiduals = groups.getGroupResiduals(g);
                logJoint += best
                        - Kernels.BEST.dot(
                                        groupResiduals.values(),
                                        groupResiduals.offset(),
                                        groupResiduals.values(),
                                        groupResiduals.offset(),
                                        size * groupResiduals.columnCount())
                                / (2 * noiseVariance);
            }
        }
        return new Assignment(assignments, logJoint);
    }

    private static float[] computeColumnEnergies(Matrix matrix) {
        float[] energies = new float[matrix.columnCount()];
        float[] row = new float[matrix.columnCount()];
        for (int r = 0; r < matrix.rowCount(); r++) {
            System.arraycopy(matrix.values(), matrix.indexOf(r, 0), row, 0, row.length);
            for (int c = 0; c < row.length; c++) {
                energies[c] += row[c] * row[c];
            }
        }
        return energies;
    }

    /** Denoises each group by the posterior mean under its most probable component. */
    public Estimate denoise(CentredGroups groups) {
        int[] assignments = assignComponents(groups).components();
        Matrix points = Matrix.zeros(groups.residuals().rowCount(), filters.rowCount());
        double[] groupDegreesOfFreedom = new double[assignments.length];
        for (int g = 0; g < assignments.length; g++) {
            int k = assignments[g];
            Matrix componentFilters = filters.transpose().sliceRows(starts[k], starts[k + 1] - starts[k]);
            MatrixMultiply.addProduct(
                    MatrixMultiply.multiply(groups.getGroupResiduals(g), componentFilters.transpose()),
                    componentFilters,
                    points.sliceRows(g * groups.getGroupSize(), groups.getGroupSize()));
            groupDegreesOfFreedom[g] = degreesOfFreedom[k];
        }
        groups.addMeans(points, 1);
        return new Estimate(points, groupDegreesOfFreedom);
    }
}

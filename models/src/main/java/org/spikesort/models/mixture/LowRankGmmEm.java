package org.spikesort.models.mixture;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import org.spikesort.compute.Runner;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.matrix.Matrix;
import org.spikesort.compute.matrix.MatrixMultiply;
import org.spikesort.models.em.IterationSettings;
import org.spikesort.models.em.Model;
import org.spikesort.models.linear.PrincipalAxes;

/**
 * Truncated EM for a {@link LowRankGmm}, with one state per group.
 *
 * @param sigma the known noise standard deviation
 * @param rank the maximum number of axes of a component
 * @param biasCorrection the strength of the small-sample correction of the variances. At 0 the M-step maximises the
 *     likelihood; at 1 it removes the eigenvalue spread of a sample covariance of independent points
 */
public record LowRankGmmEm(double sigma, int rank, double biasCorrection)
        implements Model<LowRankGmm, CentredGroups, LowRankGmmEm.Statistics> {
    /** The sum of the outer products of the residuals of some groups. */
    private record Scatter(Matrix sum, int groups) {
        Scatter plus(Scatter other) {
            Kernels.BEST.addScaled(sum.values(), 0, sum.values().length, other.sum.values(), 0, 1);
            return new Scatter(sum, groups + other.groups);
        }
    }

    /** The scatter of each component that has groups. */
    public static final class Statistics {
        private final SortedMap<Integer, Scatter> scatters = new TreeMap<>();
        private final int size;
        private double logJoint;

        private Statistics(CentredGroups groups, int[] components, double logJoint) {
            this.logJoint = logJoint;
            size = groups.getGroupSize();
            int dimension = groups.means().columnCount();
            for (int g = 0; g < components.length; g++) {
                Scatter previous = scatters.computeIfAbsent(
                        components[g], k -> new Scatter(Matrix.zeros(dimension, dimension), 0));
                MatrixMultiply.addProduct(
                        groups.getGroupResiduals(g).transpose(), groups.getGroupResiduals(g), previous.sum);
                scatters.put(components[g], new Scatter(previous.sum, previous.groups + 1));
            }
        }
    }

    /** Initialises a mixture of at most {@code components} components, by clustering the group means. */
    public LowRankGmm initialiseMixture(List<CentredGroups> batches, int components, Random random, Runner runner) {
        List<int[]> assignments = KMeansPlusPlusInit.assignClusters(batches, components, random);
        List<Statistics> total = new ArrayList<>();
        runner.run(
                batches.size(),
                b -> new Statistics(batches.get(b), assignments.get(b), 0),
                next -> total.add(total.isEmpty() ? next : merge(total.remove(0), next)));
        return fitMixture(total.get(0), runner);
    }

    @Override
    public Statistics expect(LowRankGmm mixture, CentredGroups groups, IterationSettings settings) {
        LowRankGmm.Assignment assignment = mixture.assignComponents(groups);
        return new Statistics(groups, assignment.components(), assignment.logJoint());
    }

    @Override
    public Statistics merge(Statistics earlier, Statistics later) {
        later.scatters.forEach((k, scatter) -> earlier.scatters.merge(k, scatter, Scatter::plus));
        earlier.logJoint += later.logJoint;
        return earlier;
    }

    @Override
    public double freeEnergy(Statistics statistics) {
        return statistics.logJoint;
    }

    @Override
    public LowRankGmm update(LowRankGmm mixture, Statistics statistics, IterationSettings settings, Runner runner) {
        return fitMixture(statistics, runner);
    }

    private LowRankGmm fitMixture(Statistics statistics, Runner runner) {
        List<Scatter> scatters = List.copyOf(statistics.scatters.values());
        double groups = scatters.stream().mapToInt(Scatter::groups).sum();
        int size = statistics.size;
        return new LowRankGmm(runner.map(scatters.size(), k -> fitComponent(scatters.get(k), size, groups)), sigma);
    }

    private LowRankGmm.Component fitComponent(Scatter scatter, int size, double allGroups) {
        double points = scatter.groups * (size - 1.0);
        double ratio = biasCorrection * scatter.sum.rowCount() / points;
        PrincipalAxes principalAxes = PrincipalAxes.ofScatter(scatter.sum, points);
        double[] variances = Arrays.stream(principalAxes.variances())
                .limit(rank)
                .map(variance -> sigma * sigma * estimateSignalVariance(variance / (sigma * sigma), ratio))
                .filter(variance -> variance > 0)
                .toArray();
        Matrix axes = principalAxes.axes().sliceRows(0, variances.length);
        return new LowRankGmm.Component(scatter.groups / allGroups, axes, variances);
    }

    /**
     * Returns the signal variance s that yields {@code eigenvalue}, both in units of the noise variance. With
     * {@code ratio} dimensions per point, s appears as the eigenvalue (1 + s)(1 + ratio / s), and pure noise extends to
     * (1 + sqrt(ratio))^2.
     */
    private static double estimateSignalVariance(double eigenvalue, double ratio) {
        double excess = eigenvalue - 1 - ratio;
        return excess > 2 * Math.sqrt(ratio) ? (excess + Math.sqrt(Math.max(0, excess * excess - 4 * ratio))) / 2 : 0;
    }
}

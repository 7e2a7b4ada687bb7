package org.spikesort.models.sparse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.models.em.Truncation;

/** Proposes patterns for new elements from a model's residuals. */
final class ElementProposer {
    /**
     * A pattern is the mean of this fraction of all residuals; for a split, of the residuals of one element's points.
     */
    private static final double CLUSTER_FRACTION = 0.05;

    private static final double SPLIT_FRACTION = 0.3;
    private static final int CLUSTER_ROUNDS = 3;

    private final SparseModel model;
    private final PosteriorSummary[] summaries;
    private final float[][] residuals;
    private final Random random;

    ElementProposer(SparseModel model, Truncation states, float[][] points, Random random) {
        this.model = model;
        this.random = random;
        summaries = Arrays.stream(points).map(model.coder(states)::encode).toArray(PosteriorSummary[]::new);
        residuals = new float[points.length][model.pointLength()];
        for (int n = 0; n < points.length; n++) {
            for (int d = 0; d < points[n].length; d++) {
                residuals[n][d] = Float.isNaN(points[n][d])
                        ? 0
                        : points[n][d] - summaries[n].reconstruction()[d];
            }
        }
    }

    /**
     * Returns the patterns that {@link CoactivationAnalysis} finds, followed by {@code count} patterns from the
     * residuals.
     */
    List<float[]> proposePatterns(int count, int attempt) {
        List<float[]> patterns = new ArrayList<>(
                hasSingleShift() ? CoactivationAnalysis.findPatterns(model, summaries, attempt) : List.of());
        for (int index = 0; index < count; index++) {
            patterns.add(proposePattern(index, attempt));
        }
        return patterns;
    }

    /** Returns whether the elements have a single shift. */
    private boolean hasSingleShift() {
        return model.element(0).length == model.pointLength();
    }

    /** Cycles by {@code index} through a residual cluster, a split of an element, and a point with a large residual. */
    private float[] proposePattern(int index, int attempt) {
        if (index % 3 == 0) {
            return findClusterMean(residuals, CLUSTER_FRACTION);
        } else if (index % 3 == 1 && hasSingleShift()) {
            return proposeSplit(index / 3 + attempt);
        }
        int worst = random.ints((int) (1 / CLUSTER_FRACTION), 0, summaries.length)
                .boxed()
                .max(Comparator.comparingDouble(n -> DataMatrices.computeEnergy(residuals[n])))
                .orElseThrow();
        float[] point = summaries[worst].reconstruction().clone();
        Kernels.BEST.addScaled(point, 0, point.length, residuals[worst], 0, 1);
        return point;
    }

    /** Returns a variant of the element with the given zero-based {@code rank} in the residual energy of its points. */
    private float[] proposeSplit(int rank) {
        double[] energies = new double[model.size()];
        for (int n = 0; n < summaries.length; n++) {
            double energy = DataMatrices.computeEnergy(residuals[n]);
            for (int h = 0; h < energies.length; h++) {
                energies[h] += summaries[n].probabilities()[h] * energy;
            }
        }
        int element = sortIndicesDescending(energies)
                .skip(rank % energies.length)
                .findFirst()
                .orElseThrow();
        float[][] elementResiduals = IntStream.range(0, summaries.length)
                .filter(n -> summaries[n].probabilities()[element] > 0.5)
                .mapToObj(n -> {
                    float[] signed = new float[model.pointLength()];
                    Kernels.BEST.addScaled(
                            signed,
                            0,
                            signed.length,
                            residuals[n],
                            0,
                            Math.signum(summaries[n].values()[element]));
                    return signed;
                })
                .toArray(float[][]::new);
        float[] pattern = findClusterMean(elementResiduals.length == 0 ? residuals : elementResiduals, SPLIT_FRACTION);
        Kernels.BEST.addScaled(pattern, 0, pattern.length, model.element(element), 0, 1);
        return pattern;
    }

    /**
     * Starts from a random row, and iterates to the mean of the {@code fraction} of rows with the largest projections
     * onto it.
     */
    private float[] findClusterMean(float[][] rows, double fraction) {
        int count = (int) Math.ceil(fraction * rows.length);
        float[] pattern = rows[random.nextInt(rows.length)];
        for (int round = 0; round < CLUSTER_ROUNDS; round++) {
            float[] direction = pattern;
            float[] mean = new float[direction.length];
            sortIndicesDescending(Arrays.stream(rows)
                            .mapToDouble(row -> Kernels.BEST.dot(row, 0, direction, 0, row.length))
                            .toArray())
                    .limit(count)
                    .forEach(n -> Kernels.BEST.addScaled(mean, 0, mean.length, rows[n], 0, 1f / count));
            pattern = mean;
        }
        return pattern;
    }

    private static IntStream sortIndicesDescending(double[] keys) {
        return IntStream.range(0, keys.length)
                .boxed()
                .sorted(Comparator.comparingDouble(i -> -keys[i]))
                .mapToInt(Integer::intValue);
    }
}

package org.spikesort.models.sparse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.spikesort.compute.kernel.Kernels;

/**
 * Finds causes that are represented by two elements jointly. Elements are independent under the prior, so two that are
 * often coactive in a fixed ratio are parts of one cause, or mixtures of two.
 */
final class CoactivationAnalysis {
    /** The minimum number of standard errors by which a pair's coactivation count must exceed chance. */
    private static final double MIN_EXCESS_Z_SCORE = 3;

    /** Two pairs of values have the same ratio if their squared cosine is at least this. */
    private static final double MIN_SQUARED_COSINE = 0.98;

    private static final int MAX_POINTS = 400;

    private record Pair(int first, int second) {}

    private CoactivationAnalysis() {}

    /** Returns up to two patterns from the pair with the given zero-based {@code rank} in excess coactivation. */
    static List<float[]> findPatterns(SparseModel model, PosteriorSummary[] summaries, int rank) {
        int[] activationCounts = new int[model.size()];
        Map<Pair, List<float[]>> values = new HashMap<>();
        for (PosteriorSummary summary : summaries) {
            int[] active = IntStream.range(0, activationCounts.length)
                    .filter(h -> summary.probabilities()[h] > 0.5)
                    .toArray();
            for (int i = 0; i < active.length; i++) {
                activationCounts[active[i]]++;
                for (int j = 0; j < i; j++) {
                    values.computeIfAbsent(new Pair(active[j], active[i]), pair -> new ArrayList<>())
                            .add(new float[] {summary.values()[active[j]], summary.values()[active[i]]});
                }
            }
        }
        record CoactivePair(Pair pair, List<float[]> values, double excess) {}
        return values.entrySet().stream()
                .map(entry -> {
                    double expectedCount =
                            (double) activationCounts[entry.getKey().first()]
                                    * activationCounts[entry.getKey().second()]
                                    / summaries.length;
                    double excess =
                            (entry.getValue().size() - expectedCount) / Math.sqrt(expectedCount + MIN_EXCESS_Z_SCORE);
                    return new CoactivePair(entry.getKey(), entry.getValue(), excess);
                })
                .filter(candidate -> candidate.excess() > MIN_EXCESS_Z_SCORE)
                .sorted(Comparator.comparingDouble(CoactivePair::excess)
                        .reversed()
                        .thenComparingInt(candidate -> candidate.pair().first() * activationCounts.length
                                + candidate.pair().second()))
                .skip(rank)
                .findFirst()
                .map(candidate -> combineElements(model, candidate.pair(), candidate.values()))
                .orElse(List.of());
    }

    /** Combines the two elements in their two most frequent ratios, each at its median norm. */
    private static List<float[]> combineElements(SparseModel model, Pair pair, List<float[]> values) {
        List<float[]> remaining = new ArrayList<>(values.subList(0, Math.min(MAX_POINTS, values.size())));
        List<float[]> patterns = new ArrayList<>();
        while (patterns.size() < 2 && !remaining.isEmpty()) {
            float[][] largestCluster = remaining.stream()
                    .map(one -> remaining.stream()
                            .filter(other -> haveSameRatio(one, other))
                            .toArray(float[][]::new))
                    .max(Comparator.comparingInt(group -> group.length))
                    .orElseThrow();
            remaining.removeAll(Arrays.asList(largestCluster));
            Arrays.sort(largestCluster, Comparator.comparingDouble(DataMatrices::computeEnergy));
            float[] medianValues = largestCluster[largestCluster.length / 2];
            float[] pattern = new float[model.pointLength()];
            Kernels.BEST.addScaled(pattern, 0, pattern.length, model.element(pair.first()), 0, medianValues[0]);
            Kernels.BEST.addScaled(pattern, 0, pattern.length, model.element(pair.second()), 0, medianValues[1]);
            patterns.add(pattern);
        }
        return patterns;
    }

    private static boolean haveSameRatio(float[] one, float[] other) {
        double product = (double) one[0] * other[0] + (double) one[1] * other[1];
        return product * product
                >= MIN_SQUARED_COSINE * DataMatrices.computeEnergy(one) * DataMatrices.computeEnergy(other);
    }
}

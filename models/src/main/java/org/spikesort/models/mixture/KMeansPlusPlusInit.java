package org.spikesort.models.mixture;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.spikesort.compute.kernel.Kernels;

/** Clusters groups by their means, ignoring a constant offset, around seeds that are drawn as in k-means++. */
final class KMeansPlusPlusInit {
    private KMeansPlusPlusInit() {}

    /** Returns, for each batch, the index of each group's nearest seed. */
    static List<int[]> assignClusters(List<CentredGroups> batches, int seedCount, Random random) {
        List<float[]> centredMeans = new ArrayList<>();
        for (CentredGroups batch : batches) {
            for (int g = 0; g < batch.getGroupCount(); g++) {
                centredMeans.add(subtractMean(batch.means().copyRow(g)));
            }
        }
        int[] assignments = new int[centredMeans.size()];
        double[] distances = new double[centredMeans.size()];
        Arrays.setAll(distances, g -> dot(centredMeans.get(g), centredMeans.get(g)));
        double[] energies = distances.clone();
        for (int cluster = 1; cluster < seedCount; cluster++) {
            int seed = drawIndex(distances, random);
            for (int g = 0; g < assignments.length; g++) {
                double distance = Math.max(
                        0, energies[g] + energies[seed] - 2 * dot(centredMeans.get(g), centredMeans.get(seed)));
                if (distance < distances[g]) {
                    distances[g] = distance;
                    assignments[g] = cluster;
                }
            }
        }
        List<int[]> byBatch = new ArrayList<>();
        int first = 0;
        for (CentredGroups batch : batches) {
            byBatch.add(Arrays.copyOfRange(assignments, first, first + batch.getGroupCount()));
            first += batch.getGroupCount();
        }
        return byBatch;
    }

    private static int drawIndex(double[] weights, Random random) {
        double remaining = random.nextDouble() * Arrays.stream(weights).sum();
        int drawn = 0;
        while (drawn < weights.length - 1 && remaining >= weights[drawn]) {
            remaining -= weights[drawn++];
        }
        return drawn;
    }

    private static float[] subtractMean(float[] values) {
        float mean = 0;
        for (float value : values) {
            mean += value / values.length;
        }
        for (int i = 0; i < values.length; i++) {
            values[i] -= mean;
        }
        return values;
    }

    private static double dot(float[] a, float[] b) {
        return Kernels.BEST.dot(a, 0, b, 0, a.length);
    }
}

package org.spikesort.models.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class DivisiveClusteringTest {
    private static final int DIMENSIONS = 24;

    /** Returns {@code count} points in unit noise, 15 from the origin along the first axis. */
    private static float[][] createPoints(Random random, int count) {
        float[][] points = new float[count][DIMENSIONS];
        for (float[] point : points) {
            for (int d = 0; d < DIMENSIONS; d++) {
                point[d] = (float) random.nextGaussian() + (d == 0 ? 15 : 0);
            }
        }
        return points;
    }

    /** Clusters {@code points}, with the last axis as the nuisance direction. */
    private static List<int[]> findClusters(float[][] points) {
        return new DivisiveClustering(
                        points,
                        5,
                        mean -> {
                            float[] direction = new float[DIMENSIONS];
                            direction[DIMENSIONS - 1] = 1;
                            return direction;
                        },
                        ClusteringParameters.DEFAULT)
                .findClusters();
    }

    @Property(tries = 15, seed = "1")
    void recoversClustersOfUnequalSize(@ForAll long seed) {
        int[] starts = {0, 400, 550, 610, 630};
        float[][] points = createPoints(new Random(seed), starts[4]);
        for (int cluster = 0; cluster < 4; cluster++) {
            for (int i = starts[cluster]; i < starts[cluster + 1]; i++) {
                points[i][cluster] += 10;
            }
        }
        Set<String> expected = IntStream.range(0, 4)
                .mapToObj(k -> Arrays.toString(
                        IntStream.range(starts[k], starts[k + 1]).toArray()))
                .collect(Collectors.toSet());
        assertEquals(
                expected, findClusters(points).stream().map(Arrays::toString).collect(Collectors.toSet()));
    }

    @Property(tries = 40, seed = "2")
    void doesNotSplitElongatedGaussian(
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 1000) int count,
            @ForAll @IntRange(max = 5) int stretch) {
        Random random = new Random(seed);
        float[][] points = createPoints(random, count);
        for (float[] point : points) {
            point[1] += stretch * (float) random.nextGaussian();
        }
        assertEquals(1, findClusters(points).size());
    }

    @Property(tries = 10, seed = "3")
    void ignoresBimodalityAlongNuisanceDirection(@ForAll long seed) {
        float[][] points = createPoints(new Random(seed), 300);
        for (int i = 0; i < points.length; i++) {
            points[i][DIMENSIONS - 1] += i % 2 == 0 ? 6 : -6;
        }
        assertEquals(1, findClusters(points).size());
    }
}

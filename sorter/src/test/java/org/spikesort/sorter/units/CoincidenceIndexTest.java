package org.spikesort.sorter.units;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.spikesort.sorter.quality.DuplicateParameters;
import org.spikesort.sorter.spikes.SpikeTrain;

class CoincidenceIndexTest {
    private static final int RATE_HZ = 20_000;

    /**
     * Indexes a larger train at about 50 Hz and a smaller one, of which {@code lockedFraction} follows it by {@code
     * lagMs}.
     */
    private static CoincidenceIndex createIndex(
            int seed, int spikeCount, double lockedFraction, ToDoubleFunction<Random> lagMs) {
        Random random = new Random(seed);
        SpikeTrain.Builder larger = new SpikeTrain.Builder(0);
        long[] samples = new long[spikeCount];
        long sample = RATE_HZ;
        for (int i = 0; i < spikeCount; i++) {
            for (int j = 0; j < 5; j++) {
                sample += 60 + random.nextInt(680);
                larger.add(sample, 20, 1, 0);
            }
            samples[i] = sample
                    + (random.nextDouble() < lockedFraction
                            ? Math.round(lagMs.applyAsDouble(random) * RATE_HZ / 1000)
                            : random.nextInt(RATE_HZ));
        }
        Arrays.sort(samples);
        SpikeTrain.Builder smaller = new SpikeTrain.Builder(0);
        Arrays.stream(samples).forEach(time -> smaller.add(time, 10, 1, 0));
        return new CoincidenceIndex(List.of(larger.build(), smaller.build()), RATE_HZ);
    }

    private static boolean hasDuplicates(CoincidenceIndex index) {
        return index.hasDuplicateSpikes(1, DuplicateParameters.DEFAULT);
    }

    private static boolean followsAtFixedLags(CoincidenceIndex index) {
        return index.followsAtFixedLags(1, _ -> true, FixedLagParameters.DEFAULT);
    }

    @Test
    void flagsOnlySmallerTrainOfSharpPeakNearZeroLag() {
        for (double lagMs : new double[] {-0.45, 0, 0.3}) {
            CoincidenceIndex index = createIndex(1, 5000, 0.1, random -> lagMs + 0.06 * random.nextGaussian());
            assertTrue(hasDuplicates(index));
            assertFalse(followsAtFixedLags(index));
        }
        assertFalse(createIndex(1, 500, 1, _ -> 0).hasDuplicateSpikes(0, DuplicateParameters.DEFAULT));
        assertFalse(hasDuplicates(createIndex(1, 5000, 0.02, _ -> 0)));
        assertFalse(hasDuplicates(createIndex(1, 500, 0.5, _ -> 1.5)));
    }

    @Test
    void ignoresBroadSynchronyAndChance() {
        for (int seed = 0; seed < 20; seed++) {
            for (int spikeCount : new int[] {0, 8, 40, 200, 3000}) {
                assertFalse(hasDuplicates(createIndex(seed, spikeCount, 1, random -> 0.4 * random.nextGaussian())));
                assertFalse(hasDuplicates(createIndex(seed, spikeCount, 1, random -> random.nextDouble(-0.4, 0.4))));
                assertFalse(followsAtFixedLags(createIndex(seed, spikeCount, 0, _ -> 0)));
            }
            assertFalse(followsAtFixedLags(createIndex(seed, 200, 1, random -> 2 + 0.4 * random.nextGaussian())));
        }
    }

    @Test
    void detectsTrainAtUpToThreeFixedLagsAfterNearbyTrain() {
        ToDoubleFunction<Random> spikeletLagMs = random -> 1.6 + 1.8 * random.nextInt(3) + 0.06 * random.nextGaussian();
        CoincidenceIndex index = createIndex(1, 300, 0.85, spikeletLagMs);
        assertTrue(followsAtFixedLags(index));
        assertFalse(index.followsAtFixedLags(1, _ -> false, FixedLagParameters.DEFAULT));
        assertFalse(followsAtFixedLags(createIndex(1, 300, 0.25, spikeletLagMs)));
        assertFalse(followsAtFixedLags(createIndex(1, 300, 1, random -> 0.5 + 0.6 * random.nextInt(12))));
        assertFalse(followsAtFixedLags(createIndex(1, 300, 1, _ -> -2)));
    }
}

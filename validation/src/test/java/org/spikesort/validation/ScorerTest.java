package org.spikesort.validation;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.spikesort.io.Spikes;
import org.spikesort.validation.scoring.Calibration;
import org.spikesort.validation.scoring.GroundTruth;
import org.spikesort.validation.scoring.Score;
import org.spikesort.validation.scoring.Scorer;
import org.spikesort.validation.scoring.Tally;

class ScorerTest {
    /** Creates spikes from {@code pairs} of unit id and sample index, given in time order. */
    static Spikes createSpikes(int... pairs) {
        int count = pairs.length / 2;
        float[] ones = new float[count];
        Arrays.fill(ones, 1);
        return new Spikes(
                IntStream.range(0, count).map(i -> pairs[2 * i]).toArray(),
                IntStream.range(0, count).mapToLong(i -> pairs[2 * i + 1]).toArray(),
                ones,
                ones.clone());
    }

    private static GroundTruth.Cell createCell(String name, double yUm, long... samples) {
        return new GroundTruth.Cell(name, samples, 0, yUm);
    }

    @Test
    void matchesSpikesOnceWithinTolerance() {
        Score score = Scorer.score(
                new GroundTruth(List.of(createCell("a", 0, 1000, 2000, 3000, 4000))),
                createSpikes(3, 992, 3, 2008, 3, 2999, 3, 3001, 3, 4009),
                20_000);
        assertEquals(new Tally(3, 1, 2), score.cells().get(0).all());
        assertEquals(0.5, score.accuracy());
    }

    @Test
    void leavesLowAgreementAndDuplicateUnitsUnmatched() {
        Score score = Scorer.score(
                new GroundTruth(List.of(createCell("a", 0, 100, 500, 900), createCell("b", 0, 2000, 3000, 4000))),
                createSpikes(0, 100, 1, 100, 0, 500, 1, 500, 1, 900, 2, 2000),
                20_000);
        assertEquals(OptionalInt.of(1), score.cells().get(0).unit());
        assertEquals(OptionalInt.empty(), score.cells().get(1).unit());
        assertEquals(new Tally(0, 3, 0), score.cells().get(1).all());
        assertEquals(2, score.unmatchedUnits());
    }

    @Test
    void countsCollisionsOnlyBetweenNeighbours() {
        Score score = Scorer.score(
                new GroundTruth(List.of(
                        createCell("a", 0, 100, 900, 2000), createCell("b", 50, 120, 921), createCell("c", 200, 2000))),
                createSpikes(0, 100, 0, 900, 1, 921, 0, 2000, 2, 2000),
                20_000);
        assertEquals(new Tally(1, 1, 0), score.colliding());
    }

    @Test
    void scoresEmptySortingAsZero() {
        Score score = Scorer.score(new GroundTruth(List.of(createCell("a", 0, 100))), createSpikes(), 20_000);
        assertEquals(0, score.accuracy());
        assertTrue(score.calibration().error().isEmpty());
    }

    @Property(tries = 30, seed = "1")
    void calibrationAgreesWithItsDefinition(@ForAll long seed) {
        Random random = new Random(seed);
        int count = 200;
        Spikes sorted = createSpikes(
                IntStream.range(0, 2 * count).map(i -> i % 2 * 100 * i).toArray());
        float[] probabilities = sorted.probabilities();
        boolean[] isTruePositive = new boolean[count];
        for (int i = 0; i < count; i++) {
            probabilities[i] = 0.51f + 0.04f * random.nextInt(13);
            isTruePositive[i] = i > 0 && random.nextDouble() < probabilities[i];
        }
        long[] train = IntStream.range(0, count)
                .filter(i -> isTruePositive[i])
                .mapToLong(i -> sorted.samples()[i])
                .toArray();
        Calibration calibration = Scorer.score(new GroundTruth(List.of(createCell("a", 0, train))), sorted, 20_000)
                .calibration();

        double concordantPairs = 0;
        for (int i = 0; i < count; i++) {
            for (int j = 0; j < count; j++) {
                concordantPairs += isTruePositive[i] && !isTruePositive[j]
                        ? (1 + Math.signum(probabilities[i] - probabilities[j])) / 2
                        : 0;
            }
        }
        assertEquals(
                concordantPairs / train.length / (count - train.length),
                calibration.auc().orElseThrow(),
                1e-9);
        double error = 0;
        for (int bin = 0; bin < 10; bin++) {
            int tenths = bin;
            int[] members = IntStream.range(0, count)
                    .filter(i -> (int) (10 * probabilities[i]) == tenths)
                    .toArray();
            double meanProbability = Arrays.stream(members)
                    .mapToDouble(i -> probabilities[i])
                    .average()
                    .orElse(0);
            double observedFraction = Arrays.stream(members)
                    .map(i -> isTruePositive[i] ? 1 : 0)
                    .average()
                    .orElse(0);
            error += Math.abs(meanProbability - observedFraction) * members.length / count;
        }
        assertEquals(error, calibration.error().orElseThrow(), 1e-6);
    }
}

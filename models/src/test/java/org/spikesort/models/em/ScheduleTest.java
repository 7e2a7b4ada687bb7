package org.spikesort.models.em;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.spikesort.models.em.Schedule.Ramp;

class ScheduleTest {
    @Test
    void interpolatesRampBetweenStartAndEnd() {
        Schedule schedule = Schedule.plain(100).withTemperature(new Ramp(1, 0, 0.1, 0.4));
        assertEquals(1, schedule.step(0).temperature());
        assertEquals(1, schedule.step(10).temperature());
        assertEquals(0.5, schedule.step(25).temperature(), 1e-12);
        assertEquals(new IterationSettings(40, 100, 0, 0, 0), schedule.step(40));
    }

    @Property(tries = 50, seed = "1")
    void keepsMostLikelyPointsDirectlyAfterTheirInference(@ForAll long seed, @ForAll @IntRange(max = 40) int dropped) {
        double[] likelihoods = new Random(seed).doubles(40).toArray();
        int[] inferred = {-1};
        List<Integer> kept = new ArrayList<>();
        LikelihoodTrimming.forEachKept(
                40,
                dropped,
                n -> {
                    inferred[0] = n;
                    return likelihoods[n];
                },
                n -> {
                    assertEquals(inferred[0], n);
                    kept.add(n);
                });
        Comparator<Integer> byLikelihood = Comparator.comparingDouble(n -> likelihoods[n]);
        kept.sort(byLikelihood);
        assertEquals(
                IntStream.range(0, 40)
                        .boxed()
                        .sorted(byLikelihood)
                        .skip(dropped)
                        .toList(),
                kept);
    }

    @Test
    void imputesTrimmedPointsFromPrior() {
        // Of three elements active with probability 0.2, none is in 0.512 of the points and one in 0.384.
        LikelihoodTrimming trimming = new LikelihoodTrimming(3, 1);
        IterationSettings full = new IterationSettings(0, 1, 0, 0, 1);
        assertEquals(104, trimming.countDropped(1000, 0.2, full));
        assertEquals(0.2, trimming.estimateActivity(0.2, 0.384 / 0.896 / 3, full), 1e-9);
        // Two are active in 0.096 of the points and three in 0.008, independently of the kept points.
        assertEquals(0.896 * 0.1 + (2 * 0.096 + 3 * 0.008) / 3, trimming.estimateActivity(0.2, 0.1, full), 1e-9);
    }
}

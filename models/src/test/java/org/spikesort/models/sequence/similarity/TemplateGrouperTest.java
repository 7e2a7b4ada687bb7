package org.spikesort.models.sequence.similarity;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.spikesort.models.sequence.TemplateFixtures.GEOMETRY;
import static org.spikesort.models.sequence.TemplateFixtures.SAMPLE_COUNT;
import static org.spikesort.models.sequence.TemplateFixtures.createDictionary;
import static org.spikesort.models.sequence.TemplateFixtures.createObservedIntervals;
import static org.spikesort.models.sequence.TemplateFixtures.createPoissonTrain;
import static org.spikesort.models.sequence.TemplateFixtures.createTemplate;
import static org.spikesort.models.sequence.TemplateFixtures.delayTrain;
import static org.spikesort.models.sequence.TemplateFixtures.selectAlternateSpikes;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;

class TemplateGrouperTest {
    private static final int[] ONE_UNIT = {0, 0};
    private static final int[] TWO_UNITS = {0, 1};
    private static final long[] TRAIN = createPoissonTrain(40, 1);

    /** Groups a template with a variant of lower amplitude and slightly different shape. */
    private static TemplateDictionary groupSimilarTemplates(long[] largerTrain, long[] smallerTrain) {
        return TemplateGrouper.groupTemplates(
                createDictionary(createTemplate(largerTrain, 1), createTemplate(smallerTrain, 0.6, 0.2)),
                createObservedIntervals());
    }

    private static int[] assignUnits(TemplateDictionary dictionary, long[][] trains) {
        return new TemplateGrouper(dictionary, trains, (a, b) -> 0).assignUnits(SAMPLE_COUNT);
    }

    @Test
    void mergesSimilarTemplatesWithCommonRefractoryPeriod() {
        assertArrayEquals(
                ONE_UNIT,
                groupSimilarTemplates(selectAlternateSpikes(TRAIN, 0), selectAlternateSpikes(TRAIN, 1)).units);
    }

    @Test
    void keepsSimilarTemplatesWithIndependentTrainsApart() {
        assertArrayEquals(TWO_UNITS, groupSimilarTemplates(createPoissonTrain(20, 2), createPoissonTrain(20, 3)).units);
    }

    @Test
    void keepsDissimilarTemplatesApartDespiteCommonRefractoryPeriod() {
        TemplateDictionary dictionary = createDictionary(
                createTemplate(selectAlternateSpikes(TRAIN, 0), 1),
                createTemplate(selectAlternateSpikes(TRAIN, 1), 0, 0, 1));
        TemplateDictionary grouped = TemplateGrouper.groupTemplates(dictionary, createObservedIntervals());
        assertArrayEquals(TWO_UNITS, grouped.units);
    }

    @Test
    void mergesSmallerTemplateOnlyIfItFollowsInBursts() {
        long[] train = createPoissonTrain(1, 4);
        Random random = new Random(1);
        long[] following = Arrays.stream(train)
                .map(time -> time + GEOMETRY.toSamples(random.nextDouble(4, 7)))
                .sorted()
                .toArray();
        assertArrayEquals(ONE_UNIT, groupSimilarTemplates(train, following).units);
        assertArrayEquals(TWO_UNITS, groupSimilarTemplates(following, train).units);
    }

    @Test
    void keepsTemplateAtFixedLagApart() {
        long[] train = createPoissonTrain(1, 4);
        assertArrayEquals(TWO_UNITS, groupSimilarTemplates(train, delayTrain(train, 5)).units);
    }

    @Test
    void mergesSimilarTemplatesOnlyIfOneSucceedsTheOther() {
        long[] train = createPoissonTrain(2, 5);
        long[] early = Arrays.copyOf(train, train.length / 2);
        long[] late = Arrays.copyOfRange(train, train.length / 2, train.length);
        assertArrayEquals(ONE_UNIT, groupSimilarTemplates(early, late).units);
        assertArrayEquals(
                TWO_UNITS,
                groupSimilarTemplates(selectAlternateSpikes(train, 0), selectAlternateSpikes(train, 1)).units);
    }

    @Test
    void revisesUnitsOnLongerTrains() {
        long[][] refractory = {selectAlternateSpikes(TRAIN, 0), selectAlternateSpikes(TRAIN, 1)};
        long[][] independent = {createPoissonTrain(20, 2), createPoissonTrain(20, 3)};
        assertArrayEquals(TWO_UNITS, assignUnits(groupSimilarTemplates(refractory[0], refractory[1]), independent));
        assertArrayEquals(ONE_UNIT, assignUnits(groupSimilarTemplates(independent[0], independent[1]), refractory));
        assertArrayEquals(selectAlternateSpikes(TRAIN, 0), refractory[0], "the caller's trains must not change");
    }
}

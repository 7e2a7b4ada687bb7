package org.spikesort.models.sequence.similarity;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.spikesort.models.sequence.TemplateFixtures.createDictionary;
import static org.spikesort.models.sequence.TemplateFixtures.createObservedIntervals;
import static org.spikesort.models.sequence.TemplateFixtures.createPoissonTrain;
import static org.spikesort.models.sequence.TemplateFixtures.createTemplate;
import static org.spikesort.models.sequence.TemplateFixtures.delayTrain;
import static org.spikesort.models.sequence.TemplateFixtures.selectAlternateSpikes;

import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.spikesort.models.sequence.dictionary.DictionaryElement;

class TemplatePrunerTest {
    private static final DictionaryElement FIRST = createTemplate(createPoissonTrain(20, 1), 1);
    private static final DictionaryElement SECOND = createTemplate(createPoissonTrain(20, 2), 0, 1);

    private static List<DictionaryElement> pruneTemplates(DictionaryElement... templates) {
        return new TemplatePruner(createDictionary(templates), createObservedIntervals()).pruneTemplates();
    }

    @Test
    void keepsDistinctTemplates() {
        assertEquals(List.of(FIRST, SECOND), pruneTemplates(FIRST, SECOND));
    }

    @Test
    void mergesDuplicateAndKeepsSpikesOfBoth() {
        long[] train = Arrays.copyOf(createPoissonTrain(20, 3), 1000);
        List<DictionaryElement> remaining = pruneTemplates(
                createTemplate(selectAlternateSpikes(train, 0), 1),
                createTemplate(selectAlternateSpikes(train, 1), 0.99, 0.01));
        assertEquals(1, remaining.size());
        assertArrayEquals(train, remaining.getFirst().train());
    }

    @Test
    void mergesScaledTemplateWithCommonRefractoryPeriod() {
        long[] train = createPoissonTrain(40, 4);
        assertEquals(
                1,
                pruneTemplates(
                                createTemplate(selectAlternateSpikes(train, 0), 1),
                                createTemplate(selectAlternateSpikes(train, 1), 0.7))
                        .size());
    }

    @Test
    void keepsScaledTemplateWithIndependentTrain() {
        DictionaryElement scaled = createTemplate(createPoissonTrain(20, 4), 0.7);
        assertEquals(List.of(FIRST, scaled), pruneTemplates(FIRST, scaled));
    }

    @Test
    void removesRareSumOfTwoTemplates() {
        DictionaryElement collision = createTemplate(createPoissonTrain(0.5, 5), 1, 1);
        assertEquals(List.of(FIRST, SECOND), pruneTemplates(FIRST, SECOND, collision));
    }

    @Test
    void keepsFrequentSumOfTwoTemplates() {
        DictionaryElement sum = createTemplate(createPoissonTrain(10, 5), 1, 1);
        assertEquals(List.of(FIRST, SECOND, sum), pruneTemplates(FIRST, SECOND, sum));
    }

    @Test
    void keepsRareTemplateThatIsNotASum() {
        DictionaryElement rare = createTemplate(createPoissonTrain(0.5, 5), 0, 0, 1);
        assertEquals(List.of(FIRST, SECOND, rare), pruneTemplates(FIRST, SECOND, rare));
    }

    @Test
    void removesFragmentThatIsTimeLockedToStrongerTemplate() {
        DictionaryElement fragment = createTemplate(delayTrain(FIRST.train(), 1.5), 0, 0, 0.5);
        assertEquals(List.of(FIRST), pruneTemplates(FIRST, fragment));
    }

    @Test
    void keepsWeakTemplateWithHalfOfItsSpikesTimeLocked() {
        long[] locked = delayTrain(selectAlternateSpikes(FIRST.train(), 0), 1.5);
        long[] train = LongStream.concat(LongStream.of(locked), LongStream.of(createPoissonTrain(10, 6)))
                .sorted()
                .toArray();
        DictionaryElement synchronous = createTemplate(train, 0, 0, 0.5);
        assertEquals(List.of(FIRST, synchronous), pruneTemplates(FIRST, synchronous));
    }
}

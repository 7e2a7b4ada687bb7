package org.spikesort.models.sequence.similarity;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.spikesort.models.sequence.TemplateFixtures.createDictionary;
import static org.spikesort.models.sequence.TemplateFixtures.createPoissonTrain;
import static org.spikesort.models.sequence.TemplateFixtures.createTemplate;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;

class TemplateMatchTest {
    private static final long[] TRAIN = createPoissonTrain(5, 1);

    @Test
    void matchesPermutedTemplatesNearestFirst() {
        TemplateDictionary first = createDictionary(createTemplate(TRAIN, 0.9), createTemplate(TRAIN, 0, 1));
        TemplateDictionary second = createDictionary(createTemplate(TRAIN, 0, 1), createTemplate(TRAIN, 1));
        List<TemplateMatch> matches = TemplateMatch.matchDictionaries(first, second);
        assertEquals(
                List.of(1, 0), List.of(matches.get(0).template(), matches.get(0).other()));
        assertEquals(
                List.of(0, 1), List.of(matches.get(1).template(), matches.get(1).other()));
        assertEquals(0, matches.get(0).relativeDistance(), 1e-3);
        assertEquals(Math.pow(Math.log(0.9), 2) / 4, matches.get(1).relativeDistance(), 1e-3);
        assertTrue(matches.get(2).relativeDistance() > 0.25);
    }

    @Test
    void doesNotMatchTemplateOfAnotherShape() {
        List<TemplateMatch> matches = TemplateMatch.matchDictionaries(
                createDictionary(createTemplate(TRAIN, 1)), createDictionary(createTemplate(TRAIN, 0, 0, 1)));
        assertEquals(1, matches.size());
        assertTrue(matches.getFirst().relativeDistance() > 0.9);
    }

    @Test
    void measuresSeparationOnlyFromCompetitors() {
        TemplateDictionary dictionary = createDictionary(createTemplate(TRAIN, 1), createTemplate(TRAIN, 0.95, 0.05));
        assertTrue(TemplateComparator.computeSeparations(dictionary, (_, _) -> true)[0] < 2);
        assertEquals(dictionary.getNorm(0), TemplateComparator.computeSeparations(dictionary, (_, _) -> false)[0]);
    }
}

package org.spikesort.sorter.saved;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.spikesort.models.sequence.similarity.TemplateMatch;
import org.spikesort.sorter.spikes.AssignedTrain;
import org.spikesort.sorter.spikes.SpikeTrain;

class UnitMatcherTest {
    /** Templates 0 and 1 belong to unit 0, template 2 to unit 1, and template 3 is background. */
    private static final List<TemplateAssignment> SAVED = List.of(
            new TemplateAssignment(0, 0, 1),
            new TemplateAssignment(0, 0, 1),
            new TemplateAssignment(1, 0, 1),
            TemplateAssignment.BACKGROUND);

    private static final UnitMatcher MATCHER =
            new UnitMatcher(SAVED, template -> 10 + template, SavedModelParameters.DEFAULT);

    private static AssignedTrain createTrain(int unitId, int spikeCount) {
        SpikeTrain.Builder builder = new SpikeTrain.Builder(0);
        for (int i = 0; i < spikeCount; i++) {
            builder.add(1000L * i, 10, 1, 0);
        }
        return new AssignedTrain(builder.build(), unitId, false, 10);
    }

    private static List<Integer> matchUnitIds(List<AssignedTrain> trains, TemplateMatch... matches) {
        return MATCHER.matchUnits(trains, List.of(matches)).stream()
                .map(AssignedTrain::unitId)
                .toList();
    }

    @Test
    void assignsSavedUnitIdToAllTemplatesOfTheMatchedUnit() {
        List<AssignedTrain> trains = List.of(createTrain(0, 100), createTrain(1, 100), createTrain(0, 50));
        assertEquals(
                List.of(1, 0, 1), matchUnitIds(trains, new TemplateMatch(0, 2, 0.01), new TemplateMatch(1, 1, 0.02)));
    }

    @Test
    void givesSavedUnitOnlyToTheNearestOfTwoUnits() {
        List<AssignedTrain> trains = List.of(createTrain(0, 100), createTrain(1, 100));
        assertEquals(
                List.of(2, 0, 1), matchUnitIds(trains, new TemplateMatch(1, 0, 0.01), new TemplateMatch(0, 1, 0.02)));
    }

    @Test
    void matchesRelearnedUnitToOneSavedUnitOnly() {
        assertEquals(
                List.of(1, 0),
                matchUnitIds(
                        List.of(createTrain(0, 100)), new TemplateMatch(0, 2, 0.01), new TemplateMatch(0, 0, 0.02)));
    }

    @Test
    void requiresDistanceBelowTheLimit() {
        List<AssignedTrain> trains = List.of(createTrain(0, 100));
        assertEquals(List.of(0, 1), matchUnitIds(trains, new TemplateMatch(0, 0, 0.24)));
        assertEquals(List.of(2, 0, 1), matchUnitIds(trains, new TemplateMatch(0, 0, 0.25)));
    }

    @Test
    void ignoresTemplatesWithTooFewSpikes() {
        TemplateMatch match = new TemplateMatch(0, 0, 0.01);
        assertEquals(0, matchUnitIds(List.of(createTrain(0, 8)), match).getFirst());
        assertEquals(2, matchUnitIds(List.of(createTrain(0, 7)), match).getFirst());
        assertEquals(
                0,
                matchUnitIds(List.of(createTrain(0, 51), createTrain(0, 949)), match)
                        .getFirst());
        assertEquals(
                2,
                matchUnitIds(List.of(createTrain(0, 49), createTrain(0, 951)), match)
                        .getFirst());
    }

    @Test
    void ignoresBackgroundTemplatesOfEitherDictionary() {
        AssignedTrain background = new AssignedTrain(createTrain(0, 100).train(), 0, true, 10);
        assertEquals(
                List.of(2, 3, 1, 0),
                matchUnitIds(
                        List.of(background, createTrain(1, 100), createTrain(2, 100)),
                        new TemplateMatch(0, 0, 0.01),
                        new TemplateMatch(1, 3, 0.01),
                        new TemplateMatch(2, 2, 0.02)));
    }

    @Test
    void addsOneEmptyTrainForEachUnmatchedSavedUnit() {
        List<AssignedTrain> trains = MATCHER.matchUnits(List.of(), List.of());
        assertEquals(List.of(0, 1), trains.stream().map(AssignedTrain::unitId).toList());
        assertEquals(
                List.of(10, 12),
                trains.stream()
                        .map(assigned -> assigned.train().getPeakChannel())
                        .toList());
        assertTrue(trains.stream().allMatch(assigned -> assigned.train().getSpikeCount() == 0));
    }
}

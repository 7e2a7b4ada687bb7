package org.spikesort.sorter.saved;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.spikesort.models.sequence.similarity.TemplateMatch;
import org.spikesort.sorter.spikes.AssignedTrain;
import org.spikesort.sorter.spikes.SpikeTrain;

/**
 * Matches relearned units to the units of a saved model by the distance between their templates.
 *
 * @param savedAssignments the unit of each saved template
 * @param savedPeakChannels maps the index of a saved template to its peak channel
 */
record UnitMatcher(
        List<TemplateAssignment> savedAssignments,
        IntUnaryOperator savedPeakChannels,
        SavedModelParameters parameters) {
    private static final int UNMATCHED = -1;

    /**
     * Matches units one to one, nearest templates first.
     *
     * @param trains the train of each relearned template, with unit ids below the number of trains
     * @param matches pairs of a relearned and a saved template, in order of increasing distance
     * @return {@code trains} with the id of the matched saved unit, or an id above all saved ones, followed by an empty
     *     train for each unmatched saved unit
     */
    List<AssignedTrain> matchUnits(List<AssignedTrain> trains, List<TemplateMatch> matches) {
        int[] unitSpikeCounts = new int[trains.size()];
        trains.forEach(assigned ->
                unitSpikeCounts[assigned.unitId()] += assigned.train().getSpikeCount());
        int[] savedUnitIds = new int[trains.size()];
        Arrays.fill(savedUnitIds, UNMATCHED);
        BitSet listedUnits = new BitSet();
        for (TemplateMatch match : matches) {
            AssignedTrain relearned = trains.get(match.template());
            TemplateAssignment saved = savedAssignments.get(match.other());
            if (match.relativeDistance() < parameters.maxDistanceFraction()
                    && representsUnit(relearned, unitSpikeCounts[relearned.unitId()])
                    && saved.hasUnit()
                    && savedUnitIds[relearned.unitId()] == UNMATCHED
                    && !listedUnits.get(saved.unitId())) {
                savedUnitIds[relearned.unitId()] = saved.unitId();
                listedUnits.set(saved.unitId());
            }
        }
        List<AssignedTrain> result = new ArrayList<>();
        int savedUnitCount = TemplateAssignment.countUnits(savedAssignments);
        for (AssignedTrain relearned : trains) {
            int savedUnitId = savedUnitIds[relearned.unitId()];
            result.add(
                    relearned.withUnitId(savedUnitId == UNMATCHED ? savedUnitCount + relearned.unitId() : savedUnitId));
        }
        for (int h = 0; h < savedAssignments.size(); h++) {
            TemplateAssignment saved = savedAssignments.get(h);
            if (saved.hasUnit() && !listedUnits.get(saved.unitId())) {
                listedUnits.set(saved.unitId());
                SpikeTrain empty = new SpikeTrain.Builder(savedPeakChannels.applyAsInt(h)).build();
                result.add(new AssignedTrain(empty, saved.unitId(), false, Double.NaN));
            }
        }
        return result;
    }

    private boolean representsUnit(AssignedTrain assigned, int unitSpikeCount) {
        return !assigned.background()
                && assigned.train().getSpikeCount()
                        >= Math.max(parameters.minSpikeCount(), parameters.minSpikeFraction() * unitSpikeCount);
    }
}

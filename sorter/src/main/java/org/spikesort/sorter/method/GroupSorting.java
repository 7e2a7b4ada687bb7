package org.spikesort.sorter.method;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.spikesort.io.MaskedSpan;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.sorter.spikes.AssignedTrain;
import org.spikesort.sorter.spikes.Detections;
import org.spikesort.sorter.spikes.SpikeTrain;

/**
 * The result of a {@link SortingMethod} for one channel group.
 *
 * @param maskedSpans the spans that were masked; they may be adjacent
 * @param dictionary the templates of {@code trains}, in the same order, if the method's model can be saved
 * @param notes sentences for the user, on faulty channels and changes of the noise
 */
public record GroupSorting(
        List<AssignedTrain> trains,
        List<MaskedSpan> maskedSpans,
        Optional<TemplateDictionary> dictionary,
        List<String> notes) {
    public GroupSorting {
        trains = List.copyOf(trains);
        maskedSpans = List.copyOf(maskedSpans);
        notes = List.copyOf(notes);
    }

    /** Makes each train of {@code detections} a unit, with unknown isolation. */
    public static GroupSorting withOneUnitPerTrain(Detections detections) {
        List<AssignedTrain> trains = new ArrayList<>();
        for (SpikeTrain train : detections.trains()) {
            trains.add(new AssignedTrain(train, trains.size(), false, Double.NaN));
        }
        return new GroupSorting(trains, detections.maskedSpans(), Optional.empty(), List.of());
    }
}

package org.spikesort.sorter.spikes;

import java.util.List;
import org.spikesort.io.MaskedSpan;

/**
 * The spike trains that inference found in one channel group, before they are assigned to units.
 *
 * @param maskedSpans the spans that were masked; they may be adjacent
 */
public record Detections(List<SpikeTrain> trains, List<MaskedSpan> maskedSpans) {
    public Detections {
        trains = List.copyOf(trains);
        maskedSpans = List.copyOf(maskedSpans);
    }
}

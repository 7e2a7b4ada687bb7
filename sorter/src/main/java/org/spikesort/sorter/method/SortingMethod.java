package org.spikesort.sorter.method;

import java.util.List;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.io.Probe;
import org.spikesort.sorter.preprocessing.ChannelGroup;
import org.spikesort.sorter.preprocessing.PassBand;
import org.spikesort.sorter.preprocessing.PreprocessedTiles;
import org.spikesort.sorter.preprocessing.TileOptions;

/** A method that finds the spikes of one channel group and assigns them to units. */
public interface SortingMethod {
    /** Returns the options with which this method preprocesses a group. */
    TileOptions tileOptions();

    /** Returns the contacts of {@code probe} that this method sorts, and explains any exclusion in {@code notes}. */
    default Probe selectContacts(Probe probe, List<String> notes) {
        return probe;
    }

    /** Returns the pass band for a recording at {@code rateHz}. */
    default PassBand computePassBand(double rateHz) {
        return tileOptions().band().computePassBand(rateHz);
    }

    /** Fits the preprocessing to the noise of {@code group}, which has the band of {@link #computePassBand}. */
    default PreprocessedTiles preprocess(ChannelGroup group, Runner runner) {
        return new PreprocessedTiles(group, tileOptions(), runner);
    }

    /** Learns templates from {@code tiles}, infers their spikes and assigns them to units. */
    GroupSorting sortGroup(PreprocessedTiles tiles, Runner runner, Progress progress);
}

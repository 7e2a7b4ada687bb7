package org.spikesort.io;

import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * A per-unit column of both {@code units.csv} and the NWB units table.
 *
 * @param decimals the number of decimals in the CSV; 0 for an integer
 */
public record UnitColumn(String name, String description, int decimals, ToDoubleFunction<Unit> value) {
    /** The columns that follow a unit's id and label in every result. */
    public static final List<UnitColumn> BASIC = List.of(
            new UnitColumn("group", "The unit's shank or tetrode, from 0.", 0, Unit::group),
            new UnitColumn(
                    "peak_channel",
                    "The channel of the recording on which it is largest, from 0.",
                    0,
                    Unit::peakChannel),
            new UnitColumn("spikes", "Its number of spikes.", 0, Unit::spikes));

    /** Returns the column for the entry {@code name} of {@link Unit#measures}. */
    public static UnitColumn measure(String name, String description, int decimals) {
        return new UnitColumn(name, description, decimals, unit -> unit.measure(name));
    }
}

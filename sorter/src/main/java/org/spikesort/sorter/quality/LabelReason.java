package org.spikesort.sorter.quality;

import java.util.Locale;

/** The first check that a unit failed, which determines its label. The checks run in the order of declaration. */
public enum LabelReason {
    /** Over half of the ISIs are constant or locked to the mains. */
    PERIODIC("noise"),
    LOW_SNR("noise"),
    /** See {@link SpatialDecay}. */
    NO_SPATIAL_DECAY("noise"),
    FEW_SPIKES("mua"),
    ISI_VIOLATIONS("mua"),
    FALSE_AND_MISSED_SPIKES("mua"),
    AMPLITUDE_DRIFT("mua"),
    /** Some spikes are also counted in a unit of larger norm. */
    DUPLICATE_SPIKES("mua"),
    /** Every check passed. */
    NONE("good");

    private final String label;

    LabelReason(String label) {
        this.label = label;
    }

    /** Returns the value of the column {@code label}. */
    public String getLabel() {
        return label;
    }

    /** Returns the value of the column {@code label_reason}. */
    public String toText() {
        return this == NONE ? "" : name().toLowerCase(Locale.ROOT);
    }
}

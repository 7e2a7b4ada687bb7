package org.spikesort.filters.channels;

/** The type of signal on a channel, as classified from the signal itself. */
public enum ChannelType {
    EXTRACELLULAR("an extracellular signal"),
    INTRACELLULAR("an intracellular trace, with tall, wide action potentials"),
    SLOW_POTENTIAL("a slow potential of its own and no extracellular spikes, as a membrane at rest has"),
    CURRENT("a current monitor, with steps between steady levels"),
    UNCONNECTED("neither the electrodes' field potential nor spikes, as a current monitor at rest or an unused input"),
    COPY("a filtered copy of another channel"),
    FLAT("a flat signal"),
    NOISY("far more noise than its neighbours, and no spikes"),
    SATURATED("a saturated signal"),
    NOT_A_NUMBER("NaN or infinite values");

    private final String description;

    ChannelType(String description) {
        this.description = description;
    }

    /** Returns the completion of the sentence "The channel holds ...". */
    public String getDescription() {
        return description;
    }
}

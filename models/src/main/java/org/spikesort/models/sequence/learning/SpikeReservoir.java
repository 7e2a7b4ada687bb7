package org.spikesort.models.sequence.learning;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import org.spikesort.models.sequence.dictionary.SpikeObservation;
import org.spikesort.models.sequence.parameters.ReservoirParameters;

/**
 * All spikes of a template, of which a bounded number keep their features: those of evenly spaced time blocks, and
 * those with the largest misfit, among which a rare neuron is frequent.
 */
public final class SpikeReservoir implements Serializable {
    private static final long serialVersionUID = 1L;

    /** Multiplying block indices by this spreads them evenly, also those of an arithmetic progression. */
    private static final int GOLDEN_RATIO = 0x9E3779B9;

    private final List<SpikeObservation> spikes = new ArrayList<>();
    private final ReservoirParameters parameters;
    private final int capacity;
    private int featuredCount;

    /** One time block in 2 to the power of this is sampled. */
    private int level;

    /** Creates a reservoir that keeps the features of at most {@code capacity} regularly sampled spikes. */
    SpikeReservoir(int capacity, ReservoirParameters parameters) {
        this.capacity = capacity;
        this.parameters = parameters;
    }

    /** Returns the spikes, which are in time order after {@link #finish}. The list must not be modified. */
    public List<SpikeObservation> getSpikes() {
        return spikes;
    }

    void add(SpikeObservation spike) {
        spikes.add(spike);
        if (spike.hasFeatures() && ++featuredCount > 2 * capacity) {
            dropFeatures();
        }
    }

    void addAll(SpikeReservoir other) {
        level = Math.max(level, other.level);
        other.spikes.forEach(this::add);
    }

    SpikeReservoir selectSpikes(Predicate<SpikeObservation> isSelected) {
        SpikeReservoir selected = new SpikeReservoir(capacity, parameters);
        spikes.stream().filter(isSelected).forEach(selected::add);
        return selected;
    }

    /** Sorts the spikes by time, and drops the features that exceed the capacity. */
    void finish() {
        spikes.sort((a, b) -> Long.compare(a.time(), b.time()));
        dropFeatures();
    }

    /** Returns whether {@code spike} lies in a time block that is sampled regardless of misfit. */
    boolean isRegularlySampled(SpikeObservation spike) {
        return Integer.numberOfLeadingZeros((int) (spike.time() / parameters.blockSamples()) * GOLDEN_RATIO) >= level;
    }

    private void dropFeatures() {
        while (level < Integer.SIZE
                && spikes.stream()
                                .filter(spike -> spike.hasFeatures() && isRegularlySampled(spike))
                                .count()
                        > capacity) {
            level++;
        }
        double[] misfits = spikes.stream()
                .filter(spike -> spike.hasFeatures() && !isRegularlySampled(spike))
                .mapToDouble(SpikeObservation::misfit)
                .toArray();
        Arrays.sort(misfits);
        int droppedCount = misfits.length - (int) (parameters.misfitFraction() * capacity);
        featuredCount = 0;
        for (int i = 0; i < spikes.size(); i++) {
            SpikeObservation spike = spikes.get(i);
            if (droppedCount > 0 && !isRegularlySampled(spike) && spike.misfit() <= misfits[droppedCount - 1]) {
                spikes.set(i, spike.hasFeatures() ? spike.withAmplitude(spike.amplitude()) : spike);
            } else if (spike.hasFeatures()) {
                featuredCount++;
            }
        }
    }
}

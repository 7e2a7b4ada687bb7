package org.spikesort.sorter.spikes;

import java.util.Arrays;
import java.util.List;
import java.util.PriorityQueue;
import org.spikesort.compute.statistics.Correlogram;
import org.spikesort.io.Spikes;

/** The spikes of one template or unit, in time order. Instances are immutable and compared by identity. */
public final class SpikeTrain {
    private final int peakChannel;
    private final long[] samples;
    private final float[] norms;
    private final float[] probabilities;

    /** The times of the spikes that only the refractory prior suppressed, in any order. */
    private final long[] suppressedSamples;

    private final double expectedMissedCount;

    /** Accumulates spikes in time order. */
    public static final class Builder {
        private static final int INITIAL_CAPACITY = 16;

        private final int peakChannel;
        private long[] samples = new long[INITIAL_CAPACITY];
        private float[] norms = new float[INITIAL_CAPACITY];
        private float[] probabilities = new float[INITIAL_CAPACITY];
        private int count;
        private long[] suppressedSamples = new long[INITIAL_CAPACITY];
        private int suppressedCount;

        /** Starts an empty train whose waveform is largest on the group's channel {@code peakChannel}. */
        public Builder(int peakChannel) {
            this.peakChannel = peakChannel;
        }

        /**
         * Appends a spike. Within {@code deadTime} samples of the last spike it is a duplicate detection, and the one
         * with the higher probability is kept.
         *
         * @param sample a time within 1 ms of the extremum, at the same offset for every spike
         * @param norm the norm of the spike, in standard deviations of the noise
         */
        public void add(long sample, float norm, float probability, int deadTime) {
            if (count > 0 && sample - samples[count - 1] <= deadTime) {
                if (probability <= probabilities[count - 1]) {
                    return;
                }
                count--;
            }
            if (count == samples.length) {
                samples = Arrays.copyOf(samples, 2 * count);
                norms = Arrays.copyOf(norms, 2 * count);
                probabilities = Arrays.copyOf(probabilities, 2 * count);
            }
            samples[count] = sample;
            norms[count] = norm;
            probabilities[count++] = probability;
        }

        /** Records a spike that only the refractory prior suppressed. */
        public void addSuppressed(long sample) {
            if (suppressedCount == suppressedSamples.length) {
                suppressedSamples = Arrays.copyOf(suppressedSamples, 2 * suppressedCount);
            }
            suppressedSamples[suppressedCount++] = sample;
        }

        private void addAllSuppressed(SpikeTrain train, int shift) {
            for (long sample : train.suppressedSamples) {
                addSuppressed(sample + shift);
            }
        }

        public int getSpikeCount() {
            return count;
        }

        /** Returns whether the last spike is at {@code sample}. */
        public boolean endsAt(long sample) {
            return count > 0 && samples[count - 1] == sample;
        }

        /** Builds a train whose number of missed spikes is unknown. */
        public SpikeTrain build() {
            return build(Double.NaN);
        }

        /** Builds a train that the model expects to lack {@code expectedMissedCount} spikes. */
        public SpikeTrain build(double expectedMissedCount) {
            return new SpikeTrain(this, expectedMissedCount);
        }
    }

    private SpikeTrain(Builder builder, double expectedMissedCount) {
        peakChannel = builder.peakChannel;
        samples = Arrays.copyOf(builder.samples, builder.count);
        norms = Arrays.copyOf(builder.norms, builder.count);
        probabilities = Arrays.copyOf(builder.probabilities, builder.count);
        suppressedSamples = Arrays.copyOf(builder.suppressedSamples, builder.suppressedCount);
        this.expectedMissedCount = expectedMissedCount;
    }

    /** Returns the group's channel on which the waveform is largest. */
    public int getPeakChannel() {
        return peakChannel;
    }

    public int getSpikeCount() {
        return samples.length;
    }

    public long getSample(int index) {
        return samples[index];
    }

    /** Returns a copy of the spike times. */
    public long[] samples() {
        return samples.clone();
    }

    /** Returns the number of spikes that the model expects the train to lack; NaN if it is unknown. */
    public double getExpectedMissedCount() {
        return expectedMissedCount;
    }

    /** Returns the spikes of all {@code trains}, with the list index as the unit. Ties go to the lower index. */
    public static Spikes mergeInTimeOrder(List<SpikeTrain> trains) {
        int total = 0;
        int[] next = new int[trains.size()];
        float[][] amplitudes = new float[trains.size()][];
        PriorityQueue<Integer> heads = new PriorityQueue<>((a, b) -> {
            int order = Long.compare(trains.get(a).samples[next[a]], trains.get(b).samples[next[b]]);
            return order != 0 ? order : a - b;
        });
        for (int id = 0; id < trains.size(); id++) {
            total += trains.get(id).samples.length;
            amplitudes[id] = trains.get(id).computeAmplitudes();
            if (trains.get(id).samples.length > 0) {
                heads.add(id);
            }
        }
        Spikes spikes = new Spikes(new int[total], new long[total], new float[total], new float[total]);
        for (int i = 0; i < total; i++) {
            int id = heads.remove();
            SpikeTrain train = trains.get(id);
            spikes.units()[i] = id;
            spikes.samples()[i] = train.samples[next[id]];
            spikes.amplitudes()[i] = amplitudes[id][next[id]];
            spikes.probabilities()[i] = train.probabilities[next[id]++];
            if (next[id] < train.samples.length) {
                heads.add(id);
            }
        }
        return spikes;
    }

    /** Merges this train with {@code other} delayed by {@code shift}, removing duplicates within {@code deadTime}. */
    public SpikeTrain mergeWith(SpikeTrain other, int shift, int deadTime) {
        Builder merged = new Builder(peakChannel);
        merged.addAllSuppressed(this, 0);
        merged.addAllSuppressed(other, shift);
        for (int i = 0, j = 0; i < samples.length || j < other.samples.length; ) {
            if (j == other.samples.length || (i < samples.length && samples[i] <= other.samples[j] + shift)) {
                merged.add(samples[i], norms[i], probabilities[i++], deadTime);
            } else {
                merged.add(other.samples[j] + shift, other.norms[j], other.probabilities[j++], deadTime);
            }
        }
        return merged.build(expectedMissedCount + other.expectedMissedCount);
    }

    /** Returns the spikes with times in {@code [0, sampleCount)}. */
    public SpikeTrain clipToRecording(long sampleCount) {
        Builder clipped = new Builder(peakChannel);
        clipped.addAllSuppressed(this, 0);
        for (int i = 0; i < samples.length; i++) {
            if (samples[i] >= 0 && samples[i] < sampleCount) {
                clipped.add(samples[i], norms[i], probabilities[i], 0);
            }
        }
        return clipped.build(expectedMissedCount);
    }

    /** Returns the spike times including those that the refractory prior suppressed. */
    public long[] getSamplesWithoutRefractoryPrior(int deadTime) {
        long[] sorted = suppressedSamples.clone();
        Arrays.sort(sorted);
        Builder suppressed = new Builder(peakChannel);
        for (long sample : sorted) {
            suppressed.add(sample, 0, 0, deadTime);
        }
        return mergeWith(suppressed.build(), 0, deadTime).samples;
    }

    /** Returns the norm of each spike divided by the mean norm. */
    public float[] computeAmplitudes() {
        float mean = (float) computeMeanNorm();
        float[] amplitudes = new float[norms.length];
        for (int i = 0; i < norms.length; i++) {
            amplitudes[i] = norms[i] / mean;
        }
        return amplitudes;
    }

    /**
     * Sets {@code marks[i]} if {@code other} has a spike within {@code radius} samples of {@code lag} after spike i.
     */
    public void markCoincidentSpikes(SpikeTrain other, int lag, int radius, boolean[] marks) {
        Correlogram.markPairedSpikes(
                samples, samples.length, other.samples, other.samples.length, lag - radius, lag + radius, marks);
    }

    /** Returns the mean norm, in standard deviations of the noise; 0 for an empty train. */
    public double computeMeanNorm() {
        return computeMean(norms);
    }

    public double computeMeanProbability() {
        return computeMean(probabilities);
    }

    private static double computeMean(float[] values) {
        double sum = 0;
        for (float value : values) {
            sum += value;
        }
        return sum / Math.max(1, values.length);
    }
}

package org.spikesort.validation.intracellular;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.spikesort.compute.statistics.Quantiles;
import org.spikesort.filters.channels.ChannelChunks;
import org.spikesort.filters.channels.ChannelParameters;
import org.spikesort.filters.channels.ChannelStatistics;
import org.spikesort.filters.channels.ChannelType;
import org.spikesort.filters.channels.TraceEventDetector;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Probe;
import org.spikesort.io.Recording;
import org.spikesort.sorter.preprocessing.ChannelSelection;

/**
 * The action potentials of a recording's intracellular channel.
 *
 * @param peaks the sample index of each voltage peak, ascending
 */
public record IntracellularSpikes(int channel, long[] peaks) {
    private static final int TILE_SAMPLES = 1 << 17;
    private static final double STEP_TRANSIENT_MS = 2;
    /** The last spike of a burst exceeds this fraction of a full spike's rise; a synaptic potential does not. */
    private static final double MIN_RISE_FRACTION = 0.25;

    private static final Set<ChannelType> MONITOR_TYPES = Set.of(ChannelType.CURRENT, ChannelType.UNCONNECTED);
    /** The types that an intracellular channel with few spikes may be misclassified as. */
    private static final Set<ChannelType> LOW_RATE_CELL_TYPES = Set.of(
            ChannelType.SLOW_POTENTIAL,
            ChannelType.CURRENT,
            ChannelType.UNCONNECTED,
            ChannelType.FLAT,
            ChannelType.SATURATED);

    private record Candidate(long peak, double rise, double widthMs) {}

    private interface TileVisitor {
        void visit(TraceEventDetector detector, long start);
    }

    /**
     * Detects the spikes on {@code channel} or, if it is empty, on the candidate channel with the most spikes.
     *
     * @throws BadInputException if {@code channel} is out of range, or no channel is a candidate
     */
    public static IntracellularSpikes find(Recording recording, OptionalInt channel) {
        int channelCount = recording.channels();
        if (channel.isPresent() && (channel.getAsInt() < 0 || channel.getAsInt() >= channelCount)) {
            throw new BadInputException("--ic-channel cannot be " + channel.getAsInt() + ": the file's channels are 0-"
                    + (channelCount - 1) + ".");
        }
        Map<Integer, ChannelType> channelTypes = ChannelSelection.selectChannels(
                        recording, Probe.unlocated(channelCount), true)
                .channelTypes();
        List<Integer> candidateChannels = channel.isPresent() || channelCount == 1
                ? List.of(channel.orElse(0))
                : selectChannels(
                        channelTypes,
                        channelTypes.containsValue(ChannelType.INTRACELLULAR)
                                ? Set.of(ChannelType.INTRACELLULAR)
                                : LOW_RATE_CELL_TYPES);
        NavigableSet<Long> steps = new TreeSet<>();
        for (int monitor : selectChannels(channelTypes, MONITOR_TYPES)) {
            scanChannel(
                    recording,
                    monitor,
                    (detector, start) -> detector.findSteps().forEach(step -> steps.add(start + step)));
        }
        return candidateChannels.stream()
                .map(candidateChannel ->
                        new IntracellularSpikes(candidateChannel, detectPeaks(recording, candidateChannel, steps)))
                .max(Comparator.comparingInt(detected -> detected.peaks().length))
                .orElseThrow(() -> new BadInputException(
                        "No channel looks intracellular. If one is, name it with `validate --ic-channel N`."));
    }

    private static List<Integer> selectChannels(
            Map<Integer, ChannelType> channelTypes, Set<ChannelType> requestedTypes) {
        return channelTypes.entrySet().stream()
                .filter(entry -> requestedTypes.contains(entry.getValue()))
                .map(Map.Entry::getKey)
                .toList();
    }

    private static long[] detectPeaks(Recording recording, int channel, NavigableSet<Long> steps) {
        List<Candidate> candidates = new ArrayList<>();
        double baselineRange = scanChannel(
                recording,
                channel,
                (detector, start) -> detector.findActionPotentials()
                        .forEach(detected -> candidates.add(
                                new Candidate(start + detected.peak(), detected.rise(), detected.widthMs()))));
        // Without spikes the largest events are synaptic potentials, which lie within the baseline range.
        candidates.removeIf(candidate -> candidate.rise() < 0.5 * baselineRange);
        long radiusSamples = Math.round(STEP_TRANSIENT_MS * recording.rateHz() / 1000);
        List<Candidate> awayFromSteps = candidates.stream()
                .filter(candidate -> !isNear(steps, candidate.peak(), radiusSamples))
                .toList();
        if (awayFromSteps.isEmpty()) {
            return new long[0];
        }
        double fullRise = computeQuantile(awayFromSteps, Candidate::rise, 0.9);
        List<Candidate> spikes = awayFromSteps.stream()
                .filter(candidate -> candidate.rise() > MIN_RISE_FRACTION * fullRise)
                .toList();
        double minRise = 0.8 * computeQuantile(spikes, Candidate::rise, 0.1);
        double minWidthMs = 0.7 * computeQuantile(spikes, Candidate::widthMs, 0.1);
        // Spikes also occur at current steps, so keep an event there if its rise and width match the other spikes'.
        return candidates.stream()
                .filter(candidate -> isNear(steps, candidate.peak(), radiusSamples)
                        ? candidate.rise() > minRise && candidate.widthMs() > minWidthMs
                        : candidate.rise() > MIN_RISE_FRACTION * fullRise)
                .mapToLong(Candidate::peak)
                .toArray();
    }

    private static boolean isNear(NavigableSet<Long> times, long time, long radiusSamples) {
        return !times.subSet(time - radiusSamples, true, time + radiusSamples, true)
                .isEmpty();
    }

    private static double computeQuantile(
            List<Candidate> candidates, ToDoubleFunction<Candidate> property, double probability) {
        return Quantiles.selectQuantile(
                candidates.stream().mapToDouble(property).toArray(), probability);
    }

    /** Visits all of {@code channel} in overlapping tiles. Returns its 80th minus its 20th percentile. */
    private static double scanChannel(Recording recording, int channel, TileVisitor visitor) {
        int[] channels = {channel};
        ChannelParameters parameters = ChannelParameters.DEFAULT;
        ChannelChunks chunks =
                ChannelSelection.createSampler(recording).readLongSample(channels, parameters.sampling())[0];
        double noiseStd = ChannelStatistics.computeStatistics(chunks, parameters.statistics())
                .noiseSd();
        double samplesPerMs = recording.rateHz() / 1000;
        int overlap = 2 * TraceEventDetector.computeMargin(samplesPerMs, parameters.eventShapes());
        float[] values = new float[TILE_SAMPLES + overlap];
        for (long start = 0; start + overlap < recording.samples(); start += TILE_SAMPLES) {
            int length = (int) Math.min(values.length, recording.samples() - start);
            recording.read(start, length, channels, values, 0);
            visitor.visit(
                    new TraceEventDetector(values, 0, length, samplesPerMs, noiseStd, parameters.eventShapes()), start);
        }
        double[] subsampledValues = IntStream.range(0, chunks.values().length / 16)
                .mapToDouble(i -> chunks.values()[16 * i])
                .toArray();
        return Quantiles.selectQuantile(subsampledValues, 0.8) - Quantiles.selectQuantile(subsampledValues, 0.2);
    }
}

package org.spikesort.models.sequence.dictionary;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.spikesort.compute.statistics.Correlogram;
import org.spikesort.compute.statistics.Quantiles;
import org.spikesort.models.sequence.parameters.CorrelogramParameters;
import org.spikesort.models.sequence.parameters.RefractoryParameters;
import org.spikesort.models.sequence.template.TemplateGeometry;

/** Statistical tests on spike trains, mainly of the rule that a unit cannot fire twice within its refractory period. */
public final class CorrelogramTests {
    private CorrelogramTests() {}

    /** Returns the times of the spikes whose posterior probability exceeds 0.5. */
    public static long[] extractTrain(List<SpikeObservation> spikes) {
        return extractTrain(spikes, 0.5);
    }

    private static long[] extractTrain(List<SpikeObservation> spikes, double minProbability) {
        long[] times = new long[spikes.size()];
        int count = 0;
        for (SpikeObservation spike : spikes) {
            if (spike.probability() > minProbability) {
                times[count++] = spike.time();
            }
        }
        return Arrays.copyOf(times, count);
    }

    /** Returns the number of spikes that both lists hold with more than {@code ambiguousSpikeProbability}. */
    public static int countAmbiguousSpikes(
            TemplateGeometry geometry, List<SpikeObservation> a, List<SpikeObservation> b) {
        double minProbability = geometry.parameters.merge().continuity().ambiguousSpikeProbability();
        return (int) Correlogram.countPairs(
                extractTrain(a, minProbability), extractTrain(b, minProbability), geometry.getDeadTimeSamples());
    }

    /** Merges two lists that are in time order. */
    public static List<SpikeObservation> mergeByTime(List<SpikeObservation> a, List<SpikeObservation> b) {
        List<SpikeObservation> merged = new ArrayList<>(a.size() + b.size());
        for (int i = 0, j = 0; i < a.size() || j < b.size(); ) {
            boolean takeFirst = j == b.size()
                    || (i < a.size() && a.get(i).time() <= b.get(j).time());
            merged.add(takeFirst ? a.get(i++) : b.get(j++));
        }
        return merged;
    }

    /**
     * The number of spike pairs within the refractory window.
     *
     * @param observed the number in the trains
     * @param expected the number for independent trains, estimated from the baseline lag range
     */
    public record Coincidences(long observed, double expected) {
        /** Returns the Poisson log-likelihood ratio of one unit against independent units. */
        public double computeMergeLogOdds(CorrelogramParameters parameters) {
            double oneUnitMean = parameters.contaminationFraction() * expected + parameters.spuriousPairCount();
            double independentMean = expected + parameters.spuriousPairCount();
            return observed * StrictMath.log(oneUnitMean / independentMean) + independentMean - oneUnitMean;
        }
    }

    /** Counts the coincidences of two trains. If {@code a} and {@code b} are the same array, each pair counts twice. */
    @SuppressWarnings("ReferenceEquality")
    public static Coincidences countCoincidences(TemplateGeometry geometry, long[] a, long[] b) {
        CorrelogramParameters parameters = geometry.parameters.correlogram();
        RefractoryParameters refractoryWindows = geometry.parameters.refractory();
        long baselineCount = Correlogram.countPairs(a, b, geometry.toSamples(parameters.baselineEndMs()))
                - Correlogram.countPairs(a, b, geometry.toSamples(parameters.baselineStartMs()));
        double expected = baselineCount
                * (refractoryWindows.correlogramEndMs() - refractoryWindows.correlogramStartMs())
                / (parameters.baselineEndMs() - parameters.baselineStartMs());
        // Coincidences within the holdoff count once, because one burst of artefacts can produce many.
        double duration = a.length == 0 ? 0 : (double) (a[a.length - 1] - a[0]);
        long holdoff = Math.round(Math.min(
                geometry.toSamples(parameters.episode().windowMs()),
                parameters.holdoffFraction() * duration / (expected + 1)));
        int minLag = geometry.toSamples(refractoryWindows.correlogramStartMs());
        int maxLag = geometry.toSamples(refractoryWindows.correlogramEndMs());
        long observed = 0;
        long holdoffEnd = Long.MIN_VALUE;
        int from = 0;
        for (long time : a) {
            while (from < b.length && b[from] < time - maxLag) {
                from++;
            }
            for (int i = from; time >= holdoffEnd && i < b.length && b[i] <= time + maxLag; i++) {
                if (Math.abs(b[i] - time) > minLag) {
                    observed += a == b ? 2 : 1;
                    holdoffEnd = time + holdoff + maxLag + 1;
                }
            }
        }
        return new Coincidences(observed, expected);
    }

    /**
     * Returns the log odds that the trains of two similar templates belong to one unit. The evidence is a common
     * refractory period, {@code smaller} following {@code larger} in bursts, and one train succeeding the other as the
     * waveform changes.
     */
    public static double computeMergeLogOdds(TemplateGeometry geometry, long[] larger, long[] smaller) {
        return countCoincidences(geometry, larger, smaller).computeMergeLogOdds(geometry.parameters.correlogram())
                + computeSequenceLogOdds(geometry, larger, smaller);
    }

    /** Returns the part of {@link #computeMergeLogOdds} that comes from bursts and from succession. */
    public static double computeSequenceLogOdds(TemplateGeometry geometry, long[] larger, long[] smaller) {
        CorrelogramParameters parameters = geometry.parameters.correlogram();
        int minLag = geometry.toSamples(parameters.burstStartMs());
        int maxLag = geometry.toSamples(parameters.burstEndMs());
        double followingCount = Correlogram.countPairs(larger, smaller, minLag, maxLag);
        double precedingCount = Correlogram.countPairs(larger, smaller, -maxLag, -minLag);
        double excess = followingCount - precedingCount;
        double burstNats = excess > parameters.burstExcessFraction() * smaller.length
                        && !hasFixedLag(geometry, larger, smaller, followingCount)
                ? Math.min(parameters.maxBurstNats(), excess * excess / (followingCount + precedingCount) / 2)
                : 0;
        int successionLag = geometry.toSamples(parameters.successionWindowMs());
        double crossPairCount = (double) Correlogram.countPairs(larger, smaller, successionLag);
        double maxFraction = parameters.successionPairFraction();
        double largerPairCount = (double) Correlogram.countPairs(larger, larger, successionLag) - larger.length;
        double smallerPairCount = (double) Correlogram.countPairs(smaller, smaller, successionLag) - smaller.length;
        boolean successive = Math.min(largerPairCount, smallerPairCount) >= parameters.successionMinPairCount()
                && Math.min(larger.length, smaller.length) >= parameters.successionMinSpikeCount()
                && crossPairCount / smaller.length < maxFraction * largerPairCount / larger.length
                && crossPairCount / larger.length < maxFraction * smallerPairCount / smaller.length;
        return burstNats + (successive ? computeSuccessionLogOdds(geometry, larger, smaller) : 0);
    }

    /**
     * Returns whether many of the {@code followingCount} pairs have one lag, as parts of one waveform do. Burst
     * intervals vary.
     */
    private static boolean hasFixedLag(
            TemplateGeometry geometry, long[] larger, long[] smaller, double followingCount) {
        CorrelogramParameters parameters = geometry.parameters.correlogram();
        int width = geometry.toSamples(parameters.fixedLagWidthMs());
        return IntStream.range(
                        geometry.toSamples(parameters.burstStartMs()), geometry.toSamples(parameters.burstEndMs()))
                .anyMatch(lag -> Correlogram.countPairs(larger, smaller, lag, lag + width)
                        > parameters.fixedLagFraction() * followingCount);
    }

    /**
     * Returns the evidence for one unit from two trains that are active at different times. A changing waveform passes
     * from one template to the other without a pause. Neurons that fire in separate episodes leave one, and on few
     * channels, where no motion can restore an earlier waveform, repeated switching also shows two neurons.
     */
    private static double computeSuccessionLogOdds(TemplateGeometry geometry, long[] a, long[] b) {
        CorrelogramParameters parameters = geometry.parameters.correlogram();
        int runLength = parameters.successionRunSpikeCount();
        long[] times = new long[a.length + b.length];
        List<Integer> switchIndices = new ArrayList<>();
        // The balance of recent spikes, saturated at half a run on either side, so that single errors cause no switch.
        int balance = 0;
        int state = 0;
        for (int i = 0, j = 0; i + j < times.length; ) {
            int index = i + j;
            boolean isFirst = j == b.length || (i < a.length && a[i] <= b[j]);
            times[index] = isFirst ? a[i++] : b[j++];
            balance = Math.clamp(balance + (isFirst ? 1 : -1), -runLength / 2, runLength / 2);
            if (Math.abs(balance) == runLength / 2 && balance != state) {
                if (state != 0) {
                    switchIndices.add(index);
                }
                state = balance;
            }
        }
        if (switchIndices.size() > parameters.maxSwitchCount() && !geometry.isProbe()) {
            return -parameters.successionNats();
        }
        float[] runDurations = new float[times.length - runLength];
        for (int i = 0; i < runDurations.length; i++) {
            runDurations[i] = (float) (times[i + runLength] - times[i]);
        }
        double maxDuration = parameters.maxPauseFactor() * Quantiles.selectUpperMedian(runDurations.clone());
        boolean continuous =
                switchIndices.stream().anyMatch(index -> runDurations[Math.max(0, index - runLength)] < maxDuration);
        return continuous ? parameters.successionNats() : 0;
    }

    /** Returns whether much of {@code train} lies in one brief episode, as the events of an artefact do. */
    public static boolean isEpisode(TemplateGeometry geometry, long[] train, long sampleCount) {
        CorrelogramParameters.Episode parameters =
                geometry.parameters.correlogram().episode();
        int maxLag = geometry.toSamples(parameters.windowMs());
        double pairFraction = geometry.isProbe() ? parameters.probePairFraction() : parameters.pairFraction();
        return sampleCount > (long) parameters.minWindowCount() * maxLag
                && Correlogram.countPairs(train, train, maxLag)
                        > train.length + pairFraction * train.length * train.length;
    }

    /** Returns the maximum number of spike pairs of the two trains in any range of lags that is one dead time wide. */
    public static int countTimeLockedSpikes(TemplateGeometry geometry, long[] train, long[] other) {
        int[] countsByLag = Correlogram.countPairsByLag(
                train, other, geometry.toSamples(geometry.parameters.pruning().fragmentMaxLagMs()));
        int maxCount = 0;
        for (int lag = 0, sum = 0; lag < countsByLag.length; lag++) {
            sum += countsByLag[lag]
                    - (lag < geometry.getDeadTimeSamples() ? 0 : countsByLag[lag - geometry.getDeadTimeSamples()]);
            maxCount = Math.max(maxCount, sum);
        }
        return maxCount;
    }
}

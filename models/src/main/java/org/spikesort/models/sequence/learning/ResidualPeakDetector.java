package org.spikesort.models.sequence.learning;

import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.signal.PeakDetector;
import org.spikesort.compute.signal.PeakDetector.Peak;
import org.spikesort.compute.signal.ScratchBuffer;
import org.spikesort.compute.signal.Signal;
import org.spikesort.models.sequence.dictionary.SpikeObservation;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.inference.ResidualSolver;
import org.spikesort.models.sequence.inference.SpikeCandidate;
import org.spikesort.models.sequence.inference.Tile;
import org.spikesort.models.sequence.parameters.ResidualPeakParameters;
import org.spikesort.models.sequence.template.LowRankWaveform;
import org.spikesort.models.sequence.template.TemplateGeometry;
import org.spikesort.models.sequence.template.TemporalBasis;
import org.spikesort.models.sequence.template.Waveform;

/** Detects the peaks that no single template explains, from which new templates are born. */
public final class ResidualPeakDetector {
    private static final ScratchBuffer FILTERED = new ScratchBuffer();

    private ResidualPeakDetector() {}

    /**
     * Appends the unexplained peaks of {@code tile} to {@code statistics}. Modifies {@code solver.residual}.
     *
     * @param includeIncomplete whether to include the peaks near a faulty channel. A neuron that has a template would
     *     get a second one from them
     */
    public static void collectPeaks(
            TemplateDictionary dictionary,
            ResidualSolver solver,
            Tile tile,
            TemporalBasis basis,
            IdscStatistics statistics,
            boolean includeIncomplete) {
        TemplateGeometry geometry = dictionary.geometry;
        Signal signal = solver.residual;
        // An unknown waveform can be fitted as a collision of known ones, but poorly. Those are added back.
        Set<SpikeCandidate> unexplained = findUnexplainedSpikes(dictionary, solver);
        unexplained.forEach(spike -> spike.addTo(dictionary, signal, 1));
        float[] frames = new float[basis.featureChannelCount * geometry.length];
        ResidualPeakParameters parameters = geometry.parameters.learning().residualPeaks();
        List<Peak> peaks = detectPeaks(signal, basis);
        for (int i = 0; i < peaks.size(); i++) {
            Peak peak = peaks.get(i);
            if ((geometry.isProbe() || !hasNeighbour(geometry, peaks, i, parameters.isolationRadiusMs()))
                    && tile.containsSample(peak.time())
                    && (includeIncomplete
                            || !isNearFaultyChannel(
                                    tile, geometry.getNearestChannels(peak.channel(), basis.featureChannelCount)))
                    && !isSubtractionArtefact(dictionary, solver, unexplained, peak)) {
                int subsampleStart =
                        Math.round((peak.time() - geometry.peakIndex + peak.offset()) * geometry.phaseCount);
                int[] supportChannels = geometry.getNearestChannels(peak.channel(), basis.featureChannelCount);
                geometry.extractFrames(
                        signal,
                        supportChannels,
                        subsampleStart / geometry.phaseCount,
                        subsampleStart % geometry.phaseCount,
                        frames);
                float[] features = basis.computeFeatures(frames, supportChannels.length);
                SpikeObservation spike = new SpikeObservation(
                        signal.start() + peak.time(),
                        1,
                        1,
                        features,
                        Kernels.BEST.dot(features, 0, features, 0, features.length),
                        hasNeighbour(geometry, peaks, i, parameters.burstRadiusMs()));
                statistics
                        .residualPeaks
                        .get(2 * peak.channel() + (peak.value() > 0 ? 1 : 0))
                        .add(spike);
            }
        }
    }

    /** Returns the outliers, and all spikes of each collision that has an improbable amplitude or a large residual. */
    private static Set<SpikeCandidate> findUnexplainedSpikes(TemplateDictionary dictionary, ResidualSolver solver) {
        ResidualPeakParameters parameters =
                dictionary.geometry.parameters.learning().residualPeaks();
        int deadTime = dictionary.geometry.getDeadTimeSamples();
        Set<SpikeCandidate> unexplained = new LinkedHashSet<>();
        for (SpikeCandidate spike : solver.spikes) {
            if (spike.isOutlier()) {
                unexplained.add(spike);
            }
            if (spike.hasCollision
                    && (Math.abs(spike.amplitudeErrorSd) > parameters.maxAmplitudeErrorSd()
                            || spike.residualExcessSd > parameters.maxResidualExcessSd())) {
                int[] competitors = dictionary.templatesByChannel[dictionary.getPeakChannel(spike.template)];
                int end = solver.findFirstSpikeFrom(spike.startSample + deadTime + 1);
                for (int i = solver.findFirstSpikeFrom(spike.startSample - deadTime); i < end; i++) {
                    SpikeCandidate other = solver.spikes.get(i);
                    if (other.hasCollision && Arrays.binarySearch(competitors, other.template) >= 0) {
                        unexplained.add(other);
                    }
                }
            }
        }
        return unexplained;
    }

    /** Returns whether another of {@code peaks}, which are in time order, lies near the one at {@code index}. */
    private static boolean hasNeighbour(TemplateGeometry geometry, List<Peak> peaks, int index, double radiusMs) {
        Peak peak = peaks.get(index);
        int radius = geometry.toSamples(radiusMs);
        int[] nearest = geometry.getNearestChannels(
                peak.channel(), geometry.parameters.learning().residualPeaks().isolationChannelCount());
        for (int step = -1; step <= 1; step += 2) {
            for (int i = index + step;
                    i >= 0 && i < peaks.size() && Math.abs(peaks.get(i).time() - peak.time()) <= radius;
                    i += step) {
                if (PeakDetector.isAmong(peaks.get(i).channel(), nearest, nearest.length)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean isNearFaultyChannel(Tile tile, int[] channels) {
        return tile.conditions().missingDirections().stream()
                .anyMatch(direction -> Arrays.stream(channels).anyMatch(channel -> direction[channel] != 0));
    }

    /** Returns the peaks of the basis's matched filter, on each channel and on the sum of each channel's nearest. */
    private static List<Peak> detectPeaks(Signal signal, TemporalBasis basis) {
        TemplateGeometry geometry = basis.geometry;
        ResidualPeakParameters parameters = geometry.parameters.learning().residualPeaks();
        int pooledCount = parameters.pooledChannelCount();

        int edge = geometry.getEdgeSamples();
        int blockLength = LowRankWaveform.MAX_SHIFT_COUNT;
        Signal filtered = FILTERED.getSignal(signal.channelCount(), blockLength, 0);
        float[] scores = new float[blockLength];
        float[] poolWeights = new float[pooledCount];
        Arrays.fill(poolWeights, (float) (1 / Math.sqrt(pooledCount)));
        int[] rows = new int[pooledCount];
        LowRankWaveform.Workspace workspace = new LowRankWaveform.Workspace();
        PeakDetector peaks = new PeakDetector();
        for (int blockStart = edge; blockStart < signal.length() - edge; blockStart += blockLength - 2) {
            int count = Math.min(blockLength - 2, signal.length() - edge - blockStart);
            int paddedCount = TemplateGeometry.roundUpToVectorLength(count + 2);
            for (int c = 0; c < signal.channelCount(); c++) {
                basis.detector.computeScores(
                        signal, signal.indexOf(c, blockStart - geometry.peakIndex - 1), paddedCount, scores, workspace);
                peaks.scan(scores, 1, count, parameters.thresholdSd(), true, blockStart, c);
                System.arraycopy(scores, 0, filtered.values(), filtered.indexOf(c, 0), paddedCount);
            }
            for (int c = 0; c < signal.channelCount(); c++) {
                int[] nearest = geometry.nearestChannels[c];
                // The channels of a tetrode all have the same pool.
                if (nearest.length < pooledCount
                        || (nearest.length == pooledCount
                                && c != Arrays.stream(nearest).min().orElseThrow())) {
                    continue;
                }
                for (int n = 0; n < pooledCount; n++) {
                    rows[n] = filtered.indexOf(geometry.nearestChannels[c][n], 0);
                }
                Arrays.fill(scores, 0);
                Kernels.BEST.combineRows(
                        scores, 0, paddedCount, filtered.values(), 0, rows, poolWeights, 0, pooledCount);
                peaks.scan(scores, 1, count, parameters.thresholdSd(), true, blockStart, c);
            }
        }
        // A large spike also has smaller peaks on distant channels and at longer lags.
        return peaks.suppressNonMaxima(
                        geometry.nearestChannels,
                        parameters.nearChannelCount(),
                        geometry.toSamples(parameters.nearRadiusMs()),
                        1)
                .suppressNonMaxima(
                        geometry.nearestChannels,
                        parameters.farChannelCount(),
                        geometry.toSamples(parameters.farRadiusMs()),
                        parameters.farAmplitudeRatio())
                .getPeaks();
    }

    /** Returns whether {@code peak} may be only the error of subtracting a larger spike. */
    private static boolean isSubtractionArtefact(
            TemplateDictionary dictionary, ResidualSolver solver, Set<SpikeCandidate> unexplained, Peak peak) {
        TemplateGeometry geometry = dictionary.geometry;
        ResidualPeakParameters parameters = geometry.parameters.learning().residualPeaks();
        int startSample = peak.time() - geometry.peakIndex;
        List<SpikeCandidate> spikes = solver.spikes;
        for (int i = solver.findFirstSpikeFrom(startSample - geometry.length); i < spikes.size(); i++) {
            SpikeCandidate spike = spikes.get(i);
            if (spike.startSample > startSample + geometry.shiftWindow) {
                break;
            }
            Waveform waveform = dictionary.getWaveform(spike.template);
            boolean overlapsSpike = Math.abs(spike.startSample - startSample) < geometry.shiftWindow
                    && waveform.getChannelEnergy(peak.channel()) > parameters.subtractionChannelSquaredNorm();
            boolean muchSmaller = peak.value() * peak.value()
                            < parameters.subtractionEnergyFraction() * waveform.getEnergy()
                    && PeakDetector.isAmong(peak.channel(), waveform.supportChannels, waveform.supportChannels.length);
            if ((overlapsSpike || muchSmaller) && !unexplained.contains(spike)) {
                return true;
            }
        }
        return false;
    }
}

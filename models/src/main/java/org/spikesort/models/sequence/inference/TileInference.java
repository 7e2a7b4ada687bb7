package org.spikesort.models.sequence.inference;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.signal.PeakDetector;
import org.spikesort.compute.signal.PeakDetector.Peak;
import org.spikesort.compute.signal.Signal;
import org.spikesort.models.sequence.dictionary.DictionaryElement;
import org.spikesort.models.sequence.dictionary.SpikePrior;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.inference.ResidualSolver.Scope;
import org.spikesort.models.sequence.parameters.DetectionParameters;
import org.spikesort.models.sequence.template.LowRankWaveform;
import org.spikesort.models.sequence.template.TemplateGeometry;
import org.spikesort.models.sequence.template.Waveform;

/**
 * The E-step on one signal: selects the local windows to solve, and their order. A window is solved where the residual
 * crosses a threshold, where a low-SNR template's matched filter does, and where a spike's residual score has changed.
 */
public final class TileInference {
    private final TemplateDictionary dictionary;
    private final TemplateGeometry geometry;
    private final DetectionParameters parameters;
    private final ResidualSolver solver;
    private final Set<Long> unexplainedPeakKeys = new HashSet<>();

    private TileInference(
            TemplateDictionary dictionary, Signal signal, boolean useRefractoryPrior, float amplitudeScale) {
        this.dictionary = dictionary;
        geometry = dictionary.geometry;
        parameters = geometry.parameters.inference().detection();
        solver = new ResidualSolver(dictionary, signal, useRefractoryPrior, amplitudeScale);
    }

    /**
     * Infers the spikes of {@code tile}, and overwrites its signal; the returned solver holds the residual. If its
     * noise level differs from the recording's, the cause is either the gain, which scales spikes too, or the noise
     * alone; the more probable is taken.
     *
     * @param detectBackground whether to run the matched filters of background templates, which otherwise only compete
     *     in windows that are solved anyway
     */
    public static ResidualSolver inferSpikes(
            TemplateDictionary dictionary, Tile tile, boolean useRefractoryPrior, boolean detectBackground) {
        TemplateDictionary observed = dictionary.projectOut(tile.conditions().missingDirections());
        Signal signal = tile.signal();
        float noiseRatio = tile.conditions().noiseRatio();
        if (noiseRatio == 1) {
            return new TileInference(observed, signal, useRefractoryPrior, 1).solveAllWindows(detectBackground);
        }
        TileInference noiseChange = new TileInference(observed, signal.copy(), useRefractoryPrior, 1 / noiseRatio);
        TileInference gainChange = new TileInference(observed, signal, useRefractoryPrior, 1);
        noiseChange.solveAllWindows(detectBackground);
        gainChange.solveAllWindows(detectBackground);
        return (gainChange.computeLogJoint() > noiseChange.computeLogJoint() ? gainChange : noiseChange).solver;
    }

    /** Returns the log joint probability of the signal and the solver's spikes, up to a constant. */
    private double computeLogJoint() {
        Signal residual = solver.residual;
        double logJoint = 0;
        for (int c = 0; c < residual.channelCount(); c++) {
            int offset = residual.indexOf(c, 0);
            logJoint -= Kernels.BEST.dot(residual.values(), offset, residual.values(), offset, residual.length()) / 2;
        }
        for (SpikeCandidate spike : solver.spikes) {
            DictionaryElement template = dictionary.templates[spike.template];
            double relativeError = (spike.amplitude - solver.gains[spike.template]) / solver.amplitudeScale;
            logJoint += solver.logRates[spike.template]
                    + template.waveform().logTimingWidth
                    - relativeError * relativeError / (2 * template.prior().variance[SpikePrior.LAST_ISI_BIN]);
        }
        return logJoint;
    }

    /** Infers the spikes of {@code signal} given the {@code finalised} ones, without detecting background templates. */
    static ResidualSolver inferSpikes(
            TemplateDictionary dictionary, Signal signal, boolean useRefractoryPrior, List<SpikeCandidate> finalised) {
        TileInference inference = new TileInference(dictionary, signal, useRefractoryPrior, 1);
        finalised.forEach(inference.solver::subtractFixedSpike);
        return inference.solveAllWindows(false);
    }

    private ResidualSolver solveAllWindows(boolean detectBackground) {
        if (dictionary.size() > 0) {
            for (int pass = 0; pass < parameters.thresholdPassCount(); pass++) {
                solveCrossings();
            }
            solveLowSnrPeaks(detectBackground);
            for (int pass = 0; pass < geometry.parameters.inference().stalePassCount(); pass++) {
                solveStaleSpikes();
            }
        }
        for (SpikeCandidate spike : solver.spikes) {
            if (!spike.finalised) {
                OutlierModel.testFit(dictionary, solver, spike);
            }
        }

        return solver;
    }

    private void solveCrossings() {
        Signal residual = solver.residual;
        float threshold = parameters.thresholdSd() * geometry.noiseSd;
        List<Peak> peaks = selectLocalMaxima(new PeakDetector().scan(residual, geometry.getEdgeSamples(), threshold));
        // Nearly in time order, so that each spike's ISI is known; but the larger of two overlapping peaks comes first.
        double lead = parameters.leadMsPerOctave() * geometry.samplesPerMs;
        peaks.sort(Comparator.comparingDouble(peak -> peak.time() - lead * approximateLog2(peak.value())));
        for (Peak peak : peaks) {
            int index = residual.indexOf(peak.channel(), peak.time());
            if (Math.abs(residual.values()[index]) > threshold
                    && !unexplainedPeakKeys.contains(computePeakKey(index))) {
                int previousSpikeCount = solver.spikes.size();
                solver.solveWindow(peak.channel(), peak.time() - geometry.peakIndex, Scope.ALL_IF_OCCUPIED);
                if (solver.spikes.size() == previousSpikeCount
                        && Math.abs(residual.values()[index]) > parameters.exhaustiveThresholdFactor() * threshold) {
                    solver.solveWindow(peak.channel(), peak.time() - geometry.peakIndex, Scope.ALL);
                }
                if (solver.spikes.size() <= previousSpikeCount) {
                    unexplainedPeakKeys.add(computePeakKey(index));
                }
            }
        }
    }

    private List<Peak> selectLocalMaxima(PeakDetector peaks) {
        return peaks.selectLocalMaxima(
                geometry.nearestChannels,
                parameters.neighbourChannelCount(),
                geometry.shiftWindow / parameters.peakRadiusDivisor());
    }

    /** Returns a piecewise linear approximation of the binary logarithm of {@code |value|}, plus a constant. */
    private static double approximateLog2(float value) {
        return Float.floatToRawIntBits(Math.abs(value)) / (double) (1 << 23);
    }

    /** Returns a key of {@code index} and the rounded residual there, which changes if the residual does. */
    private long computePeakKey(int index) {
        return ((long) index << 32) + Math.round(solver.residual.values()[index]);
    }

    private void solveLowSnrPeaks(boolean detectBackground) {
        Signal residual = solver.residual;
        PeakDetector peaks = new PeakDetector();
        LowRankWaveform.Workspace workspace = new LowRankWaveform.Workspace();
        float[] scores = new float[LowRankWaveform.MAX_SHIFT_COUNT];
        int edge = geometry.getEdgeSamples();
        for (int h = 0; h < dictionary.size(); h++) {
            Waveform waveform = dictionary.getWaveform(h);
            float smallAmplitude = solver.gains[h] * computeSmallAmplitude(dictionary.templates[h].prior());
            if (smallAmplitude * waveform.peakAmplitude > parameters.matchedFilterPeakSd() * geometry.noiseSd
                    || (!detectBackground && dictionary.isBackground(h))) {
                continue;
            }
            // The score at which such a spike becomes as probable as none, minus a margin for what the detector misses.
            float norm = (float) Math.sqrt(waveform.getEnergy());
            float cost = -(solver.logRates[h] + waveform.logTimingWidth);
            float breakEvenScore = Math.min(
                    computeBreakEvenScore(smallAmplitude * norm, cost),
                    computeBreakEvenScore(solver.gains[h] * norm, cost));
            float threshold = Math.max(
                    parameters.minMatchedFilterThresholdSd(),
                    breakEvenScore * waveform.detectorScore / norm - parameters.matchedFilterMarginSd());
            for (int blockStart = edge; blockStart < residual.length() - edge; blockStart += scores.length - 2) {
                int count = Math.min(scores.length - 2, residual.length() - edge - blockStart);
                waveform.detector.computeScores(
                        residual,
                        blockStart - geometry.peakIndex - 1,
                        TemplateGeometry.roundUpToVectorLength(count + 2),
                        scores,
                        workspace);
                peaks.scan(scores, 1, count, threshold, false, blockStart, waveform.peakChannel);
            }
        }
        for (Peak peak : selectLocalMaxima(peaks)) {
            solver.solveWindow(peak.channel(), peak.time() - geometry.peakIndex, Scope.PRESELECTED);
        }
    }

    /** Returns the amplitude of a template's small spikes, as a fraction of its gain. */
    private float computeSmallAmplitude(SpikePrior prior) {
        float minAmplitude = 1;
        for (int bin = SpikePrior.REFRACTORY_BIN_COUNT; bin <= SpikePrior.LAST_ISI_BIN; bin++) {
            minAmplitude = Math.min(
                    minAmplitude,
                    prior.recovery[bin] - parameters.smallSpikeSdCount() * (float) Math.sqrt(prior.variance[bin]));
        }
        return Math.max(parameters.minSmallSpikeFraction(), minAmplitude);
    }

    private static float computeBreakEvenScore(float norm, float cost) {
        return norm / 2 + cost / norm;
    }

    private void solveStaleSpikes() {
        for (SpikeCandidate spike : new ArrayList<>(solver.spikes)) {
            if (!spike.finalised && solver.isStale(spike) && isCurrent(spike)) {
                solver.solveWindow(dictionary.getPeakChannel(spike.template), spike.startSample, Scope.PRESELECTED);
            }
        }
    }

    private boolean isCurrent(SpikeCandidate spike) {
        List<SpikeCandidate> spikes = solver.spikes;
        for (int i = solver.findFirstSpikeFrom(spike.startSample);
                i < spikes.size() && spikes.get(i).startSample == spike.startSample;
                i++) {
            if (spikes.get(i).equals(spike)) {
                return true;
            }
        }
        return false;
    }
}

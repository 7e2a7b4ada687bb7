package org.spikesort.sorter.preprocessing;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.signal.PeakDetector;
import org.spikesort.compute.signal.PeakDetector.Peak;
import org.spikesort.compute.signal.Signal;
import org.spikesort.filters.drift.Drift;
import org.spikesort.filters.drift.MotionParameters;
import org.spikesort.filters.drift.PeakLocations;
import org.spikesort.filters.drift.Registration;
import org.spikesort.models.linear.TruncatedSvd;
import org.spikesort.models.sequence.inference.Tile;

/**
 * Localises a group's peaks along the probe, and estimates motion by registering them. A short sample is tested first;
 * more of the recording is read only if that sample shows motion.
 *
 * @param enabled whether motion is estimated at all
 */
public record MotionEstimator(boolean enabled, PeakLocalisationParameters parameters, MotionParameters registration)
        implements Serializable {
    private interface Registrar {
        Optional<Drift> register(List<PeakLocations> peaksByTile, double minDepthUm, double maxDepthUm);
    }

    /** Returns whether estimation is enabled, and {@code group} has enough contacts at a small enough pitch. */
    public boolean isApplicable(ChannelGroup group) {
        if (!enabled || !group.located() || group.getChannelCount() < parameters.minChannelCount()) {
            return false;
        }
        double[] x = group.getXUm();
        double[] y = group.getYUm();
        double pitchUm = 0;
        for (int c = 0; c < y.length; c++) {
            int secondNearest = group.nearest()[c][2];
            pitchUm += Math.hypot(x[secondNearest] - x[c], y[secondNearest] - y[c]) / y.length;
        }
        DoubleSummaryStatistics depths = Arrays.stream(y).summaryStatistics();
        return depths.getMax() - depths.getMin() >= parameters.minSpanUm() && pitchUm <= parameters.maxPitchUm();
    }

    /**
     * Estimates the displacement from the mean position, if {@link #isApplicable} holds for the group of {@code tiles}.
     */
    public MotionEstimate estimateMotion(PreprocessedTiles tiles, Runner runner, Progress progress) {
        Registrar registrar = (peaks, minUm, maxUm) -> Registration.estimateMotion(peaks, minUm, maxUm, registration);
        return isApplicable(tiles.group()) ? registerTiles(tiles, registrar, runner, progress) : MotionEstimate.NONE;
    }

    /** Estimates the displacement from {@code referencePeaks}, which {@link #poolReferencePeaks} returned earlier. */
    public Optional<Drift> estimateRelativeMotion(
            PeakLocations referencePeaks, PreprocessedTiles tiles, Runner runner, Progress progress) {
        Registrar registrar = (peaks, minUm, maxUm) ->
                Registration.estimateMotionFromReference(referencePeaks, peaks, minUm, maxUm, registration);
        return registerTiles(tiles, registrar, runner, progress).motion();
    }

    /** Returns a bounded sample of the peaks of {@code estimate}, at their motion-corrected depths. */
    public PeakLocations poolReferencePeaks(MotionEstimate estimate) {
        return PeakLocations.poolPeaks(estimate.peaksByTile(), estimate.motion(), parameters.maxReferencePeakCount());
    }

    private MotionEstimate registerTiles(
            PreprocessedTiles tiles, Registrar registrar, Runner runner, Progress progress) {
        DoubleSummaryStatistics depths = Arrays.stream(tiles.group().getYUm()).summaryStatistics();
        // Without motion, learning reuses the cached tiles.

        double detectionSeconds = Math.clamp(
                parameters.detectionFraction() * tiles.getDurationSeconds(),
                parameters.detectionSeconds(),
                parameters.estimationSeconds());
        List<PeakLocations> peaks = localiseSample(tiles, detectionSeconds, true, runner, progress);
        Optional<Drift> motion = registrar.register(peaks, depths.getMin(), depths.getMax());
        if (motion.isPresent()) {
            peaks = localiseSample(tiles, parameters.estimationSeconds(), false, runner, progress);
            motion = registrar.register(peaks, depths.getMin(), depths.getMax());
        }
        return new MotionEstimate(motion, peaks);
    }

    private List<PeakLocations> localiseSample(
            PreprocessedTiles tiles, double seconds, boolean retainTiles, Runner runner, Progress progress) {
        int[] tileIndices = tiles.selectTileIndices(seconds);
        List<PeakLocations> peaksByTile = new ArrayList<>();
        progress.update("measuring drift", 0, tileIndices.length);
        runner.run(
                tileIndices.length,
                i -> localisePeaks(
                        tiles, tiles.loadTile(tileIndices[i], retainTiles).tile()),
                peaks -> {
                    peaksByTile.add(peaks);
                    progress.update("measuring drift", peaksByTile.size(), tileIndices.length);
                });
        return peaksByTile;
    }

    /**
     * Localises each peak at the centre of mass of the energy that its temporal component has on the nearest channels.
     */
    private PeakLocations localisePeaks(PreprocessedTiles tiles, Tile tile) {
        Signal signal = tile.signal();
        int[][] nearest = tiles.group().nearest();
        double[] y = tiles.group().getYUm();
        float threshold = parameters.thresholdSd() * tiles.getPreprocessor().getOutputNoiseSd();
        int radius = (int) Math.round(parameters.exclusionRadiusMs() * tiles.getRateHz() / 1000);
        List<Peak> peaks = new PeakDetector()
                .scan(signal, tile.from(), threshold)
                .selectLocalMaxima(nearest, 2 * parameters.neighbourCount(), radius);
        int count = Math.min(parameters.maxPeakCountPerTile(), peaks.size());
        float[] depthsUm = new float[count];
        float[] logAmplitudes = new float[count];
        float[] component = new float[2 * (radius / 3) + 1];
        for (int i = 0; i < count; i++) {
            Peak peak = peaks.get(i * peaks.size() / count);
            int start = peak.time() - component.length / 2;
            System.arraycopy(signal.values(), signal.indexOf(peak.channel(), start), component, 0, component.length);
            TruncatedSvd.normaliseVector(component, 0, component.length);
            double energy = 0;
            double moment = 0;
            for (int n = 0; n < parameters.neighbourCount(); n++) {
                int channel = nearest[peak.channel()][n];
                float projection = Kernels.BEST.dot(
                        signal.values(), signal.indexOf(channel, start), component, 0, component.length);
                energy += projection * projection;
                moment += projection * projection * y[channel];
            }
            depthsUm[i] = (float) (moment / energy);
            logAmplitudes[i] = (float) (StrictMath.log(Math.sqrt(energy) / threshold) / StrictMath.log(2));
        }
        return new PeakLocations(tiles.computeCentreTimeS(signal.start(), signal.length()), depthsUm, logAmplitudes);
    }
}

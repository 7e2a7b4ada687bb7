package org.spikesort.models.sequence.template;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.signal.PeakDetector;
import org.spikesort.compute.signal.PeakDetector.Peak;
import org.spikesort.compute.signal.Signal;
import org.spikesort.models.linear.TruncatedSvd;
import org.spikesort.models.sequence.parameters.BasisParameters;

/** The temporal principal components of a signal's peaks. A spike's <em>features</em> are its projections on them. */
public final class TemporalBasis implements Serializable {
    private static final long serialVersionUID = 1L;

    public final TemplateGeometry geometry;
    /** The number of channels that have features. */
    public final int featureChannelCount;

    /** The first component, cropped: a single-channel matched filter for any spike. */
    public final LowRankWaveform detector;

    private final int componentCount;
    private final float[] components;
    private final double peaksPerMs;

    /** Fits the components to the locally largest peaks of {@code signals}. */
    public TemporalBasis(TemplateGeometry geometry, List<Signal> signals) {
        this.geometry = geometry;
        BasisParameters parameters = geometry.parameters.basis();
        featureChannelCount = parameters.channelCount();
        componentCount = parameters.componentCount();
        int length = geometry.length;
        List<float[]> examples = new ArrayList<>();
        for (Signal signal : signals) {
            PeakDetector peaks = new PeakDetector()
                    .scan(signal, geometry.getEdgeSamples(), parameters.peakThresholdSd() * geometry.noiseSd);
            for (Peak peak :
                    peaks.selectLocalMaxima(geometry.nearestChannels, featureChannelCount, geometry.shiftWindow)) {
                int from = signal.indexOf(peak.channel(), peak.time() - geometry.peakIndex);
                examples.add(Arrays.copyOfRange(signal.values(), from, from + length));
            }
        }
        long sampleCount = 1;
        for (Signal signal : signals) {
            sampleCount += signal.length();
        }
        peaksPerMs = examples.size() * geometry.samplesPerMs / sampleCount;
        int exampleCount = Math.min(parameters.maxExampleCount(), examples.size());
        int rowCount = exampleCount + 2 * componentCount;
        float[] rows = new float[rowCount * length];
        for (int i = 0; i < exampleCount; i++) {
            System.arraycopy(
                    examples.get((int) ((long) i * examples.size() / exampleCount)), 0, rows, i * length, length);
        }
        // Ricker wavelets around the peak index regularise the basis if there are few examples.
        for (int i = 0; i < 2 * componentCount * length; i++) {
            int wavelet = i / length;
            double offset = wavelet < componentCount ? 0 : wavelet - parameters.waveletOffsetFactor() * componentCount;
            double x = (i % length - geometry.peakIndex) / geometry.samplesPerMs / parameters.waveletWidthMs() - offset;
            rows[exampleCount * length + i] = (float) ((1 - x * x) * StrictMath.exp(-x * x / 2));
        }
        for (int i = 0; i < rowCount; i++) {
            // Large spikes weigh more, since they show their shape best, and their variation needs to be represented.
            float norm = TruncatedSvd.normaliseVector(rows, i * length, length);
            float weight = i < exampleCount ? (float) Math.sqrt(Math.max(1, norm / parameters.unitWeightNormSd())) : 1;
            Kernels.BEST.addScaled(rows, i * length, length, rows, i * length, weight - 1);
        }
        components = TruncatedSvd.computeLeadingVectors(
                rows, rowCount, length, componentCount, parameters.svdIterationCount());
        detector = new LowRankWaveform(new int[1], 1, new float[] {1}, 0, length, components)
                .cropSupport(0, parameters.detectorEndEnergyFraction(), 0)
                .normaliseLeadingTerm();
    }

    /** Returns the rate of the detected peaks. */
    public double getPeakRateHz() {
        return 1000 * peaksPerMs;
    }

    public int getMaxFeatureCount() {
        return Math.min(featureChannelCount, geometry.channelCount) * componentCount;
    }

    /** Returns the features of the first {@link #featureChannelCount} of {@code channelCount} frames. */
    public float[] computeFeatures(float[] frames, int channelCount) {
        float[] features = new float[Math.min(channelCount, featureChannelCount) * componentCount];
        int length = geometry.length;
        for (int i = 0; i < features.length; i++) {
            features[i] = Kernels.BEST.dot(
                    frames, i / componentCount * length, components, i % componentCount * length, length);
        }
        return features;
    }

    /** Adds to {@code frames} the waveform that {@code features} represent, times {@code scale}. */
    public void addReconstruction(float[] frames, float[] features, float scale) {
        int length = geometry.length;
        for (int i = 0; i < features.length; i++) {
            Kernels.BEST.addScaled(
                    frames,
                    i / componentCount * length,
                    length,
                    components,
                    i % componentCount * length,
                    scale * features[i]);
        }
    }

    /** Returns the direction in which {@code features} change with an error in the spike time. */
    public float[] computeTimeDerivative(float[] features) {
        int channelCount = features.length / componentCount;
        float[] frames = new float[channelCount * geometry.length];
        addReconstruction(frames, features, 1);
        float[] derivatives = new float[frames.length];
        Kernels.BEST.addScaled(derivatives, 1, frames.length - 2, frames, 2, 1);
        Kernels.BEST.addScaled(derivatives, 1, frames.length - 2, frames, 0, -1);
        return computeFeatures(derivatives, channelCount);
    }
}

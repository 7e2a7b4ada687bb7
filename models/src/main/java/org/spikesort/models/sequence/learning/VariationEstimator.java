package org.spikesort.models.sequence.learning;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.models.cluster.DivisiveClustering;
import org.spikesort.models.linear.TruncatedSvd;
import org.spikesort.models.sequence.parameters.VariationParameters;
import org.spikesort.models.sequence.template.TemplateGeometry;
import org.spikesort.models.sequence.template.TemporalBasis;
import org.spikesort.models.sequence.template.Waveform;

/** The M-step of a template's variation: the principal components of its spikes that exceed the noise. */
final class VariationEstimator {
    private VariationEstimator() {}

    /**
     * Returns {@code waveform} with the variation of the points {@code members} of {@code clustering}.
     *
     * @param featureChannels the channels of the points' features
     */
    static Waveform addVariation(
            Waveform waveform,
            TemporalBasis basis,
            int[] featureChannels,
            DivisiveClustering clustering,
            int[] members) {
        TemplateGeometry geometry = basis.geometry;
        VariationParameters parameters = geometry.parameters.inference().variation();
        if (waveform.getEnergy() < parameters.minSquaredNorm() || members.length < parameters.minSpikeCount()) {
            return waveform;
        }
        List<float[]> directions = new ArrayList<>(List.of(waveform.computeTimingMode()));
        for (float[] component : clustering.computeShapeModes(members, parameters.maxModeCount())) {
            float[] frames = new float[featureChannels.length * geometry.length];
            basis.addReconstruction(frames, component, 1);
            directions.add(waveform.selectOwnChannels(featureChannels, frames));
        }

        float[] dense = waveform.terms.toDenseFrames(geometry.length);
        int size = dense.length;
        TruncatedSvd.normaliseVector(dense, 0, size);
        List<float[]> unitVectors = new ArrayList<>(List.of(dense));
        float[] modes = new float[directions.size() * size];
        int modeCount = 0;
        for (float[] direction : directions) {
            unitVectors.forEach(earlier -> TruncatedSvd.subtractProjection(direction, 0, earlier, 0, size));
            if (Kernels.BEST.dot(direction, 0, direction, 0, size) > parameters.minModeVariance()) {
                System.arraycopy(direction, 0, modes, modeCount++ * size, size);
                TruncatedSvd.normaliseVector(direction, 0, size);
                unitVectors.add(direction);
            }
        }
        return waveform.withVariation(Arrays.copyOf(modes, modeCount * size));
    }
}

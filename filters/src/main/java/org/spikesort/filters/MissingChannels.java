package org.spikesort.filters;

import java.util.ArrayList;
import java.util.List;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.signal.Signal;

/**
 * Treats faulty channels as missing data. After whitening, a channel's unknown signal lies along one direction over the
 * channels, so projecting that direction out of the signal and of the templates integrates the channel out.
 */
final class MissingChannels {
    /** Smaller components of a unit direction are set to zero, so that it involves only nearby channels. */
    private static final float MIN_COMPONENT = 1e-3f;

    private MissingChannels() {}

    /**
     * Returns an orthonormal basis of the instantaneous responses of {@code stages} to each of {@code faultyChannels}.
     */
    static List<float[]> computeDirections(int[] faultyChannels, int channelCount, List<PreprocessingStage> stages) {
        List<float[]> directions = new ArrayList<>();
        int margin = stages.stream()
                .mapToInt(PreprocessingStage::getMarginSampleCount)
                .sum();
        for (int channel : faultyChannels) {
            Signal response = Signal.zeros(channelCount, 2 * margin + 1, 0);
            response.values()[response.indexOf(channel, margin)] = 1;
            for (PreprocessingStage stage : stages) {
                response = stage.apply(response, Signal.zeros(channelCount, response.length(), 0));
            }
            float[] direction = new float[channelCount];
            for (int c = 0; c < channelCount; c++) {
                direction[c] = response.values()[response.indexOf(c, margin)];
            }
            for (float[] earlier : directions) {
                float projection = Kernels.BEST.dot(direction, 0, earlier, 0, channelCount);
                Kernels.BEST.addScaled(direction, 0, channelCount, earlier, 0, -projection);
            }
            float norm = (float) Math.sqrt(Kernels.BEST.dot(direction, 0, direction, 0, channelCount));
            if (norm > 0) {
                for (int c = 0; c < channelCount; c++) {
                    direction[c] = Math.abs(direction[c]) > MIN_COMPONENT * norm ? direction[c] / norm : 0;
                }
                directions.add(direction);
            }
        }
        return directions;
    }

    /** Subtracts from each sample of {@code signal} its components along {@code directions}. */
    static void projectOut(Signal signal, List<float[]> directions) {
        int length = signal.length();
        for (float[] direction : directions) {
            float[] projection = new float[length];
            for (int c = 0; c < direction.length; c++) {
                if (direction[c] != 0) {
                    Kernels.BEST.addScaled(projection, 0, length, signal.values(), signal.indexOf(c, 0), direction[c]);
                }
            }
            for (int c = 0; c < direction.length; c++) {
                if (direction[c] != 0) {
                    Kernels.BEST.addScaled(signal.values(), signal.indexOf(c, 0), length, projection, 0, -direction[c]);
                }
            }
        }
    }
}

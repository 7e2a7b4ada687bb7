package org.spikesort.io.check;

import java.util.BitSet;

/**
 * Detects the frame length of a dense, high-passed probe that is stated to have only a few channels. Its adjacent
 * electrodes differ less than consecutive samples of a channel, so the interleaved values resemble a smooth signal. But
 * the signs of their steps are autocorrelated at a lag of one frame, and at no nearby lag. Periodic interference is
 * autocorrelated too, but does not decay over several periods.
 */
final class FramePeriodDetector {
    private static final int DECAY_FRAMES = 8;

    /** The minimum sign autocovariance of a significant peak. Chance gives about 0.01. */
    private static final double MIN_PEAK_COVARIANCE = 0.08;

    private final BitSet positiveSteps = new BitSet();
    private final int length;

    private FramePeriodDetector(float[] values, int statedCount) {
        length = values.length - statedCount;
        for (int i = 0; i < length; i++) {
            positiveSteps.set(i, values[i + statedCount] > values[i]);
        }
    }

    /** Returns the lag of a significant autocovariance peak up to {@code maxCount}, or else {@code statedCount}. */
    static int detectFrameLength(int statedCount, float[] values, int maxCount) {
        if (8 * statedCount > maxCount) {
            return statedCount;
        }
        FramePeriodDetector detector = new FramePeriodDetector(values, statedCount);
        int frameLength = detector.findPeakLag(8 * statedCount, maxCount);
        double peakCovariance = detector.computeAutocovariance(frameLength);
        int decayLag = DECAY_FRAMES * frameLength;
        boolean isolated = peakCovariance
                > 3 * detector.computeAutocovariance(detector.findPeakLag(frameLength / 2, 3 * frameLength / 4));
        boolean decays = peakCovariance
                > 2 * detector.computeAutocovariance(detector.findPeakLag(decayLag - 2 * frameLength, decayLag));
        return peakCovariance > MIN_PEAK_COVARIANCE && isolated && decays ? frameLength : statedCount;
    }

    private int findPeakLag(int from, int to) {
        int peakLag = from;
        double maxCovariance = Double.NEGATIVE_INFINITY;
        for (int lag = from; lag <= to; lag++) {
            double covariance = computeAutocovariance(lag);
            peakLag = covariance > maxCovariance ? lag : peakLag;
            maxCovariance = Math.max(maxCovariance, covariance);
        }
        return peakLag;
    }

    /** Returns the autocovariance of the step signs at {@code lag}. */
    private double computeAutocovariance(int lag) {
        BitSet bothPositive = positiveSteps.get(lag, length);
        bothPositive.and(positiveSteps);
        double positiveFraction = (double) positiveSteps.cardinality() / length;
        return 4 * ((double) bothPositive.cardinality() / (length - lag) - positiveFraction * positiveFraction);
    }
}

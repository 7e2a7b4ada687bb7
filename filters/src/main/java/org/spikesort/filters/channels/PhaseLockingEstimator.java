package org.spikesort.filters.channels;

/**
 * Holds the phases of a channel's spike band in consecutive windows. A filter shifts the phase of each frequency by a
 * constant, so a filtered copy is phase-locked to its source whatever the filter and its sign, whereas the independent
 * noise of two electrodes is not.
 */
final class PhaseLockingEstimator {
    private final int minWindowCount;
    /** For each frequency, the cosine and sine of each window's phase. */
    private final double[][] phasors;

    PhaseLockingEstimator(ChannelChunks chunks, DuplicateParameters parameters) {
        minWindowCount = parameters.minWindowCount();
        double[] frequenciesHz = {
            parameters.lowFrequencyHz(), parameters.middleFrequencyHz(), parameters.highFrequencyHz()
        };
        int length = parameters.windowMs() * chunks.blockLength();
        int windowCount = chunks.values().length / length;
        phasors = new double[frequenciesHz.length][2 * windowCount];
        double[] cosines = new double[length];
        double[] sines = new double[length];
        for (int f = 0; f < frequenciesHz.length; f++) {
            double cyclesPerMs = frequenciesHz[f] / 1000;
            for (int t = 0; t < length; t++) {
                double taper = 1 - Math.cos(2 * Math.PI * t / length);
                double angle = 2 * Math.PI * cyclesPerMs * t / chunks.blockLength();
                cosines[t] = taper * Math.cos(angle);
                sines[t] = taper * Math.sin(angle);
            }
            for (int window = 0; window < windowCount; window++) {
                computePhasor(chunks.values(), window * length, cosines, sines, phasors[f], 2 * window);
            }
        }
    }

    /** Returns the maximum phase-locking value over the frequencies: about 0 for independent channels, 1 for a copy. */
    double computePlv(PhaseLockingEstimator other) {
        double maxPlv = 0;
        for (int f = 0; f < phasors.length; f++) {
            double[] a = phasors[f];
            double[] b = other.phasors[f];
            double real = 0;
            double imaginary = 0;
            for (int i = 0; i < a.length; i += 2) {
                real += a[i] * b[i] + a[i + 1] * b[i + 1];
                imaginary += a[i + 1] * b[i] - a[i] * b[i + 1];
            }
            maxPlv = Math.max(maxPlv, Math.hypot(real, imaginary) / Math.max(minWindowCount, a.length / 2));
        }
        return maxPlv;
    }

    private static void computePhasor(
            float[] values, int from, double[] cosines, double[] sines, double[] out, int outOffset) {
        double real = 0;
        double imaginary = 0;
        for (int t = 1; t < cosines.length; t++) {
            // First differences keep the LFP from leaking into the spike band.
            double difference = values[from + t] - values[from + t - 1];
            real += difference * cosines[t];
            imaginary += difference * sines[t];
        }
        double magnitude = Math.sqrt(real * real + imaginary * imaginary);
        if (magnitude > 0) {
            out[outOffset] = real / magnitude;
            out[outOffset + 1] = imaginary / magnitude;
        }
    }
}

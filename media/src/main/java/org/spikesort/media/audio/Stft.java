package org.spikesort.media.audio;

import java.util.function.ObjIntConsumer;
import org.jtransforms.fft.FloatFFT_1D;

/** The short-time Fourier transform, on frames of about 32 ms with 75% overlap. Not thread-safe. */
final class Stft {
    private static final int OVERLAP = 4;

    /** For longer frames, JTransforms would start its own threads. */
    private static final int MAX_FRAME_LENGTH = 4096;

    private final int frameLength;
    private final float[] window;
    private final FloatFFT_1D fft;

    Stft(int rateHz) {
        frameLength = Math.min(MAX_FRAME_LENGTH, Integer.highestOneBit(rateHz / 22));
        fft = new FloatFFT_1D(frameLength);
        window = new float[frameLength];
        for (int i = 0; i < frameLength; i++) {
            window[i] = (float) (StrictMath.sin(Math.PI * (i + 0.5) / frameLength) * Math.sqrt(2.0 / frameLength));
        }
    }

    int getFrameLength() {
        return frameLength;
    }

    int getBinCount() {
        return frameLength / 2 + 1;
    }

    /**
     * Returns each bin's power in the frame at sample {@code start}. For white noise, each has the noise's variance.
     */
    float[] computePowers(float[] samples, int start) {
        float[] spectrum = computeSpectrum(samples, start);
        float[] powers = new float[getBinCount()];
        for (int i = 0; i < frameLength; i++) {
            powers[getBinIndex(i)] += spectrum[i] * spectrum[i];
        }
        return powers;
    }

    /**
     * Returns {@code samples} with a gain applied to each bin of each frame.
     *
     * @param gains receives the gain array to fill and the frame's start sample; called in time order
     */
    float[] applyGains(float[] samples, ObjIntConsumer<float[]> gains) {
        float[] out = new float[samples.length];
        float[] gain = new float[getBinCount()];
        for (int start = frameLength / OVERLAP - frameLength; start < samples.length; start += frameLength / OVERLAP) {
            gains.accept(gain, start);
            float[] frame = computeSpectrum(samples, start);
            for (int i = 0; i < frameLength; i++) {
                frame[i] *= gain[getBinIndex(i)];
            }
            fft.realInverse(frame, true);
            for (int i = Math.max(0, -start); i < frameLength && start + i < samples.length; i++) {
                out[start + i] += frame[i] * window[i] * frameLength / OVERLAP;
            }
        }
        return out;
    }

    private float[] computeSpectrum(float[] samples, int start) {
        float[] frame = new float[frameLength];
        for (int i = Math.max(0, -start); i < frameLength && start + i < samples.length; i++) {
            frame[i] = samples[start + i] * window[i];
        }
        fft.realForward(frame);
        return frame;
    }

    /** Maps a packed spectrum index to its bin. JTransforms stores the Nyquist bin's real part at index 1. */
    private int getBinIndex(int index) {
        return index == 1 ? frameLength / 2 : index / 2;
    }
}

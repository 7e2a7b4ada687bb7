package org.spikesort.sorter.streaming;

import java.util.OptionalDouble;
import org.spikesort.io.Probe;
import org.spikesort.io.Recording;

/** The most recent samples of a growing recording. Earlier samples can no longer be read. */
public final class SlidingWindowRecording implements Recording {
    private static final long serialVersionUID = 1L;

    private final int channels;
    private final double rateHz;
    private final double[] delays;
    private final int retainedCount;
    private final float[] frames;
    private long firstSample;
    private int frameCount;

    /**
     * Creates an empty recording.
     *
     * @param delays the sampling delay of each stored channel, in samples
     * @param retainedCount the minimum number of recent frames that stay readable
     */
    public SlidingWindowRecording(double rateHz, double[] delays, int retainedCount) {
        this.rateHz = rateHz;
        this.delays = delays.clone();
        this.retainedCount = retainedCount;
        channels = delays.length;
        frames = new float[2 * retainedCount * channels];
    }

    /** Appends {@code appendedCount} frames of {@code source}, at most {@code retainedCount}. */
    public void appendFrames(float[] source, int firstFrame, int appendedCount) {
        if (frameCount + appendedCount > 2 * retainedCount) {
            System.arraycopy(frames, (frameCount - retainedCount) * channels, frames, 0, retainedCount * channels);
            firstSample += frameCount - retainedCount;
            frameCount = retainedCount;
        }
        System.arraycopy(source, firstFrame * channels, frames, frameCount * channels, appendedCount * channels);
        frameCount += appendedCount;
    }

    @Override
    public void read(long start, int length, int[] requestedChannels, float[] out, int offset) {
        for (int t = 0, frame = (int) (start - firstSample) * channels; t < length; t++, frame += channels) {
            for (int c = 0; c < requestedChannels.length; c++) {
                out[offset + t * requestedChannels.length + c] = frames[frame + requestedChannels[c]];
            }
        }
    }

    @Override
    public int channels() {
        return channels;
    }

    @Override
    public double rateHz() {
        return rateHz;
    }

    @Override
    public long samples() {
        return firstSample + frameCount;
    }

    @Override
    public double delaySamples(int channel) {
        return delays[channel];
    }

    @Override
    public OptionalDouble uvPerCount() {
        return OptionalDouble.empty();
    }

    @Override
    public Probe probe() {
        return Probe.unlocated(channels);
    }
}

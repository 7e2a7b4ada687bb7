package org.spikesort.filters.linear;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.spikesort.compute.kernel.Kernels;

/**
 * Wraps a source, replaces each invalid value by the channel's previous value, and records invalid and flat runs as
 * gaps. An instance is not thread-safe, and is meant for one read.
 */
public final class GapFillingSource implements SampleSource {
    private static final long serialVersionUID = 1L;

    /** The magnitude from which a value is invalid, like NaN; its square is still far from overflowing a float. */
    private static final double MAX_MAGNITUDE = 1e15;

    private final List<long[]> gaps = new ArrayList<>();
    private final SampleSource source;
    private final int minFlatRunSampleCount;

    /** Wraps {@code source}, and records runs of at least {@code minFlatRunSampleCount} identical frames. */
    public GapFillingSource(SampleSource source, int minFlatRunSampleCount) {
        this.source = source;
        this.minFlatRunSampleCount = minFlatRunSampleCount;
    }

    /** Returns the start and exclusive end of each run of frames that were flat or had an invalid value. */
    public List<long[]> getGaps() {
        return gaps;
    }

    @Override
    public int getChannelCount() {
        return source.getChannelCount();
    }

    @Override
    public long getSampleCount() {
        return source.getSampleCount();
    }

    @Override
    public void read(long start, int count, float[] out) {
        source.read(start, count, out);
        int channelCount = getChannelCount();
        findFlatRuns(start, count, out);
        if (Float.isFinite(Kernels.BEST.dot(out, 0, out, 0, count * channelCount))) {
            return;
        }
        for (int i = 0; i < count * channelCount; i++) {
            if (!isValid(out[i])) {
                out[i] = i < channelCount ? findFirstValidValue(out, i, count * channelCount) : out[i - channelCount];
                addGap(start + i / channelCount, start + i / channelCount + 1);
            }
        }
    }

    private static boolean isValid(float value) {
        return Math.abs(value) < MAX_MAGNITUDE;
    }

    private float findFirstValidValue(float[] frames, int from, int end) {
        for (int i = from; i < end; i += getChannelCount()) {
            if (isValid(frames[i])) {
                return frames[i];
            }
        }
        return 0;
    }

    /** Records the runs in which no channel changes, as in saturation or padding. */
    private void findFlatRuns(long start, int count, float[] frames) {
        for (int t = 0; t + 1 < count; t += minFlatRunSampleCount / 2) {
            int first = t;
            while (first > 0 && equalsPreviousFrame(frames, first)) {
                first--;
            }
            while (t + 1 < count && equalsPreviousFrame(frames, t + 1)) {
                t++;
            }
            if (t + 1 - first >= minFlatRunSampleCount) {
                addGap(start + first, start + t + 1);
            }
        }
    }

    private boolean equalsPreviousFrame(float[] frames, int frame) {
        int offset = frame * getChannelCount();
        return Arrays.equals(frames, offset - getChannelCount(), offset, frames, offset, offset + getChannelCount());
    }

    private void addGap(long from, long to) {
        long[] last = gaps.isEmpty() ? null : gaps.getLast();
        if (last != null && from >= last[0] && from <= last[1]) {
            last[1] = Math.max(last[1], to);
        } else {
            gaps.add(new long[] {from, to});
        }
    }
}

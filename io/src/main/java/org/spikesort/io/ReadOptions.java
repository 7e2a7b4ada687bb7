package org.spikesort.io;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.samples.RecordingLimits;
import org.spikesort.io.samples.SampleType;

/**
 * Options for opening a recording, one for each command-line flag. Null leaves an option unset. A value overrides a
 * NeuroScope file, and is rejected if it contradicts a header written by the acquisition system.
 */
public final class ReadOptions {
    @Nullable
    Double rateHz;

    @Nullable
    Integer channelCount;

    @Nullable
    SampleType sampleType;

    @Nullable
    Double uvPerCount;

    long headerBytes;

    @Nullable
    String stream;

    @Nullable
    Path probe;

    @Nullable
    Integer groupSize;

    @Nullable
    String channels;

    @Nullable
    String start;

    @Nullable
    String end;

    List<String> exclude = List.of();
    boolean force;
    boolean anyBand;

    /** Returns whether the neural channels were selected explicitly with {@link #channels(String)}. */
    public boolean namesChannels() {
        return channels != null;
    }

    /** Sets the sampling rate in Hz, for a file that does not state it. */
    public ReadOptions rateHz(@Nullable Double value) {
        checkOption(
                value == null || (value >= RecordingLimits.MIN_RATE_HZ && value <= RecordingLimits.MAX_RATE_HZ),
                "--rate",
                value,
                "the samples per second of one channel, from 1 to 1000000, such as 30000");
        rateHz = value;
        return this;
    }

    /** Sets the number of channels in a raw file. */
    public ReadOptions channelCount(@Nullable Integer value) {
        checkOption(
                value == null || (value >= 1 && value <= RecordingLimits.MAX_CHANNELS),
                "--n-channels",
                value,
                "the number of channels in the file, from 1 to " + RecordingLimits.MAX_CHANNELS);
        channelCount = value;
        return this;
    }

    /** Sets the sample type of a raw file; the default is int16. */
    public ReadOptions sampleType(@Nullable SampleType value) {
        sampleType = value;
        return this;
    }

    /** Sets the gain in microvolts per count. Sorting does not need it. */
    public ReadOptions uvPerCount(@Nullable Double value) {
        checkOption(
                value == null || (value >= 1e-12 && value <= 1e12),
                "--uv-per-count",
                value,
                "the microvolts per count, above 0, such as 0.195");
        uvPerCount = value;
        return this;
    }

    /** Sets the number of bytes to skip at the start of a raw file. */
    public ReadOptions headerBytes(long value) {
        checkOption(value >= 0, "--header-bytes", value, "0 or more");
        headerBytes = value;
        return this;
    }

    /** Selects one of several streams by its zero-based index or a substring of its name. */
    public ReadOptions stream(@Nullable String value) {
        stream = value;
        return this;
    }

    /** Sets a probe geometry {@code file}, which overrides the recording's own geometry. */
    public ReadOptions probe(@Nullable Path file) {
        probe = file;
        return this;
    }

    /** Splits the channels into consecutive groups of {@code value} channels. */
    public ReadOptions groupSize(@Nullable Integer value) {
        checkOption(
                value == null || value >= 1,
                "--group-size",
                value,
                "the channels of one group, such as 4 for tetrodes");
        groupSize = value;
        return this;
    }

    /** Selects the neural channels with a {@code list} such as {@code 1-4,7}. */
    public ReadOptions channels(@Nullable String list) {
        channels = list;
        return this;
    }

    /** Sets the interval to sort. {@code from} and {@code to} are in seconds, as in {@code 90.5} or {@code 1:30.5}. */
    public ReadOptions between(@Nullable String from, @Nullable String to) {
        start = from;
        end = to;
        return this;
    }

    /**
     * Excludes intervals from sorting. Each item of {@code spans} is a list of spans in seconds, such as {@code
     * 10-12,80-81.5}, or the path of a table.
     */
    public ReadOptions exclude(List<String> spans) {
        exclude = List.copyOf(spans);
        return this;
    }

    /** Sets whether to read the file even if its samples contradict the stated layout. */
    public ReadOptions force(boolean value) {
        force = value;
        return this;
    }

    /** Sets whether to accept a recording that lacks the spike band, for uses other than sorting. */
    public ReadOptions anyBand(boolean value) {
        anyBand = value;
        return this;
    }

    private static void checkOption(boolean valid, String flag, @Nullable Object value, String expectation) {
        if (!valid) {
            throw new BadInputException(flag + " cannot be " + value + ". Give " + expectation + ".");
        }
    }
}

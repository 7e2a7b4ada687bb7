package org.spikesort.cli.options;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.ReadOptions;
import org.spikesort.io.samples.SampleType;
import picocli.CommandLine.Option;

/** The options that describe a recording's format and select its channels and time range. */
public final class RecordingOptions {
    @Option(names = "--rate", paramLabel = "HZ", description = "Sampling rate, for a file that does not state it.")
    public @Nullable Double rateHz;

    @Option(names = "--n-channels", paramLabel = "N", description = "Number of channels in a raw file.")
    @Nullable
    Integer channelCount;

    @Option(
            names = "--dtype",
            paramLabel = "TYPE",
            description = "Sample type of a raw file: ${COMPLETION-CANDIDATES}. Default: int16.")
    @Nullable
    SampleType sampleType;

    @Option(names = "--header-bytes", paramLabel = "N", description = "Bytes to skip at the start of a raw file.")
    long headerBytes;

    @Option(
            names = "--uv-per-count",
            paramLabel = "UV",
            description = "Gain in microvolts per ADC count. Sorting does not need it.")
    @Nullable
    Double uvPerCount;

    @Option(
            names = "--stream",
            paramLabel = "NAME",
            description = "Which of several streams to read, by number or a part of its name.")
    @Nullable
    String stream;

    @Option(
            names = "--probe",
            paramLabel = "FILE",
            description = "Geometry: ProbeInterface .json, .prb, Kilosort .mat, or a table of x and y.")
    @Nullable
    Path probe;

    @Option(
            names = "--group-size",
            paramLabel = "N",
            description = "Sort each block of N consecutive channels separately: 4 for tetrodes.")
    @Nullable
    Integer groupSize;

    @Option(names = "--channels", paramLabel = "LIST", description = "The neural channels, from 0, such as 1-4,7.")
    @Nullable
    String channels;

    @Option(
            names = "--start",
            paramLabel = "TIME",
            description = "Start of the time range, in seconds or as m:ss or h:mm:ss.")
    @Nullable
    String start;

    @Option(names = "--end", paramLabel = "TIME", description = "End of the time range.")
    @Nullable
    String end;

    @Option(
            names = "--exclude",
            paramLabel = "SPANS",
            description = "Exclude time intervals, such as 10-12,80-81.5, or those in a table of start and end.")
    public List<String> exclude = new ArrayList<>();

    @Option(names = "--force", description = "Continue even if the samples contradict the stated format.")
    boolean force;

    public ReadOptions toReadOptions() {
        return new ReadOptions()
                        .rateHz(rateHz)
                        .channelCount(channelCount)
                        .sampleType(sampleType)
                        .headerBytes(headerBytes)
                        .uvPerCount(uvPerCount)
                        .stream(stream)
                        .probe(probe)
                        .groupSize(groupSize)
                        .channels(channels)
                        .between(start, end)
                        .exclude(exclude)
                        .force(force);
    }
}

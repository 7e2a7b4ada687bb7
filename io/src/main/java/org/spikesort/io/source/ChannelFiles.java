package org.spikesort.io.source;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Origin;
import org.spikesort.io.Probe;
import org.spikesort.io.Segment;
import org.spikesort.io.files.Limits;

/**
 * Combines separately stored channels, each with its own timestamps, into one recording. The recording holds the
 * intersection of their time ranges.
 */
public final class ChannelFiles {
    private ChannelFiles() {}

    /** Contiguous samples of one channel in one file. */
    public record Run(String file, long fileSample, double clockSeconds, ConcatenatedSamples.Slice slice) {}

    /** One channel. A negative {@code gainUv} means that it was stored with inverted polarity. */
    public record Channel(String name, boolean neural, double gainUv, List<Run> runs) {
        long countSamples() {
            return runs.stream().mapToLong(run -> run.slice().length()).sum();
        }
    }

    /** Collects the contiguous runs of a file whose records each begin with a timestamp. */
    public static final class RunBuilder {
        private final Path file;
        private final FileSamples samples;
        private final double rateHz;
        private final List<Run> runs = new ArrayList<>();
        private long runStart;
        private long runLength;
        private long precedingSamples;
        private double clockSeconds;
        private double expectedSeconds = Double.NaN;

        /** Creates a builder for a {@code file} whose records are the blocks of {@code samples}. */
        public RunBuilder(Path file, FileSamples samples, double rateHz) {
            this.file = file;
            this.samples = samples;
            this.rateHz = rateHz;
        }

        /**
         * Adds the record {@code recordIndex}, which starts at {@code seconds} and has {@code validSamples} samples.
         */
        public void addRecord(long recordIndex, double seconds, int validSamples) {
            long first = recordIndex * samples.blockSamples();
            if (first != runStart + runLength
                    || !(Math.abs(seconds - expectedSeconds) * rateHz <= GapDetector.TOLERANCE_SAMPLES)) {
                endRun();
                runStart = first;
                clockSeconds = seconds;
            }
            runLength += validSamples;
            expectedSeconds = seconds + validSamples / rateHz;
        }

        private void endRun() {
            if (runLength > 0) {
                Limits.checkSegmentCount(file, runs.size() + 1);
                runs.add(new Run(
                        samples.file(),
                        precedingSamples,
                        clockSeconds,
                        new ConcatenatedSamples.Slice(samples, runStart, runLength)));
            }
            precedingSamples += runLength;
            runLength = 0;
        }

        /** Returns the runs. Call it after all records have been added. */
        public List<Run> finish() {
            endRun();
            return runs;
        }
    }

    /** Stacks {@code channels} into a recording. One with less than half the median sample count reads as zeros. */
    public static StoredRecording combineChannels(
            String format, List<Path> files, List<Channel> channels, double rateHz) {
        Limits.checkChannelCount(files.get(0), channels.size());
        long[] lengths = channels.stream()
                .mapToLong(Channel::countSamples)
                .filter(n -> n > 0)
                .sorted()
                .toArray();
        long medianLength = lengths.length == 0 ? 0 : lengths[lengths.length / 2];
        List<String> notes = new ArrayList<>();
        List<Integer> keptChannels = new ArrayList<>();
        for (int c = 0; c < channels.size(); c++) {
            if (2 * channels.get(c).countSamples() >= medianLength) {
                keptChannels.add(c);
            } else {
                notes.add("Channel " + c + " (" + channels.get(c).name()
                        + ") has less than half the samples of the others, and was left out.");
            }
        }
        List<List<Run>> runs =
                alignRuns(keptChannels.stream().map(c -> channels.get(c).runs()).toList(), rateHz);

        List<Segment> segments = new ArrayList<>();
        long length = 0;
        for (Run run : runs.get(0)) {
            segments.add(new Segment(run.file(), length, run.slice().length(), run.fileSample(), run.clockSeconds()));
            length += run.slice().length();
        }
        if (length == 0) {
            throw BadInputException.broken(files.get(0), "there is no time at which all channels have samples");
        } else if (length < lengths[lengths.length - 1]) {
            notes.add("The channels differ in start, end or gaps. Up to " + (lengths[lengths.length - 1] - length)
                    + " samples that not all of them have were left out.");
        }
        List<Samples> channelSources =
                new ArrayList<>(Collections.nCopies(channels.size(), new ZeroSamples(1, length)));
        for (int i = 0; i < keptChannels.size(); i++) {
            channelSources.set(
                    keptChannels.get(i),
                    ConcatenatedSamples.of(
                            1, runs.get(i).stream().map(Run::slice).toList()));
        }
        Probe probe = Probe.unlocated(keptChannels.stream()
                .filter(c -> channels.get(c).neural())
                .mapToInt(c -> c)
                .toArray());
        Origin origin = Origin.of(format, files, segments).withNotes(notes);
        return new StoredRecording(new ChannelStackedSamples(channelSources, length), rateHz, Double.NaN, probe, origin)
                .withGains(channels.stream().mapToDouble(Channel::gainUv).toArray());
    }

    /** Trims the runs of all {@code channels} to common start times and lengths. */
    private static List<List<Run>> alignRuns(List<List<Run>> channels, double rateHz) {
        List<List<Run>> aligned = Stream.<List<Run>>generate(ArrayList::new)
                .limit(channels.size())
                .toList();
        int[] runIndices = new int[channels.size()];
        Run[] runs = new Run[channels.size()];
        long[] skipped = new long[channels.size()];
        while (IntStream.range(0, runIndices.length)
                .allMatch(c -> runIndices[c] < channels.get(c).size())) {
            Arrays.setAll(runs, c -> channels.get(c).get(runIndices[c]));
            double start =
                    Arrays.stream(runs).mapToDouble(Run::clockSeconds).max().orElseThrow();
            Arrays.setAll(skipped, c -> Math.round((start - runs[c].clockSeconds()) * rateHz));
            long length = IntStream.range(0, runs.length)
                    .mapToLong(c -> runs[c].slice().length() - skipped[c])
                    .min()
                    .orElseThrow();
            for (int c = 0; c < runs.length; c++) {
                Run run = runs[c];
                if (length > 0) {
                    ConcatenatedSamples.Slice slice = new ConcatenatedSamples.Slice(
                            run.slice().source(), run.slice().from() + skipped[c], length);
                    aligned.get(c)
                            .add(new Run(
                                    run.file(),
                                    run.fileSample() + skipped[c],
                                    run.clockSeconds() + skipped[c] / rateHz,
                                    slice));
                }
                if (run.slice().length() - skipped[c] <= Math.max(0, length)) {
                    runIndices[c]++;
                }
            }
        }
        return aligned;
    }
}

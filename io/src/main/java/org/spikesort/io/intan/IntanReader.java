package org.spikesort.io.intan;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Origin;
import org.spikesort.io.Probe;
import org.spikesort.io.files.BinaryFile;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.samples.Encoding;
import org.spikesort.io.samples.SampleType;
import org.spikesort.io.source.ChannelFiles;
import org.spikesort.io.source.ConcatenatedSamples;
import org.spikesort.io.source.FileSamples;
import org.spikesort.io.source.GapDetector;
import org.spikesort.io.source.Samples;
import org.spikesort.io.source.StoredRecording;
import org.spikesort.io.text.HeaderFields;

/**
 * Opens the amplifier channels of an Intan recording, stored as a single file, one file per signal type, or one file
 * per channel. Each port is a channel group.
 */
public final class IntanReader {
    private static final double UV_PER_COUNT = 0.195;
    private static final Pattern NAME_TIMESTAMP = Pattern.compile("_(\\d{6}_\\d{6})$");

    private IntanReader() {}

    /**
     * Opens the {@code .rhd} or {@code .rhs} {@code file}, or the sample files in its directory if it is only a header.
     */
    public static StoredRecording open(Path file) {
        IntanHeader header = IntanHeader.read(file);
        boolean headerOnly = BinaryFile.getSize(file) == header.headerBytes()
                && FileNames.getStem(file).equalsIgnoreCase("info");
        Matcher nameTimestamp = NAME_TIMESTAMP.matcher(
                headerOnly ? FileNames.getName(FileNames.getParentDirectory(file)) : FileNames.getStem(file));
        return (headerOnly ? openSplitFiles(file, header) : openSingleFile(file, header))
                .withGain(UV_PER_COUNT)
                .withHeader(
                        file,
                        nameTimestamp.find()
                                ? HeaderFields.parseLocalTime(nameTimestamp.group(1), "yyMMdd_HHmmss")
                                : null);
    }

    private static Probe buildProbe(List<IntanHeader.Amplifier> amplifiers) {
        return new Probe(
                IntStream.range(0, amplifiers.size())
                        .mapToObj(c -> new Probe.Contact(c, amplifiers.get(c).port(), 0, 0))
                        .toList(),
                false);
    }

    private static StoredRecording openSingleFile(Path file, IntanHeader header) {
        long dataBytes = BinaryFile.getSize(file) - header.headerBytes();
        int blockSamples = header.blockSamples();
        long length = dataBytes / header.blockBytes() * blockSamples;
        Samples samples = FileSamples.ofBlocks(
                file,
                Encoding.of(SampleType.UINT16),
                header.amplifiers().size(),
                length,
                header.headerBytes() + 4L * blockSamples,
                blockSamples,
                header.blockBytes());
        StoredRecording recording = StoredRecording.of("intan", file, samples, header.rateHz())
                .withProbe(buildProbe(header.amplifiers()))
                .withNotes(StoredRecording.createTruncationNotes(file, dataBytes % header.blockBytes(), "block"));
        return segmentAtGaps(
                recording,
                file,
                length,
                t -> header.headerBytes() + t / blockSamples * header.blockBytes() + 4 * (t % blockSamples));
    }

    private static StoredRecording openSplitFiles(Path headerFile, IntanHeader header) {
        Path amplifierFile = headerFile.resolveSibling("amplifier.dat");
        StoredRecording recording = Files.exists(amplifierFile)
                ? StoredRecording.openInterleaved(
                                "intan",
                                amplifierFile,
                                Encoding.of(SampleType.INT16),
                                header.amplifiers().size(),
                                header.rateHz(),
                                0)
                        .withProbe(buildProbe(header.amplifiers()))
                : openChannelFiles(headerFile, header);
        Path timeFile = headerFile.resolveSibling("time.dat");
        if (!Files.exists(timeFile)) {
            return recording.withNotes(List.of("There is no time.dat, so gaps cannot be detected."));
        }
        long timestampCount = BinaryFile.getSize(timeFile) / 4;
        if (Math.abs(timestampCount - recording.samples()) > Math.max(header.rateHz() / 10, timestampCount / 1000.0)
                && Files.exists(amplifierFile)
                && timestampCount > 0
                && BinaryFile.getSize(amplifierFile) % (2 * timestampCount) == 0) {
            throw BadInputException.broken(
                    amplifierFile,
                    "it holds " + BinaryFile.getSize(amplifierFile) / (2 * timestampCount)
                            + " channels by the length of time.dat, but "
                            + headerFile.getFileName() + " lists "
                            + header.amplifiers().size());
        }
        return segmentAtGaps(recording.withHeader(timeFile, null), timeFile, timestampCount, t -> 4 * t);
    }

    private static StoredRecording openChannelFiles(Path headerFile, IntanHeader header) {
        Map<String, Path> filesByStem = new HashMap<>();
        FileNames.listEntries(FileNames.getParentDirectory(headerFile), "dat")
                .forEach(file -> filesByStem.put(FileNames.getStem(file).toLowerCase(Locale.ROOT), file));
        List<ChannelFiles.Channel> channels = new ArrayList<>();
        List<Path> files = new ArrayList<>();
        for (IntanHeader.Amplifier amplifier : header.amplifiers()) {
            Path file = filesByStem.get("amp-" + amplifier.name().toLowerCase(Locale.ROOT));
            List<ChannelFiles.Run> runs = new ArrayList<>();
            if (file != null) {
                Samples samples = FileSamples.ofInterleaved(
                        file, Encoding.of(SampleType.INT16), 1, BinaryFile.getSize(file) / 2, 0);
                runs.add(new ChannelFiles.Run(Origin.name(file), 0, 0, ConcatenatedSamples.Slice.of(samples)));
                files.add(file);
            }
            channels.add(new ChannelFiles.Channel(amplifier.name(), true, UV_PER_COUNT, runs));
        }
        if (files.isEmpty()) {
            throw new BadInputException(
                    headerFile
                            + " is only a header, and its directory has no amplifier.dat or amp-*.dat. Copy the whole directory.");
        }
        StoredRecording recording = ChannelFiles.combineChannels("intan", files, channels, header.rateHz());
        List<Probe.Contact> contacts = buildProbe(header.amplifiers()).contacts();
        return recording.withProbe(new Probe(
                Arrays.stream(recording.probe().channels())
                        .mapToObj(contacts::get)
                        .toList(),
                false));
    }

    /**
     * Segments {@code recording} at the gaps in {@code timestampFile}, whose 32-bit sample counters wrap around within
     * a day.
     */
    private static StoredRecording segmentAtGaps(
            StoredRecording recording, Path timestampFile, long timestampCount, LongUnaryOperator timestampOffset) {
        Path file = Path.of(recording.origin().segments().get(0).file());
        try (BinaryFile in = new BinaryFile(timestampFile)) {
            long firstTimestamp = timestampCount == 0
                    ? 0
                    : in.read(timestampOffset.applyAsLong(0), 4).getInt();
            return recording.withSegments(GapDetector.findSegments(
                    file, recording.samples(), timestampCount, recording.rateHz(), t -> {
                        int droppedSamples =
                                in.read(timestampOffset.applyAsLong(t), 4).getInt() - (int) (firstTimestamp + t);
                        return (firstTimestamp + t + droppedSamples) / recording.rateHz();
                    }));
        }
    }
}

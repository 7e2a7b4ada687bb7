package org.spikesort.io.openephys;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.BadInputException;
import org.spikesort.io.files.BinaryFile;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.files.Limits;
import org.spikesort.io.samples.Encoding;
import org.spikesort.io.samples.SampleType;
import org.spikesort.io.source.ChannelFiles;
import org.spikesort.io.source.FileSamples;
import org.spikesort.io.source.StoredRecording;
import org.spikesort.io.source.StreamChoice;
import org.spikesort.io.text.HeaderFields;
import org.spikesort.io.text.Text;

/**
 * Opens the {@code .continuous} files of the legacy Open Ephys format: one file per channel, with big-endian samples.
 */
public final class LegacyReader {
    private static final int HEADER_BYTES = 1024;
    private static final int RECORD_SAMPLES = 1024;

    /** A record's header holds its first sample number, its sample count and its recording number. */
    private static final int RECORD_HEADER_BYTES = 12;

    /** A record ends with a ten-byte marker: 0 to 8, then 255. */
    private static final int RECORD_BYTES = RECORD_HEADER_BYTES + 2 * RECORD_SAMPLES + 10;

    private static final long MARKER_START = 0x0706_0504_0302_0100L;
    private static final Pattern FIELD = Pattern.compile("header\\.(\\w++) *+= *+'?([^;']*+)");

    /**
     * Captures the processor with an optional stream, the channel type, the channel number and an optional experiment
     * number.
     */
    private static final Pattern NAME = Pattern.compile("(\\d+(?:_.+?)??)_([A-Za-z]*)(\\d+)(_\\d+)?");

    private LegacyReader() {}

    /** Opens the stream named {@code stream} among {@code files}. {@code path} identifies the input in messages. */
    public static StoredRecording open(Path path, List<Path> files, @Nullable String stream) {
        Map<String, List<Path>> streams = new LinkedHashMap<>();
        for (Path file : files) {
            Matcher name = NAME.matcher(FileNames.getStem(file));
            String key = name.matches() ? name.group(1) + Objects.toString(name.group(4), "") : "other";
            streams.computeIfAbsent(key, _ -> new ArrayList<>()).add(file);
        }
        List<StreamChoice> choices = new ArrayList<>();
        streams.forEach((name, streamFiles) -> choices.add(new StreamChoice(
                name,
                streamFiles.stream()
                        .map(LegacyReader::readHeader)
                        .anyMatch(h -> isNeural(h) && h.getNumber("sampleRate") >= Limits.MIN_SPIKE_RATE_HZ),
                () -> combineChannels(streamFiles))));
        return StreamChoice.open(path, choices, stream);
    }

    private static HeaderFields readHeader(Path file) {
        return new HeaderFields(
                file, BinaryFile.decodeText(BinaryFile.readHead(file, HEADER_BYTES), 0, HEADER_BYTES), FIELD);
    }

    private static boolean isNeural(HeaderFields header) {
        return BinaryReader.isElectrodeName(header.getText("channel"));
    }

    /** Combines the single-channel files {@code paths} into one recording, with the neural channels first. */
    private static StoredRecording combineChannels(List<Path> paths) {
        Map<Path, HeaderFields> headers = paths.stream()
                .collect(Collectors.toMap(file -> file, LegacyReader::readHeader, (a, b) -> a, LinkedHashMap::new));
        List<Map.Entry<Path, HeaderFields>> files = new ArrayList<>(headers.entrySet());
        files.sort(Comparator.comparing(file -> !isNeural(file.getValue())));
        Path firstFile = files.get(0).getKey();
        double rateHz = Limits.checkRateHz(firstFile, files.get(0).getValue().getNumber("sampleRate"));
        List<ChannelFiles.Channel> channels = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        for (Map.Entry<Path, HeaderFields> entry : files) {
            Path file = entry.getKey();
            HeaderFields header = entry.getValue();
            if (header.getNumber("sampleRate") != rateHz) {
                throw BadInputException.broken(
                        file,
                        "its sampling rate is " + Text.formatNumber(header.getNumber("sampleRate")) + " Hz, not the "
                                + Text.formatNumber(rateHz) + " Hz of " + firstFile.getFileName());
            }
            channels.add(new ChannelFiles.Channel(
                    FileNames.getStem(file), isNeural(header), header.getNumber("bitVolts"), readRuns(file, rateHz)));
            notes.addAll(StoredRecording.createTruncationNotes(
                    file, (BinaryFile.getSize(file) - HEADER_BYTES) % RECORD_BYTES, "record"));
        }
        String created = files.get(0).getValue().getText("date_created");
        return ChannelFiles.combineChannels(
                        "openephys-legacy",
                        files.stream().map(Map.Entry::getKey).toList(),
                        channels,
                        rateHz)
                .withHeader(
                        firstFile,
                        HeaderFields.parseLocalTime(
                                created, created.contains(":") ? "d-MMM-yyyy H:m:s" : "d-MMM-yyyy HHmmss"))
                .withNotes(notes);
    }

    private static List<ChannelFiles.Run> readRuns(Path file, double rateHz) {
        long recordCount = (BinaryFile.getSize(file) - HEADER_BYTES) / RECORD_BYTES;
        FileSamples samples = FileSamples.ofBlocks(
                file,
                new Encoding(SampleType.INT16, true, 0),
                1,
                recordCount * RECORD_SAMPLES,
                HEADER_BYTES + RECORD_HEADER_BYTES,
                RECORD_SAMPLES,
                RECORD_BYTES);
        ChannelFiles.RunBuilder runs = new ChannelFiles.RunBuilder(file, samples, rateHz);
        BinaryFile.scanRecords(file, HEADER_BYTES, recordCount, RECORD_BYTES, RECORD_BYTES, (index, in, offset) -> {
            if (in.getChar(offset + 8) != RECORD_SAMPLES || in.getLong(offset + RECORD_BYTES - 10) != MARKER_START) {
                throw BadInputException.broken(
                        file,
                        "record " + index + " has a sample count other than " + RECORD_SAMPLES + ", or no end marker");
            }
            runs.addRecord(index, in.getLong(offset) / rateHz, RECORD_SAMPLES);
        });
        return runs.finish();
    }
}

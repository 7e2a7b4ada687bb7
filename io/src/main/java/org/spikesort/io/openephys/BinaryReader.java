package org.spikesort.io.openephys;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Probe;
import org.spikesort.io.array.NpyHeader;
import org.spikesort.io.files.BinaryFile;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.files.Limits;
import org.spikesort.io.samples.Encoding;
import org.spikesort.io.samples.SampleType;
import org.spikesort.io.source.GapDetector;
import org.spikesort.io.source.StoredRecording;
import org.spikesort.io.source.StreamChoice;
import org.spikesort.io.text.Json;
import org.spikesort.io.text.Text;

/** Opens Open Ephys's binary format: a {@code continuous.dat} for each stream that a {@code structure.oebin} lists. */
public final class BinaryReader {
    /** The name of the file that describes one recording. */
    public static final String STRUCTURE_FILE = "structure.oebin";

    private static final Pattern NOT_ELECTRODE = Pattern.compile("(?i)ADC|AUX|SYNC|^(AI|A\\d+_|DI|TTL)\\d*$");
    private static final Pattern START_TIME = Pattern.compile("1970 UTC\\): (\\d{1,14})");

    private BinaryReader() {}

    /** One stream of one recording. */
    private record ContinuousStream(Path structure, Json json, Path dat) {
        List<Json> channels() {
            return json.get("channels").asList();
        }

        int[] findNeuralChannels() {
            List<Json> channels = channels();
            return IntStream.range(0, channels.size())
                    .filter(c -> isElectrode(channels.get(c)))
                    .toArray();
        }
    }

    static boolean isElectrodeName(String channel) {
        return !NOT_ELECTRODE.matcher(channel).find();
    }

    /**
     * From version 1.0, electrodes have type 0. Other inputs are also recognised by their unit, volts, or by their
     * name.
     */
    private static boolean isElectrode(Json channel) {
        return channel.get("type").asText("0").equals("0")
                && !channel.get("units").asText("").equalsIgnoreCase("V")
                && isElectrodeName(channel.get("channel_name").asText(""));
    }

    /**
     * Opens the stream named {@code stream} among those whose {@code continuous.dat} is at or under {@code path}.
     *
     * @param structures the {@code structure.oebin} files that may list these streams
     */
    public static StoredRecording open(Path path, List<Path> structures, @Nullable String stream) {
        Path root = path.toAbsolutePath().normalize();
        List<StreamChoice> choices = new ArrayList<>();
        for (Path structure : structures) {
            Path recording = FileNames.getParentDirectory(structure).normalize();
            for (Json json : Json.read(structure).get("continuous").asList()) {
                String directoryName = json.get("folder_name").asText().replaceFirst("[/\\\\]+$", "");
                ContinuousStream source = new ContinuousStream(
                        structure,
                        json,
                        recording.resolve("continuous").resolve(directoryName).resolve("continuous.dat"));
                if (source.dat().normalize().startsWith(root) && Files.isRegularFile(source.dat())) {
                    String name = structures.size() > 1
                            ? root.relativize(recording.resolve(directoryName)).toString()
                            : directoryName;
                    boolean wideBand = source.findNeuralChannels().length > 0
                            && json.get("sample_rate").asNumber() >= Limits.MIN_SPIKE_RATE_HZ;
                    choices.add(new StreamChoice(name, wideBand, () -> open(source)));
                }
            }
        }
        if (choices.isEmpty()) {
            throw new BadInputException(path + " holds no continuous.dat of a stream that " + structures.get(0)
                    + " lists. Copy the whole recording, and keep its directory names.");
        }
        return StreamChoice.open(path, choices, stream);
    }

    private static StoredRecording open(ContinuousStream source) {
        Path structure = source.structure();
        List<Json> channels = source.channels();
        int channelCount = Limits.checkChannelCount(
                structure, source.json().get("num_channels").asInt());
        if (channelCount != channels.size()) {
            throw BadInputException.broken(
                    structure, "num_channels is " + channelCount + ", but " + channels.size() + " channels are listed");
        }
        double rateHz =
                Limits.checkRateHz(structure, source.json().get("sample_rate").asNumber());
        StoredRecording recording = StoredRecording.openInterleaved(
                        "openephys", source.dat(), Encoding.of(SampleType.INT16), channelCount, rateHz, 0)
                .withProbe(Probe.unlocated(source.findNeuralChannels()))
                .withGains(channels.stream()
                        .mapToDouble(channel -> channel.get("bit_volts").asNumber())
                        .toArray())
                .withHeader(structure, readStartTime(structure.resolveSibling("sync_messages.txt")));
        return PluginSettings.applyGeometry(segmentAtGaps(recording, source.dat()), structure, source.json());
    }

    private static @Nullable OffsetDateTime readStartTime(Path messagesFile) {
        Matcher matcher = START_TIME.matcher(Files.isRegularFile(messagesFile) ? Text.read(messagesFile) : "");
        return matcher.find()
                ? Instant.ofEpochMilli(Long.parseLong(matcher.group(1))).atOffset(ZoneOffset.UTC)
                : null;
    }

    /**
     * Segments {@code recording} at timestamp gaps. timestamps.npy holds sample numbers before version 0.6, and seconds
     * since.
     */
    private static StoredRecording segmentAtGaps(StoredRecording recording, Path dat) {
        Path sampleNumbersFile = dat.resolveSibling("sample_numbers.npy");
        Path file = Files.exists(sampleNumbersFile) ? sampleNumbersFile : dat.resolveSibling("timestamps.npy");
        if (!Files.exists(file)) {
            return recording.withNotes(
                    List.of("There is no sample_numbers.npy or timestamps.npy, so gaps cannot be detected."));
        }
        NpyHeader header = NpyHeader.read(file);
        Encoding encoding = header.getEncoding(file);
        int timestampBytes = encoding.type().bytes();
        double ticksPerSecond = header.type().startsWith("f") ? 1 : recording.rateHz();
        // After a crash the header's shape is stale, so the count comes from the file's length.
        long timestampCount = (BinaryFile.getSize(file) - header.dataOffset()) / timestampBytes;
        try (BinaryFile in = new BinaryFile(file)) {
            return recording
                    .withHeader(file, null)
                    .withSegments(GapDetector.findSegments(
                            dat,
                            recording.samples(),
                            timestampCount,
                            recording.rateHz(),
                            t -> encoding.type()
                                            .get(
                                                    in.read(header.dataOffset() + t * timestampBytes, timestampBytes)
                                                            .order(encoding.order()),
                                                    0)
                                    / ticksPerSecond));
        }
    }
}

package org.spikesort.io.results;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Recording;
import org.spikesort.io.Sorting;
import org.spikesort.io.Span;
import org.spikesort.io.Version;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.files.Limits;
import org.spikesort.io.text.Json;

/** The {@code run.json} of a result directory: the input, the settings and summary counts. */
public final class RunFile {
    static final String NAME = "run.json";

    private static final String FORMAT_NAME = "spikesort-result";
    private static final int FORMAT_VERSION = 1;

    private final Path file;
    private final Json run;

    private RunFile(Path directory) {
        file = directory.resolve(NAME);
        run = Json.read(file);
    }

    /** Returns whether {@code directory} holds a complete result. */
    public static boolean existsIn(Path directory) {
        try {
            return new RunFile(directory).get("format").asText("").equals(FORMAT_NAME);
        } catch (BadInputException e) {
            return false;
        }
    }

    /** Reads the {@code run.json} in {@code directory}. */
    public static RunFile read(Path directory) {
        if (!Files.isRegularFile(directory.resolve(NAME))) {
            throw new BadInputException(directory + " is not a result directory: it has no " + NAME
                    + ". Give the directory that `spikesort run` wrote.");
        }
        RunFile runFile = new RunFile(directory);
        if (runFile.get("format_version").asInt() != FORMAT_VERSION) {
            throw new BadInputException(directory + " was written by spikesort "
                    + runFile.get("version").asText("?")
                    + ", in a format that this version does not read. Use that version, or sort again.");
        }
        return runFile;
    }

    /** Writes {@code run.json}. It must be the last file written to {@code directory}, since it lists the others. */
    static void write(Sorting sorting, Path directory, double writeSeconds) throws IOException {
        Map<String, Double> seconds = new LinkedHashMap<>(sorting.stageSeconds());
        seconds.put("writing", writeSeconds);
        seconds.replaceAll((stage, time) -> Math.round(time * 1e3) / 1e3);
        Map<String, Object> run = new LinkedHashMap<>();
        run.put("format", FORMAT_NAME);
        run.put("format_version", FORMAT_VERSION);
        run.put("version", Version.NUMBER);
        run.put("java", System.getProperty("java.version"));
        run.put("runner", sorting.settings().getOrDefault("runner", "unknown"));
        run.put("settings", sorting.settings());
        run.put("input", RecordingSummary.of(sorting.recording()));
        run.put("sorted_groups", List.copyOf(sorting.probe().channelsByGroup().values()));
        run.put("masked", RecordingSummary.encodeSpansByGroup(sorting.masked()));
        run.put("mask_reasons", RecordingSummary.encodeMaskReasons(sorting.maskReasons()));
        run.put("units", sorting.units().size());
        run.put("spikes", sorting.spikes().count());
        run.put("notes", sorting.allNotes());
        run.put("stage_seconds", seconds);
        run.put("files", List.copyOf(OverwritePolicy.listEntries(directory)));
        Files.writeString(directory.resolve(NAME), Json.write(run) + "\n");
    }

    /** Returns the top-level value of {@code key}. */
    public Json get(String key) {
        return run.get(key);
    }

    /** Returns the recording's sampling rate. */
    public double getRateHz() {
        return Limits.checkRateHz(file, get("input").get("rate_hz").asNumber());
    }

    /** Returns the recording's length in samples. */
    public long getSampleCount() {
        return (long) get("input").get("samples").asNumber();
    }

    /** Returns the spans that the user excluded. */
    public List<Span> getExcludedSpans() {
        return RecordingSummary.decodeSpans(get("input").get("excluded"));
    }

    /** Returns the total duration of all stages. */
    public double getTotalSeconds() {
        return get("stage_seconds").asMap().values().stream()
                .mapToDouble(Json::asNumber)
                .sum();
    }

    /**
     * Returns whether this result was computed from {@code recording}, with equal metadata, and with {@code settings}.
     *
     * @param ignoreDirectory whether to compare only the name of the recording's first file, and not its directory
     */
    public boolean matchesInput(Recording recording, Map<String, Object> settings, boolean ignoreDirectory) {
        Json input = get("input");
        Map<String, @Nullable Object> metadata = RecordingSummary.of(recording);
        String savedPath = input.get("files").asList().stream()
                .findFirst()
                .map(Json::asText)
                .orElse("");
        Path currentPath = Path.of(recording.origin().files().get(0));
        return (ignoreDirectory
                        ? savedPath.endsWith(FileNames.getName(currentPath))
                        : Path.of(savedPath).normalize().equals(currentPath.normalize()))
                && Stream.of("channels", "rate_hz", "samples", "groups", "positions_um", "excluded")
                        .allMatch(key -> input.get(key).hasSameJson(metadata.get(key)))
                && settings.keySet().stream()
                        .allMatch(key -> get("settings").get(key).hasSameJson(settings.get(key)));
    }
}

package org.spikesort.io.spikeglx;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.Origin;
import org.spikesort.io.Probe;
import org.spikesort.io.Segment;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.samples.Encoding;
import org.spikesort.io.samples.SampleType;
import org.spikesort.io.source.RecordingConcatenator;
import org.spikesort.io.source.StoredRecording;
import org.spikesort.io.source.StreamChoice;

/** Opens SpikeGLX's {@code .bin} files, each described by the {@code .meta} of the same stem. */
public final class SpikeGlxReader {
    /**
     * The gate and trigger indices in a file name. Files that differ only in these are consecutive parts of a stream.
     */
    private static final Pattern TRIGGER = Pattern.compile("(_g\\d+)?_t\\d+(?=\\.)");

    private SpikeGlxReader() {}

    /** Opens the sample file {@code bin}, which {@code metaFile} describes. */
    public static StoredRecording open(Path bin, Path metaFile) {
        SpikeGlxMeta meta = new SpikeGlxMeta(metaFile);
        StoredRecording raw = StoredRecording.openInterleaved(
                "spikeglx", bin, Encoding.of(SampleType.INT16), meta.getChannelCount(), meta.getRateHz(), 0);
        Probe probe = meta.buildProbe();
        return raw.withProbe(probe)
                .withGains(meta.computeGains())
                .withDelays(meta.computeDelays())
                .withSegments(List.of(new Segment(Origin.name(bin), 0, raw.samples(), 0, meta.getClockSeconds())))
                .withHeader(metaFile, meta.parseStartTime())
                .withNotes(
                        probe.located()
                                ? List.of()
                                : List.of(metaFile.getFileName()
                                        + " gives no positions that can be read. Give them with --probe."));
    }

    /** Opens the stream named {@code stream} among {@code metaFiles}, and concatenates all its gates and triggers. */
    public static StoredRecording openRun(Path directory, List<Path> metaFiles, @Nullable String stream) {
        Map<String, List<Path>> streams = new LinkedHashMap<>();
        for (Path meta : metaFiles) {
            streams.computeIfAbsent(
                            TRIGGER.matcher(FileNames.getStem(meta)).replaceFirst(""), name -> new ArrayList<>())
                    .add(meta);
        }
        List<StreamChoice> choices = new ArrayList<>();
        streams.forEach((name, files) -> choices.add(new StreamChoice(
                name,
                name.toLowerCase(Locale.ROOT).endsWith(".ap"),
                () -> RecordingConcatenator.concatenate(files.stream()
                        .map(meta -> open(FileNames.requireSibling(meta, "bin"), meta))
                        .toList()))));
        return StreamChoice.open(directory, choices, stream);
    }
}

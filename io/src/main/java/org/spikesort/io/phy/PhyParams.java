package org.spikesort.io.phy;

import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.spikesort.io.BadInputException;
import org.spikesort.io.ReadOptions;
import org.spikesort.io.Recording;
import org.spikesort.io.Recordings;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.files.Limits;
import org.spikesort.io.samples.SampleType;
import org.spikesort.io.source.ConcatenatedSamples;
import org.spikesort.io.source.FileSamples;
import org.spikesort.io.source.Samples;
import org.spikesort.io.source.ScaledSamples;
import org.spikesort.io.source.StoredRecording;
import org.spikesort.io.text.Json;
import org.spikesort.io.text.PythonLiteralParser;
import org.spikesort.io.text.Text;

/** The {@code params.py} of a phy directory, which specifies the sampling rate and the sample files. */
public final class PhyParams {
    static final String FILE = "params.py";

    private final Path file;
    private final Json values;

    /** Parses the {@code params.py} in {@code directory}. */
    public PhyParams(Path directory) {
        file = directory.resolve(FILE);
        values = PythonLiteralParser.parse(file);
    }

    /** Returns the sampling rate. */
    public double getRateHz() {
        return Limits.checkRateHz(file, values.get("sample_rate").asNumber());
    }

    int getChannelCount() {
        return Limits.checkChannelCount(file, values.get("n_channels_dat").asInt());
    }

    /**
     * Opens the recording that was sorted.
     *
     * @throws BadInputException if {@code dat_path} is empty, or its files are filtered or cannot be read
     */
    Recording openRecording() {
        Json datPath = values.get("dat_path");
        List<Path> paths = new ArrayList<>();
        for (Json path : datPath.isList() ? datPath.asList() : List.of(datPath)) {
            try {
                if (!path.asText("").isBlank()) {
                    paths.add(file.resolveSibling(path.asText()));
                }
            } catch (InvalidPathException e) {
                throw BadInputException.broken(file, "dat_path " + Text.quote(e.getInput()) + " is not a valid path");
            }
        }
        if (paths.isEmpty() || values.get("hp_filtered").asText("").equals("True")) {
            throw new BadInputException(FILE + " names no unfiltered samples.");
        }
        String dtype = values.get("dtype").asText("int16");
        SampleType type = Arrays.stream(SampleType.values())
                .filter(candidate -> candidate.toString().equalsIgnoreCase(dtype))
                .findFirst()
                .orElseThrow(() -> new BadInputException(FILE + " gives the unknown dtype " + Text.quote(dtype) + "."));
        boolean hasOwnHeader = FileNames.getExtension(paths.get(0)).matches("mda|npy");
        return Recordings.open(
                paths,
                new ReadOptions()
                        .rateHz(getRateHz())
                        .channelCount(getChannelCount())
                        .sampleType(type)
                        .headerBytes(
                                hasOwnHeader || !values.get("offset").isPresent()
                                        ? 0
                                        : values.get("offset").asInt())
                        .anyBand(true)
                        .force(true));
    }

    /**
     * Returns the text of {@code params.py} for {@code recording}. {@code dat_path} is empty unless phy can read the
     * samples.
     */
    static String formatParams(Recording recording) {
        List<FileSamples> files =
                recording instanceof StoredRecording stored ? findFlatFiles(stored.source()) : List.of();
        Optional<FileSamples> first = files.stream().findFirst();
        return "dat_path = ["
                + files.stream().map(part -> toPythonLiteral(part.file())).collect(Collectors.joining(", "))
                + "]\nn_channels_dat = " + recording.channels()
                + "\ndtype = '" + first.map(part -> part.encoding().type()).orElse(SampleType.INT16)
                + "'\noffset = " + first.map(FileSamples::dataOffset).orElse(0L)
                + "\nsample_rate = " + recording.rateHz()
                + "\nhp_filtered = False\n";
    }

    /**
     * Returns the flat interleaved files, of equal offset and encoding, that make up {@code source}; empty for any
     * other layout.
     */
    private static List<FileSamples> findFlatFiles(Samples source) {
        if (source instanceof ScaledSamples scaled) {
            return findFlatFiles(scaled.source());
        } else if (source instanceof ConcatenatedSamples concatenated) {
            List<FileSamples> all = new ArrayList<>();
            for (ConcatenatedSamples.Slice piece : concatenated.slices()) {
                List<FileSamples> files = findFlatFiles(piece.source());
                if (files.isEmpty() || piece.length() != piece.source().length()) {
                    return List.of();
                }
                all.addAll(files);
            }
            boolean sameLayout = all.stream()
                    .allMatch(part -> part.dataOffset() == all.get(0).dataOffset()
                            && part.encoding().equals(all.get(0).encoding()));
            return sameLayout ? all : List.of();
        }
        return source instanceof FileSamples part
                        && part.blockBytes() == 0
                        && part.sampleBytes()
                                == part.channels() * part.encoding().type().bytes()
                        && !part.encoding().bigEndian()
                        && part.encoding().type() != SampleType.INT24
                        && part.length() > 0
                        && part.file().matches("(?s).*\\.(dat|bin|raw|mda)")
                ? List.of(part)
                : List.of();
    }

    /**
     * Quotes {@code text} as a Python literal. All but a few safe ASCII characters are escaped, since phy executes this
     * file.
     */
    private static String toPythonLiteral(String text) {
        StringBuilder literal = new StringBuilder("'");
        text.codePoints().forEach(c -> {
            if (c < 128 && (Character.isLetterOrDigit(c) || "/._-: ".indexOf(c) >= 0)) {
                literal.append((char) c);
            } else {
                literal.append(c == '\\' ? "\\\\" : "\\U%08x".formatted(c));
            }
        });
        return literal.append('\'').toString();
    }
}

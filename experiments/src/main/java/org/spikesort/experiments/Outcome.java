package org.spikesort.experiments;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.spikesort.io.BadInputException;
import org.spikesort.io.files.AtomicOutput;
import org.spikesort.io.text.Json;

/**
 * The result of an experiment or a model fit.
 *
 * @param facts metrics and metadata by name, in display order; the values are numbers, strings, lists and maps
 * @param files the content of plots and arrays, by file name
 */
public record Outcome(Map<String, Object> facts, Map<String, AtomicOutput.ContentWriter> files) {
    /** The file name of a saved model of any kind in a result directory. */
    public static final String MODEL = "model.npz";

    private static final String RESULT_FILE = "result.json";
    private static final int FORMAT_VERSION = 1;

    /** Rejects a {@code directory} that {@link #write} would reject. Call it before a long computation. */
    public static void check(Path directory, boolean overwrite) {
        if (Files.exists(directory) && !Files.isDirectory(directory)) {
            throw new BadInputException(
                    directory + " exists already, and is not a directory. Choose another with --out.");
        }
        AtomicOutput.requireWritableDirectory(directory.resolve(RESULT_FILE), "Choose another directory with --out.");
        if (!Files.exists(directory)) {
            return;
        }
        try (var entries = Files.list(directory)) {
            if (!overwrite && entries.findAny().isPresent()) {
                throw new BadInputException(
                        directory + " exists already and is not empty. Choose another directory with"
                                + " --out, or pass --overwrite to replace the results there.");
            }
        } catch (IOException e) {
            throw BadInputException.unreadable(directory, e);
        }
    }

    /**
     * Rejects a {@code directory} that contains a model, so that inference or sampling cannot overwrite a fit's
     * results.
     */
    public static void requireNoFit(Path directory) {
        Preconditions.require(
                !Files.exists(directory.resolve(MODEL)),
                directory + " holds a fit, whose results would be replaced. Choose another --out.");
    }

    /** Returns the model file inside {@code path} if that is a directory, and otherwise {@code path} itself. */
    public static Path modelFile(Path path) {
        return Files.isDirectory(path) ? path.resolve(MODEL) : path;
    }

    /**
     * Writes {@link #files}, and then {@link #facts} as {@code result.json}. Other files in {@code directory} are kept.
     */
    public void write(Path directory, boolean overwrite) {
        check(directory, overwrite);
        Map<String, Object> result = new LinkedHashMap<>(Map.of("format_version", FORMAT_VERSION));
        result.putAll(facts);
        files.forEach((name, content) -> AtomicOutput.write(directory.resolve(name), content));
        AtomicOutput.write(directory.resolve(RESULT_FILE), path -> Files.writeString(path, Json.write(result) + "\n"));
    }

    /** Returns {@code values} as a list, each rounded by {@link #rounded}. */
    public static List<Double> listed(double[] values) {
        return Arrays.stream(values).mapToObj(Outcome::rounded).toList();
    }

    /** Returns {@code values} as a list of doubles, each rounded by {@link #rounded}. */
    public static List<Double> listed(float[] values) {
        return IntStream.range(0, values.length)
                .mapToObj(i -> rounded(values[i]))
                .toList();
    }

    /** Rounds {@code value} to four significant digits. NaN and infinities are returned unchanged. */
    public static double rounded(double value) {
        return !Double.isFinite(value) ? value : new BigDecimal(value, new MathContext(4)).doubleValue();
    }
}

package org.spikesort.io.model;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Version;
import org.spikesort.io.files.AtomicOutput;
import org.spikesort.io.text.Json;

/**
 * A saved model of any kind: JSON metadata and named arrays. The file is a zip archive that {@code numpy.load} opens,
 * with {@code model.json} first and one {@code .npy} entry per array. Equal models give identical bytes.
 */
public final class ModelFile {
    private static final String FORMAT = "spikesort-model";
    private static final String INDEX_ENTRY = "model.json";
    private static final Pattern RESULT_NAME_PATTERN = Pattern.compile("(?i)(\\.(csv|nwb|json|html)|phy|neurosuite)$");
    private static final int MAX_INDEX_BYTES = 1 << 25;
    private static final LocalDateTime FIXED_ENTRY_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

    private final Path source;
    private final String kind;
    private final int version;
    private final Json metadata;
    private final Map<String, StoredArray> arrays = new LinkedHashMap<>();

    /**
     * Creates a model with no arrays.
     *
     * @param version the format version of this kind's metadata and arrays, from 1
     * @param metadata maps, lists, finite numbers, booleans and strings
     */
    public ModelFile(String kind, int version, Map<String, ?> metadata) {
        this(Path.of("The model"), kind, version, Json.parse(Path.of("The model"), Json.write(metadata)));
    }

    private ModelFile(Path source, String kind, int version, Json metadata) {
        this.source = source;
        this.kind = kind;
        this.version = version;
        this.metadata = metadata;
    }

    /** Adds a float array without copying it. Its {@code rows} may differ in length and must not contain NaN. */
    public ModelFile put(String name, float[]... rows) {
        arrays.put(name, new StoredArray(rows, false));
        return this;
    }

    /** Adds a double array without copying it. Its {@code rows} may differ in length and must not contain NaN. */
    public ModelFile put(String name, double[]... rows) {
        arrays.put(name, new StoredArray(rows, true));
        return this;
    }

    /** Returns the metadata, which is stored under the key {@code facts}. */
    public Json getMetadata() {
        return metadata;
    }

    public int getVersion() {
        return version;
    }

    /** Returns this model, or throws unless it has {@code expectedKind} and a version of at most {@code maxVersion}. */
    public ModelFile requireKind(String expectedKind, int maxVersion) {
        if (!kind.equals(expectedKind)) {
            throw new BadInputException(source + " holds a model of the kind '" + kind + "', but one of the kind '"
                    + expectedKind + "' is needed. Check the file's name.");
        } else if (version > maxVersion) {
            throw new BadInputException(source + " was saved by a later spikesort, in version " + version
                    + " of its format. Update spikesort to use it.");
        }
        return this;
    }

    /** Returns the rows of the float array {@code name}, with their original lengths. */
    public float[][] getFloats(String name) {
        return (float[][]) getArray(name, false).rows();
    }

    /** Returns the rows of the double array {@code name}, with their original lengths. */
    public double[][] getDoubles(String name) {
        return (double[][]) getArray(name, true).rows();
    }

    private StoredArray getArray(String name, boolean doublePrecision) {
        StoredArray array = arrays.get(name);
        if (array == null || array.doublePrecision() != doublePrecision) {
            throw createFormatError("its array '" + name + "' is missing");
        }
        return array;
    }

    /** Returns the exception for invalid content. {@code problem} is a clause with no full stop. */
    public BadInputException createFormatError(String problem) {
        return BadInputException.broken(source, problem);
    }

    /**
     * Rejects an output {@code file} that a model must not be written to, before any time is spent on training. An
     * existing file is replaced only if it is a model.
     *
     * @param directory the result directory, which is written before the model
     */
    public static void checkTarget(Path file, Path directory, boolean overwrite) {
        Path absolute = file.toAbsolutePath().normalize();
        Path resultDirectory = directory.toAbsolutePath().normalize();
        if (resultDirectory.startsWith(absolute)
                || (absolute.startsWith(resultDirectory)
                        && RESULT_NAME_PATTERN.matcher(absolute.toString()).find())) {
            throw new BadInputException(file + " could overwrite results. Name it like cells.model.");
        } else if (Files.exists(file, LinkOption.NOFOLLOW_LINKS) && !isModel(file)) {
            throw new BadInputException(
                    file + " exists and is not a model, so it is never replaced. Choose another name.");
        } else if (!overwrite) {
            AtomicOutput.requireNew(file);
        }
        AtomicOutput.requireWritableDirectory(file, "Choose another file with --save-model.");
    }

    private static boolean isModel(Path file) {
        try (ZipInputStream zip = new ZipInputStream(Files.newInputStream(file))) {
            return advanceToEntry(zip, INDEX_ENTRY);
        } catch (IOException | IllegalArgumentException e) {
            return false;
        }
    }

    /** Writes the model under a temporary name, and then replaces {@code file} atomically. */
    public void write(Path file) {
        AtomicOutput.write(file, this::writeInPlace);
    }

    /** Writes the model directly to {@code file}, for use inside a directory that is itself written atomically. */
    public void writeInPlace(Path file) throws IOException {
        Map<String, Object> shapes = new LinkedHashMap<>();
        arrays.forEach((name, array) ->
                shapes.put(name, List.of(array.getNumpyType(), array.rows().length, array.getColumnCount())));
        Map<String, Object> index = new LinkedHashMap<>();
        index.put("format", FORMAT);
        index.put("kind", kind);
        index.put("format_version", version);
        index.put("version", Version.NUMBER);
        index.put("arrays", shapes);
        index.put("facts", metadata.getValue());
        try (ZipOutputStream zip = new ZipOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
            zip.setLevel(Deflater.NO_COMPRESSION);
            zip.putNextEntry(createEntry(INDEX_ENTRY));
            zip.write(Json.write(index).getBytes(StandardCharsets.UTF_8));
            for (Map.Entry<String, StoredArray> array : arrays.entrySet()) {
                zip.putNextEntry(createEntry(array.getKey() + ".npy"));
                array.getValue().write(zip);
            }
        }
    }

    private static ZipEntry createEntry(String name) {
        ZipEntry entry = new ZipEntry(name);
        entry.setTimeLocal(FIXED_ENTRY_TIME);
        return entry;
    }

    /** Reads a model from {@code file} and verifies each entry's checksum. */
    public static ModelFile read(Path file) {
        try (InputStream in = new BufferedInputStream(Files.newInputStream(file));
                ZipInputStream zip = new ZipInputStream(in)) {
            if (!advanceToEntry(zip, INDEX_ENTRY)) {
                throw new BadInputException(file + " is not a model that spikesort saved. Check the file's name.");
            }
            Json index = Json.parse(file, new String(zip.readNBytes(MAX_INDEX_BYTES), StandardCharsets.UTF_8));
            ModelFile model = new ModelFile(
                    file,
                    index.get("kind").asText(),
                    index.get("format_version").asInt(),
                    index.get("facts"));
            for (Map.Entry<String, Json> array : index.get("arrays").asMap().entrySet()) {
                if (!advanceToEntry(zip, array.getKey() + ".npy")) {
                    throw new EOFException();
                }
                model.arrays.put(
                        array.getKey(), StoredArray.read(zip, array.getValue().asList(), Files.size(file)));
            }
            zip.closeEntry();
            return model;
        } catch (EOFException | ZipException | IllegalArgumentException e) {
            throw BadInputException.broken(file, "it is cut short, or its content fails its checksum");
        } catch (IOException e) {
            throw BadInputException.unreadable(file, e);
        }
    }

    private static boolean advanceToEntry(ZipInputStream zip, String name) throws IOException {
        ZipEntry entry = zip.getNextEntry();
        return entry != null && entry.getName().equals(name);
    }
}

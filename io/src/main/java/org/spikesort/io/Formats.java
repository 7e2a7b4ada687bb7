package org.spikesort.io;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.spikesort.io.array.ArrayReader;
import org.spikesort.io.blackrock.NsxReader;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.intan.IntanReader;
import org.spikesort.io.neuralynx.NcsReader;
import org.spikesort.io.nwb.NwbReader;
import org.spikesort.io.openephys.BinaryReader;
import org.spikesort.io.openephys.LegacyReader;
import org.spikesort.io.source.RecordingConcatenator;
import org.spikesort.io.source.StoredRecording;
import org.spikesort.io.source.StreamChoice;
import org.spikesort.io.spikeglx.SpikeGlxReader;
import org.spikesort.io.wav.WavReader;

/** Detects the format of a file or directory from its file names, and dispatches to the format's reader. */
final class Formats {

    private static final Pattern NSX_EXTENSION = Pattern.compile("ns[1-6]");

    private Formats() {}

    /** Returns whether {@code path} is a single-channel file. Several such files are stacked as channels. */
    static boolean isChannelFile(Path path) {
        return FileNames.getExtension(path).matches("ncs|continuous") && Files.isRegularFile(path);
    }

    static StoredRecording openChannels(Path path, List<Path> files, ReadOptions options) {
        return FileNames.getExtension(files.get(0)).equals("ncs")
                ? NcsReader.open(path, files, options.stream)
                : LegacyReader.open(path, files, options.stream);
    }

    static StoredRecording open(Path path, ReadOptions options) {
        if (!Files.exists(path)) {
            throw new BadInputException(path + " does not exist. Check the path.");
        } else if (Files.isDirectory(path)) {
            return openDirectory(path, options);
        } else if (!Files.isRegularFile(path)) {
            throw new BadInputException(
                    path + " is a pipe or a device, but samples are read more than once. Save them to a file.");
        }
        String extension = FileNames.getExtension(path);
        return switch (extension) {
            case "meta" -> SpikeGlxReader.open(FileNames.requireSibling(path, "bin"), path);
            case "xml" -> RawReader.open(FileNames.requireSibling(path, "dat"), options);
            case "oebin" -> BinaryReader.open(FileNames.getParentDirectory(path), List.of(path), options.stream);
            case "openephys" -> openDirectory(FileNames.getParentDirectory(path), options);
            case "ncs", "continuous" -> openChannels(path, List.of(path), options);
            case "rhd", "rhs" -> IntanReader.open(path);
            case "nwb" -> NwbReader.open(path, options.stream);
            case "npy" -> ArrayReader.openNpy(path, options.rateHz, options.channelCount);
            case "mda" -> ArrayReader.openMda(path, options.rateHz);
            case "wav" -> WavReader.open(path);
            case "ntt", "nse", "nst", "nev", "spikes", "spk" ->
                throw new BadInputException(
                        path + " holds only events or snippets around threshold crossings, but sorting needs the"
                                + " continuous signal. Give the .ncs, .ns5, .ns6, .continuous or .dat files.");
            case "cbin", "gz", "zip", "bz2", "xz", "zst", "flac" ->
                throw new BadInputException(path + " is compressed. Decompress it, and give the result.");
            case "mat", "h5", "rec", "plx", "pl2", "smr", "smrx", "abf", "edf", "csv", "txt", "json", "prb" ->
                throw new BadInputException(
                        path + " is of a format that is not read as a recording. Export its samples as"
                                + " interleaved int16 to a .dat file, or to NWB.");
            default ->
                NSX_EXTENSION.matcher(extension).matches() ? NsxReader.open(path) : openHeaderless(path, options);
        };
    }

    /**
     * Opens a headerless sample file with its sidecar header. A NeuroScope {@code .xml} takes precedence, because the
     * user wrote it.
     */
    private static StoredRecording openHeaderless(Path file, ReadOptions options) {
        if (FileNames.findSibling(file, "xml").isEmpty()) {
            Optional<Path> meta = FileNames.findSibling(file, "meta");
            Optional<Path> intanHeader = findIntanHeader(FileNames.getParentDirectory(file));
            Optional<Path> structure = findStructureFile(file);
            if (meta.isPresent()) {
                return SpikeGlxReader.open(file, meta.get());
            } else if (intanHeader.isPresent() && FileNames.getName(file).equals("amplifier.dat")) {
                return IntanReader.open(intanHeader.get());
            } else if (structure.isPresent() && FileNames.getName(file).equals("continuous.dat")) {
                return BinaryReader.open(file, List.of(structure.get()), options.stream);
            }
        }
        return RawReader.open(file, options);
    }

    private static Optional<Path> findIntanHeader(Path directory) {
        return Stream.of("info.rhd", "info.rhs")
                .map(directory::resolve)
                .filter(Files::isRegularFile)
                .findFirst();
    }

    private static Optional<Path> findStructureFile(Path path) {
        return Stream.iterate(path.toAbsolutePath().normalize(), FileNames::getParentDirectory)
                .limit(4)
                .map(directory -> directory.resolve(BinaryReader.STRUCTURE_FILE))
                .filter(Files::isRegularFile)
                .findFirst();
    }

    private static StoredRecording openDirectory(Path directory, ReadOptions options) {
        Optional<Path> intanHeader = findIntanHeader(directory);
        Optional<Path> structure = findStructureFile(directory);
        if (intanHeader.isPresent()) {
            Path amplifier = directory.resolve("amplifier.dat");
            return Files.exists(amplifier) ? openHeaderless(amplifier, options) : IntanReader.open(intanHeader.get());
        } else if (structure.isPresent()) {
            return BinaryReader.open(directory, List.of(structure.get()), options.stream);
        }
        for (String extension : List.of("ncs", "continuous", "rhd", "rhs")) {
            List<Path> files = FileNames.listEntries(directory, extension);
            if (!files.isEmpty()) {
                return extension.startsWith("rh")
                        ? openIntanFiles(directory, files, options)
                        : openChannels(directory, files, options);
            }
        }
        List<Path> descendants = FileNames.listRecursively(directory);
        List<Path> structures = descendants.stream()
                .filter(file -> FileNames.getName(file).equals(BinaryReader.STRUCTURE_FILE))
                .toList();
        List<Path> metaFiles = descendants.stream()
                .filter(file -> FileNames.getExtension(file).equals("meta"))
                .toList();
        if (!structures.isEmpty()) {
            return BinaryReader.open(directory, structures, options.stream);
        } else if (!metaFiles.isEmpty()) {
            return SpikeGlxReader.openRun(directory, metaFiles, options.stream);
        }
        return openEntry(directory, options);
    }

    /** Opens one of the sample files or Open Ephys record nodes in {@code directory}. */
    private static StoredRecording openEntry(Path directory, ReadOptions options) {
        List<StreamChoice> choices = new ArrayList<>();
        for (Path entry : FileNames.listEntries(directory)) {
            String extension = FileNames.getExtension(entry);
            boolean isRecordNode = Files.isDirectory(entry)
                    && !FileNames.listEntries(entry, "continuous").isEmpty();
            if (isRecordNode || (extension.matches("dat|bin|raw|nwb|mda|ns[1-6]") && Files.isRegularFile(entry))) {
                choices.add(new StreamChoice(
                        FileNames.getName(entry), !extension.matches("ns[1-3]"), () -> open(entry, options)));
            }
        }
        if (choices.isEmpty()) {
            throw new BadInputException(
                    directory + " holds no recording in a known format. Give the file of samples itself.");
        }
        return StreamChoice.open(directory, choices, options.stream);
    }

    /**
     * Groups Intan {@code files} by recording name and concatenates the selected group. Intan starts a new file every
     * few minutes, named by the recording and a timestamp.
     */
    private static StoredRecording openIntanFiles(Path directory, List<Path> files, ReadOptions options) {
        Map<String, List<Path>> recordings = new LinkedHashMap<>();
        for (Path file : files) {
            recordings
                    .computeIfAbsent(
                            FileNames.getStem(file).replaceFirst("(_\\d{6}_\\d{6}|_?\\d+)$", ""),
                            name -> new ArrayList<>())
                    .add(file);
        }
        List<StreamChoice> choices = new ArrayList<>();
        recordings.forEach((name, parts) -> choices.add(new StreamChoice(
                name,
                true,
                () -> RecordingConcatenator.concatenate(
                        parts.stream().map(IntanReader::open).toList()))));
        return StreamChoice.open(directory, choices, options.stream);
    }
}

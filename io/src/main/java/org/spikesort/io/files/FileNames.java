package org.spikesort.io.files;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.spikesort.io.BadInputException;
import org.spikesort.io.text.Text;

/** File name utilities and directory listings. Extensions are matched case-insensitively. */
public final class FileNames {
    /** Orders digit sequences numerically, so that CSC2 precedes CSC10. */
    public static final Comparator<Path> NATURAL_ORDER = Comparator.comparing(FileNames::computeSortKey);

    private static final int SEARCH_DEPTH = 4;
    private static final int MAX_ENTRIES = 200_000;

    private FileNames() {}

    private static String computeSortKey(Path path) {
        return Pattern.compile("\\d+")
                .matcher(path.toString().toLowerCase(Locale.ROOT))
                .replaceAll(digits -> "0".repeat(Math.max(0, 20 - digits.group().length())) + digits.group());
    }

    /** Returns the last element of the normalised absolute path of {@code file}. */
    public static String getName(Path file) {
        return String.valueOf(file.toAbsolutePath().normalize().getFileName());
    }

    /** Returns the name of {@code file} without its last extension. */
    public static String getStem(Path file) {
        String name = getName(file);
        int dot = name.lastIndexOf('.');
        return dot > 0 ? name.substring(0, dot) : name;
    }

    /** Returns the last extension of {@code file} in lower case, without its dot. */
    public static String getExtension(Path file) {
        String name = getName(file);
        int dot = name.lastIndexOf('.');
        return dot > 0 ? name.substring(dot + 1).toLowerCase(Locale.ROOT) : "";
    }

    /** Returns the parent directory of {@code file}, or {@code file} itself if it is a root. */
    public static Path getParentDirectory(Path file) {
        Path parent = file.toAbsolutePath().getParent();
        return parent == null ? file : parent;
    }

    /** Returns the nearest ancestor of {@code path} that exists. */
    public static Path findExistingAncestor(Path path) {
        Path directory = getParentDirectory(path);
        return Files.exists(directory) ? directory : findExistingAncestor(directory);
    }

    /** Returns {@code file} with its extension replaced by {@code extension}. */
    public static Path withExtension(Path file, String extension) {
        return file.resolveSibling(getStem(file) + "." + extension);
    }

    /** Finds the regular file with the stem of {@code file} and {@code extension}, in lower or upper case. */
    public static Optional<Path> findSibling(Path file, String extension) {
        Path lower = withExtension(file, extension);
        Path upper = withExtension(file, extension.toUpperCase(Locale.ROOT));
        return Files.isRegularFile(lower)
                ? Optional.of(lower)
                : Optional.of(upper).filter(Files::isRegularFile);
    }

    /** Returns the sample file with {@code extension} that belongs to {@code header}, and throws if there is none. */
    public static Path requireSibling(Path header, String extension) {
        return findSibling(header, extension)
                .orElseThrow(
                        () -> new BadInputException(header + " is only a header, and there is no " + getStem(header)
                                + "." + extension + " beside it. Put the samples there, or give their file."));
    }

    /** Reads one path per line of {@code listFile}, relative to its directory. Skips empty lines and comments. */
    public static List<Path> readPathList(Path listFile) {
        try {
            return Text.read(listFile)
                    .lines()
                    .map(line -> line.strip().replaceFirst("^\"(.*)\"$", "$1"))
                    .filter(line -> !line.isEmpty() && !line.startsWith("#"))
                    .map(listFile::resolveSibling)
                    .toList();
        } catch (InvalidPathException e) {
            throw BadInputException.broken(listFile, Text.quote(e.getInput()) + " is not a valid path");
        }
    }

    /** Returns the entries of {@code directory} in natural order, without hidden ones. */
    public static List<Path> listEntries(Path directory) {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.filter(entry -> !getName(entry).startsWith("."))
                    .map(entry -> Map.entry(computeSortKey(entry), entry))
                    .sorted(Map.Entry.<String, Path>comparingByKey().thenComparing(Map.Entry::getValue))
                    .map(Map.Entry::getValue)
                    .toList();
        } catch (IOException e) {
            throw BadInputException.unreadable(directory, e);
        }
    }

    /** Returns the regular files of {@code directory} that have {@code extension}, in natural order. */
    public static List<Path> listEntries(Path directory, String extension) {
        return listEntries(directory).stream()
                .filter(entry -> getExtension(entry).equals(extension) && Files.isRegularFile(entry))
                .toList();
    }

    /**
     * Returns the entries of {@code directory} and of four levels of subdirectories, in natural order. Follows symbolic
     * links.
     */
    public static List<Path> listRecursively(Path directory) {
        List<Path> found = new ArrayList<>();
        listRecursively(directory, SEARCH_DEPTH, found);
        return found;
    }

    private static void listRecursively(Path directory, int depth, List<Path> found) {
        for (Path entry : listEntries(directory)) {
            found.add(entry);
            if (found.size() > MAX_ENTRIES) {
                throw new BadInputException(directory + " is among more than " + MAX_ENTRIES
                        + " files. Give a directory that holds fewer.");
            } else if (depth > 0 && Files.isDirectory(entry) && Files.isReadable(entry)) {
                listRecursively(entry, depth - 1, found);
            }
        }
    }

    /**
     * Returns {@code paths} with each directory replaced by the files below it whose extension matches the regular
     * expression {@code extensions}.
     */
    public static List<Path> expandDirectories(List<Path> paths, String extensions) {
        List<Path> files = new ArrayList<>();
        for (Path path : paths) {
            List<Path> found = Files.isDirectory(path) ? findFilesBelow(path, extensions) : List.of(path);
            if (found.isEmpty()) {
                throw new BadInputException(
                        path + " holds no file of the type " + extensions.replace("|", ", ") + ". Check the path.");
            }
            files.addAll(found);
        }
        return files;
    }

    private static List<Path> findFilesBelow(Path directory, String extensions) {
        return listEntries(directory).stream()
                .flatMap(entry -> Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)
                        ? findFilesBelow(entry, extensions).stream()
                        : Stream.of(entry).filter(file -> getExtension(file).matches(extensions)))
                .toList();
    }
}

package org.spikesort.io.text;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.spikesort.io.BadInputException;

/** The limits on header and probe files, which bound the time and memory that a corrupt file can cost. */
public final class TextLimits {
    /** The maximum size of a header or probe file. */
    public static final int MAX_FILE_BYTES = 16 << 20;

    /** The maximum nesting depth of XML elements or Python brackets. */
    static final int MAX_NESTING_DEPTH = 64;

    private TextLimits() {}

    /** Rejects a header or probe {@code file} that is larger than {@link #MAX_FILE_BYTES}. */
    public static void checkFileSize(Path file) {
        try {
            if (Files.size(file) > MAX_FILE_BYTES) {
                throw new BadInputException(file + " is larger than the limit of " + (MAX_FILE_BYTES >> 20)
                        + " MB for a header or probe file. Check that it is the file you meant.");
            }
        } catch (IOException e) {
            throw BadInputException.unreadable(file, e);
        }
    }
}

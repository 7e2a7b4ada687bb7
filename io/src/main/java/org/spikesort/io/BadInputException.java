package org.spikesort.io;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** An invalid input file or setting. The message states the value seen, the likely cause and the remedy. */
public final class BadInputException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Creates an exception whose {@code message} is shown to the user. */
    public BadInputException(String message) {
        super(message);
    }

    /** Creates an exception with a user-facing {@code message} and the underlying {@code cause}. */
    public BadInputException(String message, Throwable cause) {
        super(message, cause);
    }

    /** Returns the exception for a {@code file} that could not be read because of {@code cause}. */
    public static BadInputException unreadable(Path file, IOException cause) {
        String reason = switch (cause) {
            case NoSuchFileException _ -> "it does not exist. Check the path.";
            case AccessDeniedException _ -> "permission is denied. Check its permissions.";
            default -> cause.getMessage() + ".";
        };
        return new BadInputException("Cannot read " + file + ": " + reason, cause);
    }

    /** Returns the exception for a malformed {@code file}. {@code problem} is a clause with no full stop. */
    public static BadInputException broken(Path file, String problem) {
        return new BadInputException(file + " cannot be used: " + problem
                + ". It may be damaged or of another format; correct it or restore it from a copy.");
    }
}

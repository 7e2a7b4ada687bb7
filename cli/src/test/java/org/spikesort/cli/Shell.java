package org.spikesort.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Arrays;

/** Runs command lines in process, expanding each @ to the path of {@code directory}. */
public record Shell(Path directory) {
    /** Asserts exit status 0, and returns standard output. */
    public String run(String line) {
        return run(0, line);
    }

    public void assertRejected(String line, String cause) {
        String message = run(2, line);
        assertTrue(message.contains(cause), message);
    }

    /** Asserts the exit status, and returns standard output if it is 0, and otherwise standard error. */
    String run(int expectedStatus, String line) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        String[] args = Arrays.stream(line.split(" "))
                .map(word -> word.replace("@", directory + "/"))
                .toArray(String[]::new);
        assertEquals(expectedStatus, Main.run(new PrintWriter(out), new PrintWriter(err), args), err.toString());
        return (expectedStatus == 0 ? out : err).toString();
    }
}

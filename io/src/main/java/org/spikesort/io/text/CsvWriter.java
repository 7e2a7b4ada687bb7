package org.spikesort.io.text;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Writes a CSV file. Numbers are formatted directly into a buffer, because a result can have millions of rows. */
public final class CsvWriter implements Closeable {
    private static final int MAX_NUMBER_BYTES = 48;

    private final OutputStream out;
    private final byte[] buffer = new byte[1 << 16];
    private int bufferLength;
    private boolean rowStarted;

    /** Creates {@code file} and writes a header of {@code columns}. */
    public CsvWriter(Path file, String... columns) throws IOException {
        this(Files.newOutputStream(file), columns);
    }

    /** Writes a header of {@code columns} to {@code out}. */
    public CsvWriter(OutputStream out, String... columns) throws IOException {
        this.out = out;
        out.write((String.join(",", columns) + "\n").getBytes(StandardCharsets.UTF_8));
    }

    /** Writes an integer cell. */
    public CsvWriter writeInteger(long value) throws IOException {
        startCell();
        appendDigits(value, 0);
        return this;
    }

    /**
     * Writes {@code value} with a fixed number of {@code decimals}, up to 9. A non-finite value gives an empty cell.
     */
    public CsvWriter writeDecimal(double value, int decimals) throws IOException {
        double scaled = value;
        for (int i = 0; i < decimals; i++) {
            scaled *= 10;
        }
        if (Math.abs(scaled) >= 1e18 && Double.isFinite(value)) {
            return writeCell(Double.toString(value));
        }
        startCell();
        if (Double.isFinite(value)) {
            appendDigits(Math.round(scaled), decimals);
        }
        return this;
    }

    /**
     * Writes a text cell, quoted unless it is alphanumeric. A {@code value} that a spreadsheet would evaluate as a
     * formula is prefixed with an apostrophe.
     */
    public CsvWriter writeText(String value) throws IOException {
        String text = !value.isEmpty() && "=+-@\t\r".indexOf(value.charAt(0)) >= 0 ? "'" + value : value;
        boolean isIdentifier = text.chars().allMatch(c -> Character.isLetterOrDigit(c) || c == '_');
        return writeCell(isIdentifier ? text : '"' + text.replace("\"", "\"\"") + '"');
    }

    /** Ends the row. */
    public void endRow() throws IOException {
        ensureCapacity();
        buffer[bufferLength++] = '\n';
        rowStarted = false;
    }

    private CsvWriter writeCell(String text) throws IOException {
        startCell();
        for (byte b : text.getBytes(StandardCharsets.UTF_8)) {
            ensureCapacity();
            buffer[bufferLength++] = b;
        }
        return this;
    }

    private void startCell() throws IOException {
        ensureCapacity();
        if (rowStarted) {
            buffer[bufferLength++] = ',';
        }
        rowStarted = true;
    }

    private void ensureCapacity() throws IOException {
        if (bufferLength > buffer.length - MAX_NUMBER_BYTES) {
            flush();
        }
    }

    /** Appends the decimal digits of {@code value / 10^decimals} to the buffer. */
    private void appendDigits(long value, int decimals) {
        if (value < 0) {
            buffer[bufferLength++] = '-';
        }
        int end = bufferLength + MAX_NUMBER_BYTES / 2;
        int position = end;
        long remaining = Math.abs(value);
        for (int digitIndex = 0; remaining > 0 || digitIndex <= decimals; digitIndex++) {
            if (digitIndex == decimals && decimals > 0) {
                buffer[--position] = '.';
            }
            // Multiply by the reciprocal: long division is slow below the JIT's highest tier.
            long quotient = remaining <= Integer.MAX_VALUE ? (remaining * 0xCCCCCCCDL) >>> 35 : remaining / 10;
            buffer[--position] = (byte) ('0' + (remaining - 10 * quotient));
            remaining = quotient;
        }
        System.arraycopy(buffer, position, buffer, bufferLength, end - position);
        bufferLength += end - position;
    }

    /** Writes the buffer and flushes the stream, so that a waiting reader receives the rows. */
    public void flush() throws IOException {
        out.write(buffer, 0, bufferLength);
        out.flush();
        bufferLength = 0;
    }

    @Override
    public void close() throws IOException {
        try (out) {
            flush();
        }
    }
}

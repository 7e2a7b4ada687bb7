package org.spikesort.io.text;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.spikesort.io.BadInputException;

/** Reads text files, parses the numbers in them, and formats values for messages. */
public final class Text {
    private Text() {}

    /** Opens {@code file} in the encoding of its byte-order mark, or else as UTF-8. */
    static BufferedReader open(Path file) throws IOException {
        BOMInputStream in = BOMInputStream.builder()
                .setInputStream(Files.newInputStream(file))
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        return new BufferedReader(new InputStreamReader(
                in, in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : StandardCharsets.UTF_8));
    }

    /** Reads a header or probe {@code file} of at most {@link TextLimits#MAX_FILE_BYTES}. */
    public static String read(Path file) {
        TextLimits.checkFileSize(file);
        try (Reader in = open(file)) {
            StringWriter text = new StringWriter();
            in.transferTo(text);
            return text.toString();
        } catch (IOException e) {
            throw BadInputException.unreadable(file, e);
        }
    }

    /** Parses the {@code value} of the header field {@code name} as a finite number. */
    public static double parseNumber(Path file, String name, String value) {
        try {
            double number = Double.parseDouble(value);
            if (Double.isFinite(number)) {
                return number;
            }
        } catch (NumberFormatException e) {
            // Reported below, like an infinite value.
        }
        throw BadInputException.broken(file, name + " is " + quote(value) + ", which is not a plain number");
    }

    /** Parses the {@code value} of the header field {@code name} as an {@code int}. */
    public static int parseInt(Path file, String name, String value) {
        double number = parseNumber(file, name, value);
        if (number != (int) number) {
            throw BadInputException.broken(file, name + " is " + quote(value) + ", which is not a small whole number");
        }
        return (int) number;
    }

    /** Quotes the first 40 characters of {@code text} for a message, with control characters replaced. */
    public static String quote(String text) {
        String prefix = text.length() > 40 ? text.substring(0, 40) + "..." : text;
        return '"' + prefix.replaceAll("\\p{Cntrl}", "?") + '"';
    }

    /** Formats {@code value} with at most six decimals and no trailing zeros. */
    public static String formatNumber(double value) {
        return Double.isFinite(value) && Math.abs(value) < 1e12
                ? BigDecimal.valueOf(Math.round(value * 1e6), 6)
                        .stripTrailingZeros()
                        .toPlainString()
                : Double.toString(value);
    }
}

package org.spikesort.io.text;

import java.nio.file.Path;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.spikesort.io.BadInputException;

/** Tokenises a Python file on demand, and limits the total number of parsing steps. */
final class PythonLexer {
    private static final Pattern TOKEN = Pattern.compile(
            "(?:\\d++\\.?+\\d*+|\\.\\d++)(?:[eE][-+]?+\\d++)?+|\"\"\"[\\s\\S]*?\"\"\""
                    + "|[rRuU]?+(?:'(?:[^'\\\\\\n]++|\\\\.)*+'|\"(?:[^\"\\\\\\n]++|\\\\.)*+\")|[A-Za-z_][\\w.]*+|//|\\S");
    private static final Pattern ESCAPE =
            Pattern.compile("\\\\(?:([\\\\'\"])|x\\p{XDigit}{2}|u\\p{XDigit}{4}|U00(?:0\\p{XDigit}|10)\\p{XDigit}{4})");
    private static final Pattern WHITESPACE_OR_COMMENT = Pattern.compile("[\\s\\\\]++|#.*+");
    private static final int MAX_STEPS = 2_000_000;

    private final Path file;
    private final String text;
    private final Matcher matcher;
    private String token = "";
    private int start;
    private int end;
    private boolean startsLine = true;
    private int steps;

    /** Creates a lexer positioned at the first token of {@code text}. */
    PythonLexer(Path file, String text) {
        this.file = file;
        this.text = text;
        matcher = TOKEN.matcher(text);
        next();
    }

    /** Returns the current token; empty at the end of the file. */
    String peek() {
        return token;
    }

    boolean isAt(String expected) {
        return token.equals(expected);
    }

    boolean isAtEnd() {
        return token.isEmpty();
    }

    boolean startsLine() {
        return startsLine;
    }

    int getPosition() {
        return start;
    }

    /** Consumes and returns the current token. */
    String next() {
        String consumed = token;
        int from = end;
        while (matcher.usePattern(WHITESPACE_OR_COMMENT)
                .region(end, text.length())
                .lookingAt()) {
            end = matcher.end();
        }
        startsLine = from == 0 || text.substring(from, end).chars().anyMatch(c -> c == '\n' || c == '\r');
        start = end;
        token = matcher.usePattern(TOKEN).region(end, text.length()).lookingAt() ? matcher.group() : "";
        end += token.length();
        countSteps(1);
        return consumed;
    }

    /** Adds {@code stepCount} to the steps used, and throws if they exceed {@link #MAX_STEPS}. */
    void countSteps(long stepCount) {
        if (stepCount > MAX_STEPS - steps) {
            throw BadInputException.broken(file, "it describes more than the limit of " + MAX_STEPS + " values");
        }
        steps += (int) stepCount;
    }

    /** Consumes the current token if it equals {@code expected}, and returns whether it did. */
    boolean consumeIf(String expected) {
        boolean found = token.equals(expected);
        if (found) {
            next();
        }
        return found;
    }

    void expect(String expected) {
        if (!consumeIf(expected)) {
            throw createError("has " + (token.isEmpty() ? "the file's end" : Text.quote(token)) + " where " + expected
                    + " is expected");
        }
    }

    BadInputException createError(String clause) {
        return new BadInputException(
                file + ", line " + (text.substring(0, start) + " ").lines().count() + " " + clause
                        + ". Such a file is never executed: write its values out.");
    }

    /** Moves to the token at {@code position}, a value from {@link #getPosition()}. */
    void seek(int position) {
        end = position;
        next();
    }

    /** Returns the value of the string {@code literal}. */
    static String unquoteLiteral(String literal) {
        char first = literal.charAt(0);
        String inner = literal.substring(Character.isLetter(first) ? 2 : 1, literal.length() - 1);
        return first == 'r' || first == 'R' ? inner : ESCAPE.matcher(inner).replaceAll(PythonLexer::decodeEscape);
    }

    private static String decodeEscape(MatchResult escape) {
        return Matcher.quoteReplacement(
                escape.group(1) != null
                        ? escape.group(1)
                        : Character.toString(Integer.parseInt(escape.group().substring(2), 16)));
    }
}

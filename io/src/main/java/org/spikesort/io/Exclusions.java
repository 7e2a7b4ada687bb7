package org.spikesort.io;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.spikesort.io.files.Limits;
import org.spikesort.io.source.RecordingConcatenator;
import org.spikesort.io.source.StoredRecording;
import org.spikesort.io.text.Table;
import org.spikesort.io.text.Text;

/** Computes the excluded spans from {@code --start}, {@code --end}, {@code --exclude} and discontinuities. */
final class Exclusions {
    private static final String[] START_COLUMN_NAMES = {
        "start", "start_s", "start_time", "start_time_s", "from", "begin", "onset"
    };
    private static final String[] END_COLUMN_NAMES = {
        "end", "end_s", "end_time", "end_time_s", "stop", "stop_s", "stop_time", "to", "offset"
    };
    private static final Pattern TIME_PATTERN =
            Pattern.compile("(?i)((?:\\d{1,9}:){0,2})(\\d{1,12}(?:\\.\\d*)?|\\.\\d+) ?(ms|s|min|h|)");

    private final StoredRecording recording;
    private final Timeline timeline;
    private final List<Span> spans = new ArrayList<>();

    private Exclusions(StoredRecording recording) {
        this.recording = recording;
        timeline = new Timeline(recording);
    }

    static StoredRecording apply(StoredRecording recording, ReadOptions options) {
        Exclusions exclusions = new Exclusions(recording);
        if (options.start != null) {
            exclusions.addSpan("--start", 0, parseSeconds("--start", options.start));
        }
        if (options.end != null) {
            exclusions.spans.add(
                    new Span(exclusions.timeline.sample(parseSeconds("--end", options.end)), recording.samples()));
        }
        StoredRecording result = recording;
        for (String item : options.exclude) {
            if (Files.isRegularFile(Path.of(item))) {
                exclusions.addSpanTable(Path.of(item));
                result = result.withHeader(Path.of(item), null);
            } else {
                exclusions.addSpanList(item);
            }
        }
        if (!exclusions.spans.isEmpty()
                && Spans.complement(exclusions.spans, recording.samples()).isEmpty()) {
            throw new BadInputException("--start, --end and --exclude leave nothing of this recording, which lasts "
                    + exclusions.formatDuration()
                    + ". They count seconds from its start, and --start must come before --end.");
        }
        List<Span> discontinuities = RecordingConcatenator.findDiscontinuities(recording);
        exclusions.spans.addAll(discontinuities);
        String note = "The recording is discontinuous "
                + (discontinuities.size() == 1 ? "once" : discontinuities.size() + " times")
                + ", at a gap or between files. 2 ms on each side of a discontinuity are left out.";
        return result.withExcluded(Spans.union(exclusions.spans, recording.samples()))
                .withNotes(discontinuities.isEmpty() ? List.of() : List.of(note));
    }

    private String formatDuration() {
        return Text.formatNumber(timeline.seconds(recording.samples())) + " s";
    }

    private void addSpan(String sourceName, double start, double end) {
        if (start > end || start < 0 || timeline.sample(start) >= Math.max(1, recording.samples())) {
            throw new BadInputException(
                    sourceName + " gives the span from " + Text.formatNumber(start) + " to " + Text.formatNumber(end)
                            + " s, but the recording lasts " + formatDuration()
                            + ". Give seconds from its start, the earlier time first.");
        } else if (spans.size() >= Limits.MAX_SEGMENTS) {
            throw new BadInputException(
                    sourceName + " gives more than the limit of " + Limits.MAX_SEGMENTS + " spans. Merge some.");
        }
        spans.add(new Span(timeline.sample(start), timeline.sample(end)));
    }

    private void addSpanList(String list) {
        for (String span :
                list.strip().replaceAll("\\s*(?:[-\u2013]|\\.\\.)\\s*", "-").split("\\s*[,;]\\s*|\\s+(?=\\d)", 0)) {
            String[] bounds = span.split("-", -1);
            if (bounds.length != 2 || !TIME_PATTERN.matcher(bounds[0]).matches()) {
                throw new BadInputException(
                        "--exclude cannot be " + Text.quote(list) + ": that is neither a file nor a list of"
                                + " spans. Write seconds with a decimal point, as in 10-12,80-81.5.");
            }
            addSpan("--exclude", parseSeconds("--exclude", bounds[0]), parseSeconds("--exclude", bounds[1]));
        }
    }

    private void addSpanTable(Path file) {
        Table table = Table.open(file, List.of(START_COLUMN_NAMES, END_COLUMN_NAMES));
        if (!table.hasHeader() && table.getColumnCount() != 2 && table.getColumnCount() != 0) {
            throw new BadInputException(file + " has " + table.getColumnCount()
                    + " columns and no header. Name two of them start and end.");
        }
        int start = table.hasHeader() ? table.requireColumn(START_COLUMN_NAMES) : 0;
        int end = table.hasHeader() ? table.requireColumn(END_COLUMN_NAMES) : 1;
        table.forEach(row -> addSpan(file.toString(), parseSeconds(file, row, start), parseSeconds(file, row, end)));
    }

    private static double parseSeconds(Path file, Table.Row row, int column) {
        return row.getText(column).contains(":")
                ? parseSeconds("A time in " + file, row.getText(column))
                : row.getNumber(column);
    }

    private static double parseSeconds(String sourceName, String text) {
        Matcher time = TIME_PATTERN.matcher(text.strip());
        if (!time.matches() || (!time.group(1).isEmpty() && !time.group(3).isEmpty())) {
            throw new BadInputException(
                    sourceName + " cannot be " + Text.quote(text) + ". Give a time such as 90.5, 1:30.5 or 2min.");
        }
        double minutes = 0;
        for (String part : time.group(1).split(":", 0)) {
            minutes = 60 * minutes + (part.isEmpty() ? 0 : Integer.parseInt(part));
        }
        double secondsPerUnit = Map.of("ms", 1e-3, "min", 60.0, "h", 3600.0)
                .getOrDefault(time.group(3).toLowerCase(Locale.ROOT), 1.0);
        return 60 * minutes + secondsPerUnit * Double.parseDouble(time.group(2));
    }
}

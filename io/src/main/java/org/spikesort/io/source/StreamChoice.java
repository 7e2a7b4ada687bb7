package org.spikesort.io.source;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.BadInputException;
import org.spikesort.io.text.Text;

/**
 * One of the streams in a file or directory.
 *
 * @param wideBand whether it has neural channels at a sampling rate that can hold spikes
 */
public record StreamChoice(String name, boolean wideBand, Supplier<StoredRecording> opener) {
    /** Opens the stream that {@code selector} names or, if that is null, the only stream or the only wide-band one. */
    public static StoredRecording open(Path path, List<StreamChoice> streams, @Nullable String selector) {
        List<StreamChoice> matching = selector == null
                ? streams.stream().filter(StreamChoice::wideBand).toList()
                : findMatchingStreams(streams, selector);
        if (selector == null && streams.size() == 1) {
            return streams.get(0).opener().get();
        } else if (matching.size() == 1) {
            StreamChoice selected = matching.get(0);
            String note = "Of " + streams.size() + " streams, only " + selected.name()
                    + " can hold spikes, so it was read. --stream picks another.";
            return selected.opener().get().withNotes(selector == null ? List.of(note) : List.of());
        }
        StringBuilder message = new StringBuilder(path.toString());
        if (selector == null) {
            message.append(" holds ").append(streams.size()).append(" streams.");
        } else {
            message.append(matching.isEmpty() ? " has no stream named " : " has several streams named ")
                    .append(Text.quote(selector))
                    .append('.');
        }
        message.append(" Pick one with --stream, by its number or a part of its name:");
        for (int i = 0; i < streams.size(); i++) {
            message.append("\n  ").append(i).append("  ").append(streams.get(i).name());
        }
        throw new BadInputException(message.toString());
    }

    private static List<StreamChoice> findMatchingStreams(List<StreamChoice> streams, String selector) {
        if (selector.matches("\\d{1,3}") && Integer.parseInt(selector) < streams.size()) {
            return List.of(streams.get(Integer.parseInt(selector)));
        }
        String substring = selector.toLowerCase(Locale.ROOT);
        List<StreamChoice> substringMatches = streams.stream()
                .filter(s -> s.name().toLowerCase(Locale.ROOT).contains(substring))
                .toList();
        List<StreamChoice> suffixMatches = substringMatches.stream()
                .filter(s -> s.name().toLowerCase(Locale.ROOT).endsWith(substring))
                .toList();
        return suffixMatches.size() == 1
                        && substringMatches.stream()
                                .allMatch(s ->
                                        s.name().startsWith(suffixMatches.get(0).name()))
                ? suffixMatches
                : substringMatches;
    }
}

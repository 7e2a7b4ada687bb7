package org.spikesort.io.nwb;

import java.io.Serializable;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.temporal.TemporalAccessor;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.spikesort.io.BadInputException;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.text.Json;
import org.spikesort.io.text.Text;
import org.spikesort.io.text.Yaml;

/** User-supplied subject and experiment metadata for an NWB file. The section and field names are NeuroConv's. */
public final class Metadata implements Serializable {
    private static final long serialVersionUID = 1L;

    /** Empty metadata. */
    public static final Metadata NONE = new Metadata();

    /** The string fields, and below the string list fields, that are copied to NWB's {@code general} group. */
    static final List<String> GENERAL_TEXTS = List.of(
            "session_id",
            "experiment_description",
            "institution",
            "lab",
            "notes",
            "protocol",
            "data_collection",
            "surgery",
            "virus",
            "pharmacology");

    static final List<String> GENERAL_LISTS = List.of("experimenter", "keywords", "related_publications");
    static final List<String> SUBJECT_TEXTS =
            List.of("subject_id", "species", "sex", "age", "description", "genotype", "strain", "weight");

    private static final String DURATION =
            "(P(?=.)(NY)?(NM)?(NW)?(ND)?(T(?=.)(NH)?(NM)?(NS)?)?)".replace("N", "\\d+(\\.\\d+)?");

    /** For each key whose format DANDI prescribes, a regular expression and its description for error messages. */
    private static final Map<String, List<String>> FORMATS = Map.of(
            "nwbfile.session_id", List.of("[^/]+", "a name with no slash"),
            "subject.subject_id", List.of("[^/]+", "a name with no slash"),
            "subject.species",
                    List.of(
                            "[A-Z][a-z]* [a-z]+|http://purl.obolibrary.org/obo/NCBITaxon_\\d+",
                            "a Latin name, such as Mus musculus"),
            "subject.sex", List.of("[MFUO]|X[XO]", "M, F, U for unknown or O for other"),
            "subject.age",
                    List.of(
                            DURATION + "|" + DURATION + "/" + DURATION + "?|/" + DURATION,
                            "an ISO 8601 duration, such as P90D for 90 days, or a range such as P8W/P12W"),
            "subject.weight", List.of("\\d+(\\.\\d+)? (k|m|u|n|p|)g", "a number and a unit, such as 25.5 g"));

    /** The values by lower-case key, {@code section.name}. */
    private final Map<String, List<String>> values = new TreeMap<>();

    private Metadata() {}

    /**
     * Reads the YAML or JSON {@code file}, and rejects unsupported field names and values that NWB or DANDI would not
     * accept.
     */
    public static Metadata read(Path file) {
        Json root = FileNames.getExtension(file).equals("json") ? Json.read(file) : Yaml.read(file);
        Metadata metadata = new Metadata();
        root.asMap().forEach((section, content) -> {
            List<String> names = getFieldNames(file, section);
            content.asMap().forEach((name, value) -> {
                if (!names.contains(name.toLowerCase(Locale.ROOT))) {
                    throw new BadInputException(file + " has " + Text.quote(name) + " under " + section
                            + ", which is not written to NWB. Remove it, or use one of " + String.join(", ", names)
                            + ".");
                }
                metadata.putField(file, (section + "." + name).toLowerCase(Locale.ROOT), content.get(name));
            });
        });
        return metadata;
    }

    private static List<String> getFieldNames(Path file, String section) {
        List<String> names = new ArrayList<>();
        switch (section.toLowerCase(Locale.ROOT)) {
            case "nwbfile" -> {
                names.addAll(List.of("session_description", "identifier", "session_start_time"));
                names.addAll(GENERAL_TEXTS);
                names.addAll(GENERAL_LISTS);
            }
            case "subject" -> {
                names.addAll(SUBJECT_TEXTS);
                names.add("date_of_birth");
            }
            case "electrodes" -> names.addAll(List.of("device", "location"));
            default ->
                throw new BadInputException(file + " has the section " + Text.quote(section)
                        + ". Put each field under NWBFile, Subject or Electrodes.");
        }
        return names;
    }

    private void putField(Path file, String key, Json value) {
        String name = key.substring(key.indexOf('.') + 1);
        boolean isList = value.isList() && (GENERAL_LISTS.contains(name) || name.equals("location"));
        List<String> texts = (isList ? value.asList() : List.of(value))
                .stream()
                        .map(item -> item.asText("").strip())
                        .filter(text -> !text.matches("|~|null"))
                        .toList();
        if (texts.isEmpty()) {
            return;
        }
        List<String> format = FORMATS.get(key);
        String expectedFormat = format != null && !texts.get(0).matches(format.get(0)) ? format.get(1) : null;
        if (name.equals("session_start_time") || name.equals("date_of_birth")) {
            expectedFormat = parseTime(texts.get(0))
                            .filter(time -> time.isBefore(OffsetDateTime.now(ZoneId.systemDefault())))
                            .isPresent()
                    ? null
                    : "a past time, such as 2024-05-31T14:30:00+02:00";
        }
        if (expectedFormat != null) {
            throw new BadInputException(
                    file + " gives " + Text.quote(texts.get(0)) + " as " + name + ". Give " + expectedFormat + ".");
        }
        values.put(key, texts);
    }

    /**
     * Parses a date, or a date and time. Without an offset it is in the system's time zone, like the times in recording
     * headers.
     */
    private static Optional<OffsetDateTime> parseTime(String text) {
        try {
            TemporalAccessor time = text.length() <= 10
                    ? LocalDate.parse(text).atStartOfDay()
                    : DateTimeFormatter.ISO_DATE_TIME.parseBest(
                            text.replaceFirst(" ", "T").replaceFirst(" ?([-+]\\d\\d):?(\\d\\d)$", "$1:$2"),
                            OffsetDateTime::from,
                            LocalDateTime::from);
            return Optional.of(
                    time instanceof LocalDateTime local
                            ? local.atZone(ZoneId.systemDefault()).toOffsetDateTime()
                            : OffsetDateTime.from(time));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    /** Returns the names of the subject fields that DANDI requires and that are absent. */
    public List<String> missing() {
        List<String> missing = new ArrayList<>(List.of("subject_id", "species", "sex", "age"));
        missing.removeIf(name -> values.containsKey("subject." + name)
                || (name.equals("age") && values.containsKey("subject.date_of_birth")));
        return missing;
    }

    /** Rejects a list of several electrode locations whose length differs from {@code groupCount}. */
    public void check(int groupCount) {
        int locations = getList("electrodes.location").size();
        if (locations > 1 && locations != groupCount) {
            throw new BadInputException("--metadata lists " + locations + " locations, but the recording has "
                    + groupCount + " groups of channels. Give one for all, or one for each.");
        }
    }

    /** Returns the brain area of the channel group at {@code groupIndex} among all groups, or "unknown". */
    String getLocation(int groupIndex) {
        List<String> locations = getList("electrodes.location");
        return locations.size() == 1
                ? locations.get(0)
                : groupIndex >= 0 && groupIndex < locations.size() ? locations.get(groupIndex) : "unknown";
    }

    List<String> getList(String key) {
        return values.getOrDefault(key, List.of());
    }

    Optional<String> getText(String key) {
        return getList(key).stream().findFirst();
    }

    Optional<OffsetDateTime> getTime(String key) {
        return getText(key).flatMap(Metadata::parseTime);
    }
}

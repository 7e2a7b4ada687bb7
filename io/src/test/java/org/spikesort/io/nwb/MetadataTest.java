package org.spikesort.io.nwb;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.spikesort.io.Fixtures.assertRejected;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.spikesort.io.Fixtures;

class MetadataTest {
    @TempDir
    Path directory;

    private Metadata readMetadata(String name, String text) throws IOException {
        return Metadata.read(Files.writeString(directory.resolve(name), text));
    }

    @Test
    void readsYamlAndJsonInAnyEncoding() throws IOException {
        String yaml = "# Rat 7\nsubject:\n  Subject_ID: 007\n  sex: M\n  strain:\nNWBFile:\n  keywords: [a, b]\n";
        String json =
                "{\n\t\"Subject\": {\"subject_id\": \"007\", \"sex\": \"M\"},\n\"NWBFile\": {\"keywords\": [\"a\", \"b\"]}}\n";
        for (String name : List.of("m.yml", "m.json")) {
            for (byte[] saved : Fixtures.encodeTextVariants(name.endsWith("yml") ? yaml : json)) {
                Metadata metadata = Metadata.read(Files.write(directory.resolve(name), saved));
                assertEquals(List.of("007"), metadata.getList("subject.subject_id"));
                assertEquals(List.of("a", "b"), metadata.getList("nwbfile.keywords"));
                assertEquals(List.of(), metadata.getList("subject.strain"));
                assertEquals(List.of("species", "age"), metadata.missing());
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '@', textBlock = """
            Subject: {age: 90 days}@P90D
            Subject: {sex: female}@U for unknown
            Subject: {species: rat}@Latin
            Subject: {weight: 310}@25.5 g
            Subject: {subject_id: [a, b]}@single value
            Subject: {date_of_birth: 01/02/2024}@2024-05-31
            Subject: {colour: brown}@genotype
            Subject: {sex: M, sex: F}@duplicate
            NWBFile: {session_start_time: 2999-01-01T00:00:00Z}@past time
            species: Mus musculus@under NWBFile, Subject
            Subject: {age: [@not valid YAML
            just a title@named values
            """)
    void rejectsValuesInvalidForNwbOrDandi(String text, String expectedMessage) {
        assertRejected(expectedMessage, () -> readMetadata("m.yaml", text));
    }

    @ParameterizedTest
    @ValueSource(strings = {"2024-05-31T12:30:00Z", "2024-05-31 14:30+02:00", "2024-05-31 14:30:00 +0200"})
    void parsesSeveralTimeFormats(String time) throws IOException {
        Metadata metadata = readMetadata("m.yaml", "NWBFile:\n  session_start_time: " + time);
        assertEquals(
                Instant.parse("2024-05-31T12:30:00Z"),
                metadata.getTime("nwbfile.session_start_time").orElseThrow().toInstant());
    }

    @Test
    void rejectsLocationCountMismatchAndDeepNesting() throws IOException {
        Metadata metadata = readMetadata("m.yaml", "Electrodes: {location: [CA1, CA3]}");
        assertEquals("CA3", metadata.getLocation(1));
        assertRejected("3 groups", () -> metadata.check(3));
        assertRejected("too deeply", () -> readMetadata("m.yaml", "[".repeat(100_000)));
    }
}

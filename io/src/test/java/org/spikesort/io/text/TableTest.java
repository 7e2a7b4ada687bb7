package org.spikesort.io.text;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.spikesort.io.Fixtures.assertRejected;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.spikesort.io.Fixtures;

class TableTest {
    private static final String PLAIN_CSV = "unit,time_s\n1,0.5\n2,1234.25\n";

    @TempDir
    Path directory;

    private List<Double> readValues(byte[] content) throws IOException {
        Table table = Table.open(Files.write(directory.resolve("t.csv"), content), "unit", "time_s");
        int unit = table.hasHeader() ? table.requireColumn("unit") : 0;
        int time = table.hasHeader() ? table.requireColumn("time_s") : 1;
        List<Double> values = new ArrayList<>();
        table.forEach(row -> values.addAll(List.of((double) row.getLong(unit), row.getNumber(time))));
        return values;
    }

    private List<Double> readValues(String text) throws IOException {
        return readValues(text.getBytes(StandardCharsets.UTF_8));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                PLAIN_CSV,
                "UNIT\tTime (s)\n1\t0.5\n2\t1234.25\n",
                "unit;time_s\n1;0,5\n2;1.234,25\n",
                "unit | time_s\n1 | .5\n2 | 1,234.25\n",
                "  unit   time_s\n  1.0  5e-1\n  2.0  +1234.25\n",
                "Rat 7, day 2\n,\n# exported\n\"time_s\",\"unit\",note\n\"0.5\",\"1\",\"a, b\"\n,,\n1234.25,2,\n",
                "sep=;\nunit;time_s;;\n1;0.5;;\n2;1234.25;;\n",
                "# unit,time_s\n1,0.5\n2,1234.25\n",
                "Spikes of rat 7\n1,0.5\n2,1234.25\n",
                "1;0,5\n2;1234,25\n",
                "1 0.5\n2 1234.25\n",
                "1 \t0.5\n2\t1234.25\n",
                "unit note time_s\n1 \"\" 0.5\n2 \"a b\" 1234.25\n",
                "unit,note,time_s\n1,\"one cell,\ntwo lines\",0.5\n2,,1234.25\n",
                "\"Rat 7\" on day 2, \"again\nunit, time_s\n1, \"0.5\"\n# a pause, \"brief\n2, 1234.25\n",
                "1, 0.5\n2, 1234.25\n"
            })
    void readsSameValuesFromEveryDialect(String text) throws IOException {
        for (byte[] variant : Fixtures.encodeTextVariants(text)) {
            assertEquals(List.of(1.0, 0.5, 2.0, 1234.25), readValues(variant));
        }
    }

    @Test
    void reportsAmbiguousOrMalformedCells() {
        assertRejected("line 2: \"1,234\" in column 2 is ambiguous", () -> readValues("unit;time_s\n1;1,234\n"));
        assertRejected("line 3: it has 3 cells", () -> readValues("unit,time_s\n1,2\n1,2,5\n"));
        assertRejected("line 1: \"NaN\"", () -> readValues("1,NaN\n1,2\n"));
        assertRejected("line 2: \"#REF!\"", () -> readValues("unit,time_s\n#REF!,2\n1,2\n"));
        assertRejected(
                "after line 2 has a stray or unclosed quote",
                () -> readValues("unit,time_s,note\n1,2\n1,3,\"a\n1,4\n"));
        assertRejected("unclosed quote", () -> readValues("1,\"2\n1,3\n"));
        assertRejected("limit of", () -> readValues(PLAIN_CSV + "1,2\n".repeat(20_000) + "1".repeat(600_000)));
        assertRejected("whole number", () -> readValues("unit,time_s\n1.5,2\n"));
        assertRejected("no column named time_s", () -> readValues("unit,when\n1,2\n"));
        assertRejected("two columns named unit", () -> readValues("unit,Unit,time_s\n1,2,3\n"));
        assertRejected("not a text table", () -> readValues(new byte[100]));
    }

    @Test
    void roundTripsNumbersAndText() throws IOException {
        double[] values = new Random(5)
                .doubles(20_000, -12, 12)
                .map(x -> Math.signum(x) * Math.pow(10, Math.abs(x) - 4))
                .toArray();
        Path file = directory.resolve("w.csv");
        try (CsvWriter csv = new CsvWriter(file, "value", "text")) {
            for (double value : values) {
                csv.writeDecimal(value, 6).writeText("=a,\"b\"").endRow();
            }
        }
        java.util.PrimitiveIterator.OfDouble expected = Arrays.stream(values).iterator();
        Table.open(file, "value").forEach(row -> {
            assertEquals(expected.nextDouble(), row.getNumber(0), 0.6e-6);
            assertEquals("'=a,\"b\"", row.getText(1));
        });
        assertFalse(expected.hasNext());
    }
}

package org.spikesort.report;

import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.Sorting;
import org.spikesort.io.files.AtomicOutput;
import org.spikesort.validation.scoring.Score;
import tools.jackson.jr.ob.JSON;

/**
 * Writes a sorting as one self-contained HTML page, which holds JSON data and the scripts that plot it. Neither the
 * page's size nor the number of samples read grows with the recording's duration.
 */
public final class Report {
    /** The page's file name in a result directory. */
    public static final String FILE = "report.html";

    private static final List<String> SCRIPTS =
            List.of("data.js", "chart.js", "table.js", "unit.js", "trace.js", "overview.js", "page.js");

    private Report() {}

    /**
     * Writes the page, replacing {@code file} if it exists. The recording of {@code sorting} must still be readable.
     */
    public static void write(Sorting sorting, Path file) {
        write(sorting, null, file);
    }

    /** Writes the page, with a validation section unless {@code score} is null. */
    public static void write(Sorting sorting, @Nullable Score score, Path file) {
        AtomicOutput.write(file, path -> writePage(ReportData.build(sorting, score), path));
    }

    private static void writePage(Map<String, @Nullable Object> data, Path file) throws IOException {
        String libraryDirectory = findLibraryDirectory();
        try (Writer out = Files.newBufferedWriter(file)) {
            out.write(readResource("page.html"));
            out.write("<style>\n" + readResource(libraryDirectory + "dist/uPlot.min.css") + readResource("page.css")
                    + "</style>\n");
            out.write("<script type=\"application/json\" id=\"data\">");
            // Escaping "<" prevents user-supplied names from closing the script element or opening an HTML comment.
            out.write(JSON.std.asString(data).replace("<", "\\u003c"));
            out.write("</script>\n<script>\n/* uPlot\n" + readResource(libraryDirectory + "LICENSE") + "*/\n");
            out.write(readResource(libraryDirectory + "dist/uPlot.iife.min.js"));
            out.write("</script>\n<script type=\"module\">\n");
            for (String script : SCRIPTS) {
                out.write(readResource(script));
            }
            out.write("</script>\n");
        }
    }

    /** Returns the resource directory of uPlot's files in its WebJar. */
    private static String findLibraryDirectory() throws IOException {
        Properties artifact = new Properties();
        try (InputStream in = openResource("/META-INF/maven/org.webjars.npm/uplot/pom.properties")) {
            artifact.load(in);
        }
        return "/META-INF/resources/webjars/uplot/" + artifact.getProperty("version") + "/";
    }

    private static String readResource(String name) throws IOException {
        try (InputStream in = openResource(name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }

    private static InputStream openResource(String name) {
        return Objects.requireNonNull(Report.class.getResourceAsStream(name), name);
    }
}

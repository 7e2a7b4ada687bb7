package org.spikesort.io.text;

import java.nio.file.Path;
import java.util.Map;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.Tag;
import org.snakeyaml.engine.v2.schema.FailsafeSchema;
import org.spikesort.io.BadInputException;

/** Reads YAML files. All scalars stay strings, so that a name such as 007 keeps its leading zeros. */
public final class Yaml {
    private Yaml() {}

    /** Reads and parses {@code file}. */
    public static Json read(Path file) {
        LoadSettings settings = LoadSettings.builder()
                .setSchema(new FailsafeSchema())
                .setTagConstructors(Map.of(Tag.NULL, node -> ""))
                .setLabel("the file")
                .build();
        try {
            return Json.of(file, new Load(settings).loadFromString(Text.read(file)));
        } catch (YamlEngineException e) {
            throw BadInputException.broken(
                    file,
                    "it is not valid YAML ("
                            + String.valueOf(e.getMessage()).strip().replaceAll("[\\s^]+", " ") + ")");
        } catch (StackOverflowError e) {
            throw BadInputException.broken(file, "it nests too deeply");
        }
    }
}

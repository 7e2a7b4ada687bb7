package org.spikesort.sorter;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.spikesort.compute.Runner;
import org.spikesort.io.text.Json;
import org.spikesort.sorter.preprocessing.BandParameters;
import org.spikesort.sorter.preprocessing.PassBand;

class SorterParametersTest {
    @Test
    void runSettingsListParametersByRecordAndName() {
        Pipeline pipeline = new Pipeline(Settings.DEFAULT, SorterParameters.DEFAULT);
        String text = Json.write(pipeline.describeRun(new PassBand(250, 6000), Runner.threads(1)));
        Json parameters = Json.parse(Path.of("run.json"), text).get("parameters");
        assertEquals(
                SorterParameters.class.getRecordComponents().length,
                parameters.asMap().size());
        assertEquals(4.7, parameters.get("unit_filter").get("min_norm_sd").asNumber());
        assertEquals(
                0.4,
                parameters.get("idsc").get("refractory").get("dead_time_ms").asNumber());
        assertEquals(
                3,
                parameters
                        .get("learning_sample")
                        .get("iteration_seconds")
                        .asList()
                        .size());
    }

    @Test
    void rejectsInvalidValueWithItsName() {
        String message = String.valueOf(
                assertThrows(IllegalArgumentException.class, () -> new BandParameters(-1, 7000, 0.8, 12000))
                        .getMessage());
        assertTrue(message.contains("lowHz") && message.contains("-1"), message);
    }
}

package org.spikesort.experiments.bds;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.experiments.Experiment;
import org.spikesort.io.text.Json;
import org.spikesort.models.bds.Bds;
import org.spikesort.models.bds.BdsFitter;

class BdsExperimentsTest {
    private static final Runner RUNNER = Runner.threads(2);

    @Test
    void bothSearchesExceedThesisAccuracyAndMatch512Histories() {
        Json metrics = Json.of(
                Path.of("facts"),
                new BdsSwitches().run(Experiment.Request.of(RUNNER)).facts());
        for (String search : List.of("merged", "truncated")) {
            for (String pass : List.of("filtering_percent", "smoothing_percent")) {
                double percent = metrics.get(search).get(pass).asNumber();
                assertTrue(percent > (pass.startsWith("filtering") ? 79.6 : 80.4));
                assertTrue(percent > metrics.get("likeliest_512").get(pass).asNumber() - 0.5);
            }
        }
    }

    @Test
    void recoversTransitionsOfThesisAndRandomSystems() {
        Random random = new Random(2);
        for (Bds truth : List.of(SyntheticSystems.THESIS, SyntheticSystems.createRandom(2, 3, 4, random))) {
            List<double[][]> sequences = SyntheticSystems.getObservations(
                            SyntheticSystems.sampleSequences(truth, random))
                    .subList(0, 60);
            Bds learned = BdsFitter.of(truth.getStateDimension(), truth.switches(), 0)
                    .fit(sequences, RUNNER, Progress.NONE)
                    .system();
            assertEquals(0, SyntheticSystems.computeRecovery(truth, learned).error(), 0.1);
        }
    }
}

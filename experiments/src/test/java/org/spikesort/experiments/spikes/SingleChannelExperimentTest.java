package org.spikesort.experiments.spikes;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.spikesort.compute.Runner;
import org.spikesort.experiments.Experiment;
import org.spikesort.experiments.Outcome;
import org.spikesort.sorter.Settings;
import org.spikesort.validation.simulation.Scenario;
import org.spikesort.validation.simulation.Simulation;

class SingleChannelExperimentTest {
    @ParameterizedTest
    @EnumSource(Settings.Model.class)
    void reconstructsSpikesOfSingleNeuron(Settings.Model model, @TempDir Path directory) throws IOException {
        Simulation simulation =
                new Simulation(Scenario.of(1).withRate(10_000).withCells(1).lasting(4));
        Outcome outcome = new SingleChannelExperiment(model).run(simulation, Experiment.Request.of(Runner.threads(2)));
        assertEquals(true, outcome.facts().get("simulated"));
        assertTrue((double) outcome.facts().get("sigma_over_signal") < 0.8);
        assertTrue((double) outcome.facts().get("residual_peak") < 5);
        assertTrue((double) outcome.facts().get("excerpt_peak") > 5);
        outcome.write(directory, false);
        for (String figure : List.of("dictionary.png", "reconstruction.png")) {
            assertTrue(ImageIO.read(directory.resolve(figure).toFile()).getHeight() > 500);
        }
    }
}

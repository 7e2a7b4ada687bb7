package org.spikesort.experiments.sparse;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Random;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.spikesort.compute.Runner;
import org.spikesort.experiments.Experiment;
import org.spikesort.experiments.Outcome;
import org.spikesort.experiments.registry.ExperimentRegistry;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.sparse.SparseEncoder;

class SparseExperimentsTest {
    private static final Experiment.Request REQUEST = Experiment.Request.of(Runner.threads(2));

    @ParameterizedTest
    @CsvSource({"DSC,BARS", "IDSC,RANDOM", "NMF,BARS", "MCA,RANDOM", "GSC,BARS", "GSC_MAX,RANDOM", "NOISY_OR,BARS"})
    void eachModelRecoversCausesWithMissingValues(ModelType type, RecoveryExperiment.Kind kind) {
        assertTrue(RecoveryExperiment.recoversModel(type, kind, 1, 0.1));
    }

    /** With this seed, M-steps with a fixed argmax oscillate between two values that are nearly equal and opposite. */
    @Test
    void mcaRecoversSignedCauses() {
        assertTrue(RecoveryExperiment.recoversModel(ModelType.MCA, RecoveryExperiment.Kind.SIGNED, 0, 0));
    }

    /**
     * If the argmax ignored the data, further causes would compensate for wrong choices, and the mean count would be
     * 2.4.
     */
    @Test
    void spikeAndSlabMcaMatchesPriorActiveCountOnSignedCauses() {
        Random random = new Random(1);
        GroundTruthModel groundTruth = GroundTruthModel.createSigned(ModelType.GSC_MAX, random);
        SparseEncoder encoder = groundTruth.truth().coder(new Truncation(10, 10, 1).withMargin(5));
        float[][] points = groundTruth.samplePoints(3000, random);
        double active = 0;
        for (float[] point : points) {
            for (float probability : encoder.encode(point).probabilities()) {
                active += probability;
            }
        }
        assertEquals(groundTruth.truth().crowdedness(), active / points.length, 0.1);
    }

    @ParameterizedTest
    @EnumSource(ModelType.class)
    void otherCausesDoNotCountAsRecovered(ModelType type) {
        GroundTruthModel groundTruth = GroundTruthModel.createRandom(type, new Random(1));
        assertTrue(groundTruth.isRecoveredBy(groundTruth.truth()));
        assertFalse(groundTruth.isRecoveredBy(
                GroundTruthModel.createRandom(type, new Random(2)).truth()));
    }

    @Test
    void mcaExplainsOccludingBarsBetterThanLinearModels() {
        Map<String, Object> metrics =
                ExperimentRegistry.getByName("MCA_bars").run(REQUEST).facts();
        Map<?, ?> mca = (Map<?, ?>) metrics.get("mca");
        assertEquals(10, mca.get("bars"));
        assertTrue((double) mca.get("free_energy") > 1 + (double) ((Map<?, ?>) metrics.get("dsc")).get("free_energy"));
    }

    @Test
    void noisyOrLearnsPartsOfSyntheticDigits(@TempDir Path directory) throws IOException {
        Outcome outcome = ExperimentRegistry.getByName("noisy-or-digits").run(REQUEST);
        assertTrue((double) outcome.facts().get("test_variance_explained") > 0.9);
        outcome.write(directory, false);
        assertTrue(ImageIO.read(directory.resolve("digits.png").toFile()).getHeight() > 500);
    }
}

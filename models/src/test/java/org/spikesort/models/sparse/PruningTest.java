package org.spikesort.models.sparse;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.spikesort.models.causes.Cause;
import org.spikesort.models.causes.CausesModel;
import org.spikesort.models.dsc.DscParameters;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.linear.DictionaryShape;
import org.spikesort.models.mca.Mca;

class PruningTest {
    private static final Truncation STATES = new Truncation(4, 4, 1);

    @Test
    void prunesFrequentSumOfElementsBeforeRareCause() {
        Cause[] causes = {
            Cause.createBinary(new float[] {9, 9, 0, 0, 0}, 0.4),
            Cause.createBinary(new float[] {0, 0, 9, 9, 0}, 0.4),
            Cause.createBinary(new float[] {0, 0, 0, 0, 9}, 0.02)
        };
        CausesModel truth = new CausesModel(new Mca(false), causes, 1, new float[0]);
        Family<CausesModel> family = Mca.of(3);
        CausesModel overcomplete = family.with(truth, new float[] {9, 9, 9, 9, 0});
        Pruning<CausesModel> pruning = new Pruning<>(family, overcomplete, STATES, truth.sample(1000, new Random(1)));
        assertArrayEquals(truth.elements(), pruning.prune().elements());
        assertFalse(pruning.hasKeptSurplus());
    }

    @Test
    void recoversCauseFromCancellingPair() {
        PosteriorSummary[] summaries = Arrays.stream(
                        createTernaryModel(9, 0, 0, 9).sample(1000, new Random(2)))
                .map(createTernaryModel(9, -9, 0, 9).coder(STATES)::encode)
                .toArray(PosteriorSummary[]::new);
        List<float[]> patterns = CoactivationAnalysis.findPatterns(createTernaryModel(9, -9, 0, 9), summaries, 0);
        assertEquals(9, Math.abs(patterns.get(0)[0]), 0.01);
        assertEquals(0, patterns.get(0)[1], 0.01);
    }

    private static DscParameters createTernaryModel(float... weights) {
        return DscParameters.withSharedPrior(
                DictionaryShape.dsc(2, 2), new float[] {-1, 1}, weights, new double[] {0.1, 0.1}, 1);
    }
}

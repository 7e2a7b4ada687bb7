package org.spikesort.models.noisyor;

import java.util.Arrays;
import java.util.Random;
import org.spikesort.models.causes.Cause;
import org.spikesort.models.causes.CauseFamily;
import org.spikesort.models.causes.CausesModel;
import org.spikesort.models.causes.Joint;
import org.spikesort.models.causes.RatioStatistics;
import org.spikesort.models.causes.Rule;
import org.spikesort.models.sparse.Family;

/**
 * Noisy-OR, for binary points: each active cause, and a leak, independently sets each dimension to 1 with the
 * probability that its element has there. The statistics have one row per cause, and a last row for the leak.
 */
public record NoisyOr() implements Rule<RatioStatistics> {
    /** The minimum distance of a probability from 0 and 1, which are fixed points of the M-step. */
    static final float MIN_PROBABILITY = 1e-4f;

    private static final float INITIAL_LEAK = 0.01f;
    private static final float INITIAL_MIN_PROBABILITY = 0.05f;

    /** Returns the model family with {@code elements} (H) causes. */
    public static Family<CausesModel> of(int elements) {
        return new CauseFamily(new NoisyOr(), elements);
    }

    @Override
    public Joint<RatioStatistics> joint(CausesModel model) {
        return new OrJoint(model);
    }

    @Override
    public RatioStatistics merge(RatioStatistics earlier, RatioStatistics later) {
        return earlier.merge(later);
    }

    /** Sets each probability to the expected fraction of a cause's activations in which it set that dimension to 1. */
    @Override
    public CausesModel update(CausesModel old, RatioStatistics sums) {
        float[][] elements = new float[old.size()][];
        Arrays.setAll(elements, h -> clampProbabilities(sums.computeQuotients(h, old.element(h)), MIN_PROBABILITY));
        return old.with(
                elements,
                Double.NaN,
                clampProbabilities(sums.computeQuotients(old.size(), old.leak()), MIN_PROBABILITY));
    }

    @Override
    public float[] draw(CausesModel model, float[] values, Random random) {
        float[] point = new float[model.pointLength()];
        for (int d = 0; d < point.length; d++) {
            double offProbability = 1 - model.leak()[d];
            for (int h = 0; h < values.length; h++) {
                offProbability *= 1 - values[h] * model.element(h)[d];
            }
            point[d] = random.nextDouble() < offProbability ? 0 : 1;
        }
        return point;
    }

    @Override
    public Cause newborn(float[] pattern, double prior) {
        return Cause.createBinary(clampProbabilities(pattern, INITIAL_MIN_PROBABILITY), prior);
    }

    @Override
    public CausesModel start(Cause[] causes, double standardDeviation) {
        float[] leak = new float[causes[0].element().length];
        Arrays.fill(leak, INITIAL_LEAK);
        return new CausesModel(this, causes, Double.NaN, leak);
    }

    private static float[] clampProbabilities(float[] probabilities, float minProbability) {
        for (int d = 0; d < probabilities.length; d++) {
            probabilities[d] = Math.max(minProbability, Math.min(1 - minProbability, probabilities[d]));
        }
        return probabilities;
    }
}

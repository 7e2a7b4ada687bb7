package org.spikesort.models.gsc;

import java.util.Random;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.models.causes.Cause;
import org.spikesort.models.causes.CauseFamily;
import org.spikesort.models.causes.CausesModel;
import org.spikesort.models.causes.Joint;
import org.spikesort.models.causes.Rule;
import org.spikesort.models.linear.DictionaryShape;
import org.spikesort.models.linear.NormalEquations;
import org.spikesort.models.linear.Regression;
import org.spikesort.models.sparse.Family;

/**
 * Spike-and-slab sparse coding (GSC): a point is the sum of a few elements, each scaled by a Gaussian value of its own
 * mean and variance, plus white noise. The values are integrated out exactly.
 */
public record Gsc() implements Rule<Regression> {
    /** Returns the model family with {@code elements} (H) causes. */
    public static Family<CausesModel> of(int elements) {
        return new CauseFamily(new Gsc(), elements);
    }

    @Override
    public Joint<Regression> joint(CausesModel model) {
        return new SlabJoint(model);
    }

    @Override
    public Regression merge(Regression earlier, Regression later) {
        return earlier.merge(later);
    }

    @Override
    public CausesModel update(CausesModel old, Regression sums) {
        DictionaryShape shape = DictionaryShape.dsc(old.size(), old.pointLength());
        NormalEquations equations = new NormalEquations(sums);
        float[] weights = equations.solve(shape.joinElements(old.elements()));
        return old.with(shape.splitElements(weights), equations.sigma(weights, old.sigma()), old.leak());
    }

    @Override
    public float[] draw(CausesModel model, float[] values, Random random) {
        float[] point = new float[model.pointLength()];
        for (int h = 0; h < values.length; h++) {
            Kernels.BEST.addScaled(point, 0, point.length, model.element(h), 0, values[h]);
        }
        return model.addNoise(point, random);
    }

    @Override
    public Cause newborn(float[] pattern, double prior) {
        return new Cause(pattern, prior, 0, 1);
    }
}

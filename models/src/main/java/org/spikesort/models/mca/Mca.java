package org.spikesort.models.mca;

import java.io.Serializable;
import java.util.Optional;
import java.util.Random;
import org.spikesort.compute.mca.MaxAbsTopTwo;
import org.spikesort.models.causes.Cause;
import org.spikesort.models.causes.CauseFamily;
import org.spikesort.models.causes.CausesModel;
import org.spikesort.models.causes.Joint;
import org.spikesort.models.causes.RatioStatistics;
import org.spikesort.models.causes.Rule;
import org.spikesort.models.em.Model;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.sparse.DataMatrices;
import org.spikesort.models.sparse.Family;

/**
 * Maximal causes analysis (MCA): each dimension takes the value of its winner, the active element of largest magnitude
 * there, plus white noise.
 *
 * @param slab whether elements are first scaled by Gaussian values: spike-and-slab sparse coding under the maximum
 */
public record Mca(boolean slab) implements Rule<Mca.Sums> {
    /**
     * The sufficient statistics of the M-step.
     *
     * @param won each element's moments over the dimensions in which it was the winner
     * @param observed the number of observed values
     * @param energy the sum of squares of the observed values
     */
    public record Sums(RatioStatistics won, long observed, double energy) implements Serializable {}

    /** Returns the model family with {@code elements} (H) binary causes. */
    public static Family<CausesModel> of(int elements) {
        return new CauseFamily(new Mca(false), elements);
    }

    /** Returns the model family with {@code elements} (H) causes that have Gaussian values. */
    public static Family<CausesModel> withSlab(int elements) {
        return new CauseFamily(new Mca(true), elements);
    }

    @Override
    public Joint<Sums> joint(CausesModel model) {
        return new MaxJoint(model, slab);
    }

    @Override
    public Sums merge(Sums earlier, Sums later) {
        return new Sums(
                earlier.won().merge(later.won()),
                earlier.observed() + later.observed(),
                earlier.energy() + later.energy());
    }

    /** With the winners fixed, each value of each element is an independent regression. */
    @Override
    public CausesModel update(CausesModel old, Sums sums) {
        float[][] elements = new float[old.size()][];
        double error = sums.energy();
        for (int h = 0; h < elements.length; h++) {
            elements[h] = sums.won().computeQuotients(h, old.element(h));
            for (int d = 0; d < elements[h].length; d++) {
                double value = elements[h][d];
                error += value
                        * (value * sums.won().denominators()[h][d]
                                - 2 * sums.won().numerators()[h][d]);
            }
        }
        return old.with(
                elements, DataMatrices.estimateSigma(error, sums.energy(), sums.observed(), old.sigma()), old.leak());
    }

    @Override
    public float[] draw(CausesModel model, float[] values, Random random) {
        MaxAbsTopTwo topTwo = new MaxAbsTopTwo(model.pointLength());
        for (int h = 0; h < values.length; h++) {
            topTwo.addElement(h, model.element(h), values[h]);
        }
        return model.addNoise(topTwo.getLargest(), random);
    }

    @Override
    public Cause newborn(float[] pattern, double prior) {
        return slab ? new Cause(pattern, prior, 0.7, 0.5) : Cause.createBinary(pattern, prior);
    }

    @Override
    public Optional<Model<CausesModel, float[][], ?>> closingSteps(CausesModel model, Truncation truncation) {
        return !slab && SignedMcaEm.hasOppositeSigns(model)
                ? Optional.of(new SignedMcaEm(truncation))
                : Optional.empty();
    }
}

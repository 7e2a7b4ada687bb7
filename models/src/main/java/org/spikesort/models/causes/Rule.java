package org.spikesort.models.causes;

import java.io.Serializable;
import java.util.Optional;
import java.util.Random;
import org.spikesort.models.em.Model;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.sparse.Family;

/**
 * Defines how active causes combine into a data point. A rule and its {@link Joint} are the only model-specific parts
 * of a {@link CausesModel}: the search and the updates of priors and slabs are shared.
 *
 * @param <S> the sufficient statistics of its M-step
 */
public interface Rule<S> extends Serializable {
    /** Creates a joint for {@code model}, for use by a single thread. */
    Joint<S> joint(CausesModel model);

    /** Returns the sum of both statistics. It may modify and return {@code earlier}. */
    S merge(S earlier, S later);

    /** The M-step for the elements and the noise. */
    CausesModel update(CausesModel old, S sums);

    /** Samples a point given each cause's entry in {@code values}, which is zero for an inactive cause. */
    float[] draw(CausesModel model, float[] values, Random random);

    /** Creates a cause initialised from a data {@code pattern}. It may modify and retain the array. */
    Cause newborn(float[] pattern, double prior);

    /** See {@link Family#closingSteps}. */
    default Optional<Model<CausesModel, float[][], ?>> closingSteps(CausesModel model, Truncation truncation) {
        return Optional.empty();
    }

    /** Creates an initial model for data with the standard deviation {@code standardDeviation}. */
    default CausesModel start(Cause[] causes, double standardDeviation) {
        return new CausesModel(this, causes, standardDeviation, new float[0]);
    }
}

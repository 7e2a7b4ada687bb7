package org.spikesort.models.em;

import java.io.Serializable;
import org.spikesort.compute.Runner;

/**
 * The EM steps of one generative model. An instance holds only settings; all learned values are in the parameters.
 *
 * @param <P> the parameters, which no method modifies
 * @param <B> a batch of data
 * @param <S> the sufficient statistics of one or more batches
 */
public interface Model<P, B, S> extends Serializable {
    /** Runs the E-step on one batch. It must be a pure function, since any thread may call it. */
    S expect(P parameters, B batch, IterationSettings settings);

    /** Merges two statistics. It is called in batch order, and may modify and return {@code earlier}. */
    S merge(S earlier, S later);

    /** Returns the free energy of the parameters from which {@code statistics} were computed. */
    double freeEnergy(S statistics);

    /** Runs the M-step, and adds the iteration's parameter noise if the model supports it. */
    P update(P parameters, S statistics, IterationSettings settings, Runner runner);

    /**
     * Changes the model's structure after each M-step: births, splits, merges and pruning.
     *
     * @param statistics the input of that M-step
     */
    default P revise(P updated, S statistics, IterationSettings settings, Runner runner) {
        return updated;
    }
}

package org.spikesort.models.em;

import org.spikesort.compute.Runner;

/** A model trained by gradient descent. Unlike a {@link Model} it is mutable: each batch updates its weights. */
@FunctionalInterface
public interface GradientModel<B> {
    /** Takes one gradient step, and returns the cost of {@code batch} before the step. */
    double trainBatch(B batch, IterationSettings settings, Runner runner);
}

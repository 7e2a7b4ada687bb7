package org.spikesort.models.dgae;

/**
 * Receives the gradient of one weight array as soon as the backward pass no longer reads those weights, so that the
 * gradient of a large tensor is never stored in full. Calls for different arrays may come from different threads.
 */
@FunctionalInterface
interface GradientConsumer {
    /** The gradient may be longer than the weights, and is valid only during the call. */
    void acceptGradient(float[] weights, float[] gradient);
}

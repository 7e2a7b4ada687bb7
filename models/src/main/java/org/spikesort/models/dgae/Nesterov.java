package org.spikesort.models.dgae;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.spikesort.compute.kernel.Kernels;

/**
 * Nesterov momentum, in the form that needs only the gradient at the current weights. The cost is a polynomial of high
 * degree, so one large gradient can cause divergence. Each array's gradient is therefore clipped relative to its moving
 * average norm.
 */
final class Nesterov {
    /** The maximum gradient norm, as a multiple of its exponential moving average. */
    private static final double MAX_NORM_RATIO = 1.25;

    private static final double NORM_AVERAGING_RATE = 0.02;

    private final float momentum;

    /** Keyed by the identity of the weight array. */
    private final Map<Object, MomentumState> states = new ConcurrentHashMap<>();

    Nesterov(double momentum) {
        this.momentum = (float) momentum;
    }

    GradientConsumer createUpdater(double rate) {
        return (weights, gradient) -> states.computeIfAbsent(weights, key -> new MomentumState(weights.length))
                .updateWeights(weights, gradient, momentum, (float) rate);
    }

    private static final class MomentumState {
        private final float[] velocity;
        private double averageNorm;

        MomentumState(int length) {
            velocity = new float[length];
        }

        void updateWeights(float[] weights, float[] gradient, float momentum, float rate) {
            double norm = Math.sqrt(Kernels.BEST.dot(gradient, 0, gradient, 0, weights.length));
            averageNorm = averageNorm > 0 ? averageNorm : norm;
            float scale = norm > MAX_NORM_RATIO * averageNorm ? (float) (MAX_NORM_RATIO * averageNorm / norm) : 1;
            averageNorm += NORM_AVERAGING_RATE * (scale * norm - averageNorm);
            for (int i = 0; i < weights.length; i++) {
                float clippedGradient = scale * gradient[i];
                float next = momentum * velocity[i] + clippedGradient;
                velocity[i] = next;
                weights[i] -= rate * (clippedGradient + momentum * next);
            }
        }
    }
}

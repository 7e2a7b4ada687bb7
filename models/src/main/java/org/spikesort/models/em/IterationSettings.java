package org.spikesort.models.em;

import java.io.Serializable;
import java.util.Random;
import java.util.SplittableRandom;

/**
 * The values of a {@link Schedule} at one iteration.
 *
 * @param iteration the zero-based index
 * @param iterations the total number of iterations
 * @param temperature the posterior, or only its likelihood, is raised to {@code 1 / (1 + temperature)}
 * @param noise the standard deviation of the noise added to the elements, as a multiple of the model's sigma
 * @param trimming the strength of {@link LikelihoodTrimming}, from 0 (all points are kept) to 1 (only the fraction that
 *     the truncated states can explain)
 */
public record IterationSettings(int iteration, int iterations, double temperature, double noise, double trimming)
        implements Serializable {
    /** One iteration without annealing, parameter noise or trimming, as used for inference. */
    public static final IterationSettings PLAIN = new IterationSettings(0, 1, 0, 0, 0);

    /** Creates a random generator that depends only on {@code seed} and the iteration, and is the same on every JVM. */
    public Random createRandom(long seed) {
        return new Random(new SplittableRandom(new SplittableRandom(seed).nextLong() + iteration).nextLong());
    }

    /** Returns whether this is the last iteration of the schedule. */
    public boolean isLast() {
        return iteration == iterations - 1;
    }
}

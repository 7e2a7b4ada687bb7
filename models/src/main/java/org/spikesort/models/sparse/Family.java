package org.spikesort.models.sparse;

import java.io.Serializable;
import java.util.Optional;
import org.spikesort.compute.Runner;
import org.spikesort.models.em.Model;
import org.spikesort.models.em.Schedule;
import org.spikesort.models.em.Truncation;

/** A type of sparse model at a given size: the operations that a {@link Fitter} needs to train one. */
public interface Family<P extends SparseModel> extends Serializable {
    /** Returns the number of elements (H). */
    int elements();

    /** Returns the number of atoms: elements times shifts. */
    default int atoms() {
        return elements();
    }

    /** Returns the maximum number of elements that a model can have in addition to H. */
    int room();

    /** Returns an initial model with H + {@code surplus} elements. */
    P start(float[][] points, int surplus, long seed);

    /** Returns the E-step and M-step, for any number of elements. A batch has one row per point. */
    Model<P, float[][], ?> steps(Truncation states, long seed);

    /** Returns the schedule of the first stage, which begins at {@link #start}. */
    default Schedule opening(int iterations) {
        return Schedule.plain(iterations);
    }

    /** Returns the E-step and M-step of the first stage. */
    default Model<P, float[][], ?> openingSteps(Truncation states, long seed) {
        return steps(states, seed);
    }

    /**
     * Returns slower EM steps that may improve {@code model} beyond the fixed point of {@link #steps}, if there are
     * any.
     */
    default Optional<Model<P, float[][], ?>> closingSteps(P model, Truncation states) {
        return Optional.empty();
    }

    /**
     * Returns a copy of {@code model} with an appended element that approximates {@code pattern}, which has a point's
     * length.
     */
    P with(P model, float[] pattern);

    /** Returns a copy of {@code model} without {@code element}; later indices decrease by one. */
    P without(P model, int element);

    /** Tries to escape local optima specific to this family. It returns {@code model} itself if it detects none. */
    default P repair(P model, Truncation states, float[][] points, Runner runner) {
        return model;
    }
}

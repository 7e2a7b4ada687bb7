package org.spikesort.models.nmf;

import org.spikesort.compute.Runner;
import org.spikesort.models.dsc.ConstrainedDsc;
import org.spikesort.models.dsc.Discrete;
import org.spikesort.models.dsc.Dsc;
import org.spikesort.models.dsc.DscParameters;
import org.spikesort.models.dsc.DscStatistics;
import org.spikesort.models.em.IterationSettings;
import org.spikesort.models.em.Model;
import org.spikesort.models.em.Schedule;
import org.spikesort.models.em.Schedule.Ramp;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.linear.DictionaryShape;
import org.spikesort.models.linear.NormalEquations;
import org.spikesort.models.sparse.Family;

/** Binary non-negative matrix factorisation: binary sparse coding whose elements may not be negative. */
public record Nmf(int elements) implements Family<DscParameters> {
    private static final int SWEEPS = 20;

    @Override
    public int room() {
        return DictionaryShape.MAX_ATOMS - elements;
    }

    @Override
    public DscParameters start(float[][] points, int extraElements, long seed) {
        DscParameters unconstrained = createBinaryFamily(points[0].length).start(points, extraElements, seed);
        return unconstrained.withWeights(
                clipToNonNegative(unconstrained.getWeights().clone()));
    }

    @Override
    public Model<DscParameters, float[][], DscStatistics> steps(Truncation truncation, long seed) {
        return new NonNegativeEm(new Dsc(truncation, true, seed));
    }

    /** Uses the binary model's schedule without parameter noise, which would make elements negative. */
    @Override
    public Schedule opening(int iterations) {
        return createBinaryFamily(1).opening(iterations).withNoise(Ramp.ZERO);
    }

    @Override
    public DscParameters with(DscParameters model, float[] pattern) {
        return createBinaryFamily(model.pointLength()).with(model, clipToNonNegative(pattern));
    }

    @Override
    public DscParameters without(DscParameters model, int element) {
        return createBinaryFamily(model.pointLength()).without(model, element);
    }

    private Discrete createBinaryFamily(int pointLength) {
        return new Discrete(DictionaryShape.dsc(elements, pointLength), new float[] {1});
    }

    private static float[] clipToNonNegative(float[] values) {
        for (int i = 0; i < values.length; i++) {
            values[i] = Math.max(0, values[i]);
        }
        return values;
    }

    private record NonNegativeEm(Dsc dsc) implements ConstrainedDsc {

        /**
         * Runs projected coordinate descent. It has the same objective as the multiplicative rule of Lücke's slides,
         * but needs fewer steps, and a value that has reached zero can become positive again.
         */
        @Override
        public DscParameters update(
                DscParameters old, DscStatistics statistics, IterationSettings settings, Runner runner) {
            NormalEquations equations = new NormalEquations(statistics.getRegression());
            float[][] elements = old.elements();
            for (int i = 0; i < SWEEPS * elements.length; i++) {
                equations.solveFor(i % elements.length, elements);
                clipToNonNegative(elements[i % elements.length]);
            }
            return dsc.update(
                    old, statistics, settings, equations, old.getShape().joinElements(elements));
        }
    }
}

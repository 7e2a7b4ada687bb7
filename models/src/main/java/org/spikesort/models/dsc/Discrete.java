package org.spikesort.models.dsc;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.spikesort.compute.Runner;
import org.spikesort.models.em.IterationSettings;
import org.spikesort.models.em.Schedule;
import org.spikesort.models.em.Schedule.Ramp;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.linear.DictionaryShape;
import org.spikesort.models.sparse.DataMatrices;
import org.spikesort.models.sparse.Family;

/**
 * The family of DSC and iDSC, with one prior for all elements.
 *
 * @param values the non-zero members of Phi
 */
public record Discrete(DictionaryShape shape, float[] values) implements Family<DscParameters> {
    private static final int OPENING_MAX_ACTIVE = 3;
    private static final int REPAIR_POINTS = 1000;

    @Override
    public int elements() {
        return shape.elements();
    }

    @Override
    public int atoms() {
        return shape.getAtomCount();
    }

    @Override
    public int room() {
        return DictionaryShape.MAX_ATOMS / shape.shifts() - shape.elements();
    }

    /**
     * Initialises as in the thesis: sigma is the data's standard deviation, each element is the mean point plus noise
     * of a quarter of that, and one element is active per point on average. With shifts, the mean is also over frames.
     */
    @Override
    public DscParameters start(float[][] points, int surplus, long seed) {
        DictionaryShape enlargedShape = shape.withElements(shape.elements() + surplus);
        int period = shape.shifts() == 1 ? shape.getPointLength() : shape.channels();
        DataMatrices.ColumnMoments moments = DataMatrices.computeMoments(points, period);
        Random random = IterationSettings.PLAIN.createRandom(~seed);
        float[] weights = new float[enlargedShape.elements() * shape.getElementLength()];
        for (int i = 0; i < weights.length; i++) {
            weights[i] =
                    (float) (moments.means()[i % period] + moments.standardDeviation() / 4 * random.nextGaussian());
        }
        double[] prior = new double[values.length];
        Arrays.fill(prior, 1.0 / Math.max(2, enlargedShape.elements()) / values.length);
        return DscParameters.withSharedPrior(enlargedShape, values, weights, prior, moments.standardDeviation());
    }

    @Override
    public Dsc steps(Truncation states, long seed) {
        return new Dsc(states, true, seed);
    }

    @Override
    public Schedule opening(int iterations) {
        return Schedule.plain(iterations)
                .withTemperature(new Ramp(1, 0, 0.2, 0.7))
                .withNoise(new Ramp(0.2, 0, 0.4, 0.9))
                .withCut(new Ramp(0, 1, 0.1, 0.5));
    }

    /** Limits the number of active elements at first, since a high limit lets mixtures of causes replace the causes. */
    @Override
    public Dsc openingSteps(Truncation states, long seed) {
        return new Dsc(states.withMaxActive(Math.min(OPENING_MAX_ACTIVE, states.maxActive())), true, seed, true);
    }

    /** Centres {@code pattern} in the new element, scaled so that the value of smallest magnitude reproduces it. */
    @Override
    public DscParameters with(DscParameters model, float[] pattern) {
        float smallestValue = values[0];
        for (float value : values) {
            smallestValue = Math.abs(value) <= Math.abs(smallestValue) ? value : smallestValue;
        }
        float[][] elements = Arrays.copyOf(model.elements(), model.size() + 1);
        elements[model.size()] = ScaleShiftSearch.shiftAndScale(shape, pattern, shape.shifts() / 2, 1 / smallestValue);
        return createParameters(elements, model);
    }

    @Override
    public DscParameters without(DscParameters model, int element) {
        return createParameters(
                IntStream.range(0, model.size())
                        .filter(h -> h != element)
                        .mapToObj(model::element)
                        .toArray(float[][]::new),
                model);
    }

    private DscParameters createParameters(float[][] elements, DscParameters priorModel) {
        DictionaryShape resizedShape = shape.withElements(elements.length);
        return DscParameters.withSharedPrior(
                resizedShape,
                values,
                resizedShape.joinElements(elements),
                priorModel.getPriors()[0],
                priorModel.sigma());
    }

    @Override
    public DscParameters repair(DscParameters model, Truncation states, float[][] points, Runner runner) {
        return new ScaleShiftSearch(model, states, DataMatrices.subsampleEvenly(points, REPAIR_POINTS))
                .findBestVariant(runner);
    }
}

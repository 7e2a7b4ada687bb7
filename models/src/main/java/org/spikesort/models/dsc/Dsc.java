package org.spikesort.models.dsc;

import java.util.Arrays;
import java.util.Random;
import org.spikesort.compute.Runner;
import org.spikesort.models.em.IterationSettings;
import org.spikesort.models.em.LikelihoodTrimming;
import org.spikesort.models.em.Model;
import org.spikesort.models.em.StateSet;
import org.spikesort.models.linear.DictionaryShape;
import org.spikesort.models.linear.NormalEquations;
import org.spikesort.models.linear.Regression;

/**
 * Discrete sparse coding of independent data points: each is a sum of a few elements, scaled by values from a finite
 * set, plus white noise. With a {@link DictionaryShape} of several shifts it is iDSC. A batch has one row per point.
 *
 * @param sharedPrior whether all elements have the same prior, as in the thesis
 * @param seed the seed of the parameter noise
 * @param centring whether elements are shifted after each M-step so that their shifts are used uniformly
 */
public record Dsc(StateSet states, boolean sharedPrior, long seed, boolean centring)
        implements Model<DscParameters, float[][], DscStatistics> {
    /** Keeps probabilities away from 0 and 1, which are fixed points of EM. */
    private static final double MIN_PROBABILITY = 1e-9;

    /** An element is recentred if its mean shift is more than this many standard errors from the central shift. */
    private static final double MIN_SHIFT_Z_SCORE = 2;

    /** Creates the model without centring, as in the thesis. */
    public Dsc(StateSet states, boolean sharedPrior, long seed) {
        this(states, sharedPrior, seed, false);
    }

    @Override
    public DscStatistics expect(DscParameters dictionary, float[][] points, IterationSettings settings) {
        Encoder encoder = new Encoder(dictionary, states, settings.temperature());
        DscStatistics statistics = new DscStatistics(dictionary);
        Regression.Adder adder = statistics.getRegression().new Adder();
        double activity = dictionary.crowdedness() / dictionary.getShape().elements();
        LikelihoodTrimming.forEachKept(
                points.length,
                createTrimming(dictionary.getShape()).countDropped(points.length, activity, settings),
                n -> {
                    encoder.encode(points[n], 0);
                    return encoder.getLogLikelihood();
                },
                n -> statistics.addPoint(points[n], encoder, adder));
        return statistics;
    }

    @Override
    public DscStatistics merge(DscStatistics earlier, DscStatistics later) {
        return earlier.merge(later);
    }

    /** Returns the mean log likelihood of the points that were not trimmed. */
    @Override
    public double freeEnergy(DscStatistics statistics) {
        return statistics.logLikelihood / statistics.pointCount;
    }

    @Override
    public DscParameters update(
            DscParameters previous, DscStatistics statistics, IterationSettings settings, Runner runner) {
        return update(previous, statistics, settings);
    }

    DscParameters update(DscParameters previous, DscStatistics statistics, IterationSettings settings) {
        NormalEquations equations = new NormalEquations(statistics.getRegression());
        return update(previous, statistics, settings, equations, equations.solve(previous.getWeights()));
    }

    /**
     * Completes the M-step for the given {@code weights}: updates sigma and the priors, and adds the parameter noise.
     */
    public DscParameters update(
            DscParameters previous,
            DscStatistics statistics,
            IterationSettings settings,
            NormalEquations equations,
            float[] weights) {
        DictionaryShape shape = previous.getShape();
        double sigma = equations.sigma(weights, previous.sigma());
        if (settings.noise() > 0 && !settings.isLast()) {
            Random random = settings.createRandom(seed);
            for (int i = 0; i < weights.length; i++) {
                weights[i] += (float) (settings.noise() * sigma * random.nextGaussian());
            }
        }
        return new DscParameters(
                shape, previous.getValues(), weights, updatePriors(previous, statistics, settings), sigma);
    }

    /**
     * Recentres the elements. One that is off centre by n frames leaves n shifts unused and cannot represent n
     * positions, so it would otherwise learn a second copy of its waveform for them.
     */
    @Override
    public DscParameters revise(
            DscParameters updated, DscStatistics statistics, IterationSettings settings, Runner runner) {
        DictionaryShape shape = updated.getShape();
        if (!centring || shape.shifts() == 1 || settings.isLast()) {
            return updated;
        }
        float[][] elements = updated.elements();
        for (int h = 0; h < elements.length; h++) {
            double count = 0;
            double sum = 0;
            for (int shift = 0; shift < shape.shifts(); shift++) {
                double activationCount = statistics.getExpectedCount(h * shape.shifts() + shift);
                count += activationCount;
                sum += activationCount * (shift - (shape.shifts() - 1) / 2.0);
            }
            if (Math.abs(sum) > MIN_SHIFT_Z_SCORE * shape.shifts() * Math.sqrt(count / 12)) {
                elements[h] = ScaleShiftSearch.shiftAndScale(shape, elements[h], (int) -Math.round(2 * sum / count), 1);
            }
        }
        return updated.withWeights(shape.joinElements(elements));
    }

    private double[][] updatePriors(DscParameters previous, DscStatistics statistics, IterationSettings settings) {
        DictionaryShape shape = previous.getShape();
        int levels = previous.getValues().length;
        double[][] priors = new double[shape.elements()][levels];
        double[] mean = new double[levels];
        for (int element = 0; element < priors.length; element++) {
            for (int level = 0; level < levels; level++) {
                priors[element][level] =
                        Math.max(MIN_PROBABILITY, statistics.getExpectedCount(element, level) / statistics.pointCount);
            }
            Regression.addScaled(mean, priors[element], 1.0 / priors.length);
        }
        double keptActivity = Math.min(1, Arrays.stream(mean).sum());
        double correction =
                createTrimming(shape).estimateActivity(previous.crowdedness() / previous.size(), keptActivity, settings)
                        / keptActivity;
        for (int element = 0; element < priors.length; element++) {
            double[] frequencies = sharedPrior ? mean : priors[element];
            double scale = Math.min(
                    correction,
                    (1 - MIN_PROBABILITY) / Arrays.stream(frequencies).sum());
            priors[element] = Arrays.stream(frequencies).map(p -> p * scale).toArray();
        }
        return priors;
    }

    private LikelihoodTrimming createTrimming(DictionaryShape shape) {
        return new LikelihoodTrimming(shape.elements(), states.maxActive());
    }
}

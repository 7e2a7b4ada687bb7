package org.spikesort.experiments.sparse;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.spikesort.experiments.Outcome;
import org.spikesort.models.causes.Cause;
import org.spikesort.models.causes.CausesModel;
import org.spikesort.models.causes.Rule;
import org.spikesort.models.dsc.DscParameters;
import org.spikesort.models.gsc.Gsc;
import org.spikesort.models.linear.DictionaryShape;
import org.spikesort.models.mca.Mca;
import org.spikesort.models.noisyor.NoisyOr;
import org.spikesort.models.sparse.DataMatrices;
import org.spikesort.models.sparse.SparseModel;

/** A generative model with known causes. Samples data, and tests whether a fit has recovered the parameters. */
record GroundTruthModel(ModelType type, SparseModel truth) {
    static final int SIDE = 5;

    private static final int ELEMENTS = 2 * SIDE;
    private static final double ACTIVITY = 0.2;
    private static final double SIGMA = 2;
    private static final float AMPLITUDE = 10;
    private static final int ACTIVE_PIXEL_COUNT = 7;
    private static final float LEAK = 0.02f;

    /** The bars of iDSC are centred in elements that are twice as long as a data point. */
    private static final int[] BAR_WIDTHS = {4, 7, 10};

    private static final int WINDOW = 16;

    /** A cause is recovered if its distance to a learned element is below this fraction of its norm. */
    private static final double ELEMENT_TOLERANCE = 0.15;

    private static final double PRIOR_TOLERANCE = 0.25;
    private static final double SLAB_TOLERANCE = 0.2;
    private static final double SIGMA_TOLERANCE = 0.1;

    /**
     * Creates five horizontal and five vertical bars in a 5 x 5 image; for iDSC, three 1-D bars of different widths.
     */
    static GroundTruthModel createBars(ModelType type) {
        float[][] elements = allocateElements(type);
        for (int h = 0; h < elements.length; h++) {
            for (int d = 0; d < elements[h].length; d++) {
                boolean on = type == ModelType.IDSC
                        ? d >= WINDOW - BAR_WIDTHS[h] / 2 && d < WINDOW + (BAR_WIDTHS[h] + 1) / 2
                        : h == d / SIDE || h == SIDE + d % SIDE;
                elements[h][d] = !on ? 0 : type == ModelType.NOISY_OR ? 0.8f : AMPLITUDE;
            }
        }
        return of(type, elements);
    }

    /** Creates elements of independent Gaussian values. */
    static GroundTruthModel createSigned(ModelType type, Random random) {
        float[][] elements = allocateElements(type);
        for (float[] element : elements) {
            for (int d = 0; d < element.length; d++) {
                element[d] = AMPLITUDE * (float) random.nextGaussian() / 2;
            }
        }
        return of(type, elements);
    }

    /**
     * Creates elements of independent Gaussian values, clipped at zero for the non-negative models. For noisy-OR, each
     * element has a high probability at seven random pixels.
     */
    static GroundTruthModel createRandom(ModelType type, Random random) {
        if (type == ModelType.DSC || type == ModelType.IDSC || type == ModelType.GSC) {
            return createSigned(type, random);
        }
        float[][] elements = allocateElements(type);
        for (float[] element : elements) {
            if (type == ModelType.NOISY_OR) {
                random.ints(0, element.length)
                        .distinct()
                        .limit(ACTIVE_PIXEL_COUNT)
                        .forEach(d -> element[d] = 0.7f + 0.3f * random.nextFloat());
                continue;
            }
            for (int d = 0; d < element.length; d++) {
                element[d] = Math.max(0, AMPLITUDE * (float) random.nextGaussian());
            }
        }
        return of(type, elements);
    }

    private static float[][] allocateElements(ModelType type) {
        return type == ModelType.IDSC ? new float[BAR_WIDTHS.length][2 * WINDOW] : new float[ELEMENTS][SIDE * SIDE];
    }

    private static GroundTruthModel of(ModelType type, float[][] elements) {
        return new GroundTruthModel(
                type,
                switch (type) {
                    case DSC ->
                        createDiscreteModel(elements, 0, new float[] {-2, -1, 1, 2}, 0.025, 0.075, 0.075, 0.025);
                    case IDSC -> createDiscreteModel(elements, WINDOW, new float[] {1}, 0.3);
                    case NMF -> createDiscreteModel(elements, 0, new float[] {1}, ACTIVITY);
                    case MCA -> createCausesModel(new Mca(false), elements, 1);
                    case GSC -> createCausesModel(new Gsc(), elements, 0, 0.8);
                    case GSC_MAX -> createCausesModel(new Mca(true), elements, 0.95);
                    case NOISY_OR -> {
                        float[] leak = new float[elements[0].length];
                        Arrays.fill(leak, LEAK);
                        yield createCausesModel(new NoisyOr(), elements, 1).with(elements, Double.NaN, leak);
                    }
                });
    }

    private static DscParameters createDiscreteModel(
            float[][] elements, int maxShift, float[] values, double... prior) {
        DictionaryShape shape =
                DictionaryShape.idsc(elements.length, elements[0].length - maxShift, elements[0].length);
        return DscParameters.withSharedPrior(shape, values, shape.joinElements(elements), prior, SIGMA);
    }

    /** Creates causes whose slab means cycle through {@code means}. Every slab has a mean square of 1. */
    private static CausesModel createCausesModel(Rule<?> rule, float[][] elements, double... means) {
        Cause[] causes = new Cause[elements.length];
        Arrays.setAll(causes, h -> {
            double mean = means[h % means.length];
            return new Cause(elements[h], ACTIVITY, mean, 1 - mean * mean);
        });
        return new CausesModel(rule, causes, SIGMA, new float[0]);
    }

    /** Samples {@code count} data points. For NMF, which takes no negative data, they are clipped at zero. */
    float[][] samplePoints(int count, Random random) {
        float[][] points = truth.sample(count, random);
        for (int i = 0; type == ModelType.NMF && i < count * truth.pointLength(); i++) {
            points[i % count][i / count] = Math.max(0, points[i % count][i / count]);
        }
        return points;
    }

    /** Returns the default settings of {@code model fit} for this model. */
    ModelFit createDefaultFit(long seed) {
        List<Float> values = truth instanceof DscParameters dictionary
                ? IntStream.range(0, dictionary.getValues().length)
                        .mapToObj(k -> dictionary.getValues()[k])
                        .toList()
                : List.of();
        return ModelFit.of(type, truth.size(), values, seed);
    }

    /** Returns the number of causes that {@code learned} has recovered, its sigma, and an element's mean prior. */
    Map<String, Object> computeMetrics(SparseModel learned) {
        Map<String, Object> metrics = new LinkedHashMap<>();
        metrics.put("bars", countRecovered(learned));
        metrics.put("sigma", Outcome.rounded(learned.sigma()));
        metrics.put(
                "pi",
                learned instanceof DscParameters dictionary
                        ? Outcome.listed(dictionary.getPriors()[0])
                        : List.of(Outcome.rounded(learned.crowdedness() / learned.size())));
        return metrics;
    }

    int countRecovered(SparseModel learned) {
        return (int) IntStream.range(0, truth.size())
                .filter(h -> findMatchingElement(h, learned) >= 0)
                .count();
    }

    /**
     * Returns whether {@code learned} matches every cause, its prior and, except for NMF, sigma within the tolerances.
     */
    boolean isRecoveredBy(SparseModel learned) {
        return IntStream.range(0, truth.size()).allMatch(h -> {
                    int match = findMatchingElement(h, learned);
                    return match >= 0 && hasSamePrior(h, learned, match);
                })
                && (type == ModelType.NMF || !(Math.abs(learned.sigma() / truth.sigma() - 1) > SIGMA_TOLERANCE));
    }

    private boolean hasSamePrior(int causeIndex, SparseModel learned, int match) {
        if (truth instanceof DscParameters expected && learned instanceof DscParameters fitted) {
            return IntStream.range(0, expected.getValues().length)
                    .allMatch(k ->
                            isWithinPriorTolerance(fitted.getPriors()[match][k], expected.getPriors()[causeIndex][k]));
        }
        return isWithinPriorTolerance(learned.activity(match), truth.activity(causeIndex))
                && Math.abs(((CausesModel) learned).causes()[match].mean()
                                - ((CausesModel) truth).causes()[causeIndex].mean())
                        < SLAB_TOLERANCE;
    }

    private static boolean isWithinPriorTolerance(double learned, double expected) {
        return Math.abs(learned / expected - 1) < PRIOR_TOLERANCE;
    }

    /**
     * Returns the index of the element matching {@code cause}, or -1. Allows negation under a symmetric prior, and iDSC
     * shifts.
     */
    private int findMatchingElement(int cause, SparseModel learned) {
        boolean symmetric =
                truth instanceof CausesModel causes ? causes.causes()[cause].mean() == 0 : type == ModelType.DSC;
        int maxLag = type == ModelType.IDSC ? WINDOW : 0;
        for (int h = 0; h < learned.size(); h++) {
            for (int lag = -maxLag; lag <= maxLag; lag++) {
                if (isMatch(truth.element(cause), learned.element(h), 1, lag)
                        || (symmetric && isMatch(truth.element(cause), learned.element(h), -1, lag))) {
                    return h;
                }
            }
        }
        return -1;
    }

    /**
     * Compares {@code cause} with {@code sign * element} at {@code lag}. Values shifted past either end count as error.
     */
    private static boolean isMatch(float[] cause, float[] element, int sign, int lag) {
        double product = 0;
        for (int d = Math.max(0, -lag); d < Math.min(cause.length, cause.length - lag); d++) {
            product += sign * cause[d] * element[d + lag];
        }
        double energy = DataMatrices.computeEnergy(cause);
        return energy - 2 * product + DataMatrices.computeEnergy(element)
                < ELEMENT_TOLERANCE * ELEMENT_TOLERANCE * energy;
    }
}

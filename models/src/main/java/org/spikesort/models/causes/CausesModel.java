package org.spikesort.models.causes;

import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.sparse.SparseEncoder;
import org.spikesort.models.sparse.SparseModel;

/**
 * A trained model with independent binary latent causes that combine by a {@link Rule}. Its arrays are shared: do not
 * modify them.
 *
 * @param sigma the noise standard deviation; NaN for binary data
 * @param leak for binary data, the probability that each value is 1 with no active cause; otherwise empty
 */
public record CausesModel(Rule<?> rule, Cause[] causes, double sigma, float[] leak) implements SparseModel {
    /** Restores a model from its {@code elements} and the map that {@link #parameters} returned. */
    public static CausesModel restore(Rule<?> rule, float[][] elements, Map<String, double[]> parameters) {
        double[] priors = SparseModel.parameter(parameters, "pi", elements.length);
        double[] means = SparseModel.parameter(parameters, "slab_mean", elements.length);
        double[] variances = SparseModel.parameter(parameters, "slab_variance", elements.length);
        Cause[] causes = new Cause[elements.length];
        Arrays.setAll(causes, h -> new Cause(elements[h], priors[h], means[h], variances[h]));
        if (!Double.isNaN(rule.start(causes, 1).sigma())) {
            return new CausesModel(rule, causes, SparseModel.parameter(parameters, "sigma", 1)[0], new float[0]);
        }
        double[] storedLeak = SparseModel.parameter(parameters, "leak", elements[0].length);
        float[] leak = new float[storedLeak.length];
        IntStream.range(0, leak.length).forEach(d -> leak[d] = (float) storedLeak[d]);
        return new CausesModel(rule, causes, Double.NaN, leak);
    }

    @Override
    public Map<String, double[]> parameters() {
        return Map.ofEntries(
                Map.entry("pi", mapCauses(Cause::prior)),
                Map.entry("slab_mean", mapCauses(Cause::mean)),
                Map.entry("slab_variance", mapCauses(Cause::variance)),
                Double.isNaN(sigma)
                        ? Map.entry(
                                "leak",
                                IntStream.range(0, leak.length)
                                        .mapToDouble(d -> leak[d])
                                        .toArray())
                        : Map.entry("sigma", new double[] {sigma}));
    }

    private double[] mapCauses(ToDoubleFunction<Cause> quantity) {
        return Arrays.stream(causes).mapToDouble(quantity).toArray();
    }

    /** Returns a model with {@code newCauses}, and this one's rule and noise. */
    public CausesModel with(Cause[] newCauses) {
        return new CausesModel(rule, newCauses, sigma, leak);
    }

    /** Returns a model with new elements and noise parameters, and this one's rule, priors and slabs. */
    public CausesModel with(float[][] elements, double newSigma, float[] newLeak) {
        Cause[] newCauses = new Cause[causes.length];
        Arrays.setAll(newCauses, h -> causes[h].withElement(elements[h]));
        return new CausesModel(rule, newCauses, newSigma, newLeak);
    }

    @Override
    public int size() {
        return causes.length;
    }

    @Override
    public int pointLength() {
        return causes[0].element().length;
    }

    @Override
    public float[] element(int element) {
        return causes[element].element();
    }

    @Override
    public double activity(int element) {
        return causes[element].prior();
    }

    @Override
    public SparseEncoder coder(Truncation truncation) {
        return new BestFirstSearch(this, rule.joint(this), truncation, 0);
    }

    @Override
    public float[] sample(Random random, float[] values) {
        for (int h = 0; h < causes.length; h++) {
            Cause cause = causes[h];
            values[h] = random.nextDouble() < cause.prior()
                    ? (float) (cause.mean() + Math.sqrt(cause.variance()) * random.nextGaussian())
                    : 0;
        }
        return rule.draw(this, values, random);
    }

    /** Adds Gaussian noise of standard deviation {@code sigma} to {@code point} in place, and returns it. */
    public float[] addNoise(float[] point, Random random) {
        for (int d = 0; d < point.length; d++) {
            point[d] += (float) (sigma * random.nextGaussian());
        }
        return point;
    }
}

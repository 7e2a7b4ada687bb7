package org.spikesort.models.dsc;

import java.util.Arrays;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.linear.AtomTables;
import org.spikesort.models.linear.DictionaryShape;
import org.spikesort.models.sparse.SparseEncoder;
import org.spikesort.models.sparse.SparseModel;

/** The parameters of DSC or iDSC, with the tables for inference. The arrays are shared and must not be modified. */
public final class DscParameters implements SparseModel {
    private static final long serialVersionUID = 1L;

    private final DictionaryShape shape;
    private final float[] values;
    private final float[] weights;
    private final double[][] priors;
    private final double sigma;

    final AtomTables atoms;
    final float[] logOdds;

    /** The log prior of the silent state. */
    final double silentLogPrior;

    /**
     * Builds the inference tables.
     *
     * @param values the non-zero members of Phi
     * @param weights the concatenated elements (W)
     * @param priors for each element, the probability (pi) of each value; the remainder is the probability of zero
     * @param sigma the noise standard deviation
     */
    public DscParameters(DictionaryShape shape, float[] values, float[] weights, double[][] priors, double sigma) {
        if (weights.length != shape.elements() * shape.getElementLength() || priors.length != shape.elements()) {
            throw new IllegalArgumentException("got " + weights.length + " weights and " + priors.length
                    + " priors, expected " + shape.elements() * shape.getElementLength() + " and " + shape.elements()
                    + " for " + shape);
        }
        this.shape = shape;
        this.values = values;
        this.weights = weights;
        this.priors = priors;
        this.sigma = sigma;
        atoms = new AtomTables(shape, weights, sigma);
        logOdds = new float[shape.elements() * values.length];
        double logPrior = 0;
        for (int element = 0; element < shape.elements(); element++) {
            double inactiveProbability = 1 - activity(element);
            logPrior += StrictMath.log(inactiveProbability);
            for (int level = 0; level < values.length; level++) {
                logOdds[element * values.length + level] =
                        (float) StrictMath.log(priors[element][level] / (shape.shifts() * inactiveProbability));
            }
        }
        silentLogPrior = logPrior;
    }

    /** A dictionary whose elements all have the same prior. */
    public static DscParameters withSharedPrior(
            DictionaryShape shape, float[] values, float[] weights, double[] prior, double sigma) {
        double[][] priors = new double[shape.elements()][];
        Arrays.fill(priors, prior);
        return new DscParameters(shape, values, weights, priors, sigma);
    }

    /** Returns a copy with other concatenated elements, and the same priors and sigma. */
    public DscParameters withWeights(float[] newWeights) {
        return new DscParameters(shape, values, newWeights, priors, sigma);
    }

    /** Restores a saved model from its {@code elements} and its {@link #parameters}. */
    public static DscParameters restore(float[][] elements, int pointLength, Map<String, double[]> parameters) {
        int channels = (int) SparseModel.parameter(parameters, "channels", 1)[0];
        DictionaryShape shape = new DictionaryShape(
                elements.length, pointLength / channels, channels, (elements[0].length - pointLength) / channels + 1);
        double[] storedValues = SparseModel.parameter(parameters, "values", -1);
        float[] values = new float[storedValues.length];
        IntStream.range(0, values.length).forEach(k -> values[k] = (float) storedValues[k]);
        double[] pi = SparseModel.parameter(parameters, "pi", elements.length * values.length);
        double[][] priors = IntStream.range(0, elements.length)
                .mapToObj(h -> Arrays.copyOfRange(pi, h * values.length, (h + 1) * values.length))
                .toArray(double[][]::new);
        return new DscParameters(
                shape, values, shape.joinElements(elements), priors, SparseModel.parameter(parameters, "sigma", 1)[0]);
    }

    @Override
    public Map<String, double[]> parameters() {
        return Map.of(
                "channels",
                new double[] {shape.channels()},
                "values",
                IntStream.range(0, values.length).mapToDouble(k -> values[k]).toArray(),
                "pi",
                Arrays.stream(priors).flatMapToDouble(Arrays::stream).toArray(),
                "sigma",
                new double[] {sigma});
    }

    @Override
    public SparseEncoder coder(Truncation states) {
        return new Encoder(this, states, 0);
    }

    @Override
    public float[] sample(Random random, float[] sampledValues) {
        float[] point = new float[shape.getPointLength()];
        for (int d = 0; d < point.length; d++) {
            point[d] = (float) (sigma * random.nextGaussian());
        }
        for (int element = 0; element < shape.elements(); element++) {
            double draw = random.nextDouble();
            int level = 0;
            while (level < values.length && draw >= priors[element][level]) {
                draw -= priors[element][level++];
            }
            sampledValues[element] = level < values.length ? values[level] : 0;
            if (level < values.length) {
                addAtom(element * shape.shifts() + random.nextInt(shape.shifts()), level, point, 0);
            }
        }
        return point;
    }

    @Override
    public int size() {
        return shape.elements();
    }

    @Override
    public int pointLength() {
        return shape.getPointLength();
    }

    /** Adds {@code atom}, scaled by the value of {@code level}, to the point that starts at {@code out[offset]}. */
    public void addAtom(int atom, int level, float[] out, int offset) {
        Kernels.BEST.addScaled(out, offset, shape.getPointLength(), weights, shape.getAtomOffset(atom), values[level]);
    }

    /** Returns the dimensions of the dictionary. */
    public DictionaryShape getShape() {
        return shape;
    }

    /** The non-zero members of Phi. */
    public float[] getValues() {
        return values;
    }

    /** Returns the concatenated elements. */
    public float[] getWeights() {
        return weights;
    }

    @Override
    public float[] element(int element) {
        return Arrays.copyOfRange(
                weights, element * shape.getElementLength(), (element + 1) * shape.getElementLength());
    }

    /** For each element, the probability of each value. */
    public double[][] getPriors() {
        return priors;
    }

    @Override
    public double activity(int element) {
        return Arrays.stream(priors[element]).sum();
    }

    @Override
    public double sigma() {
        return sigma;
    }
}

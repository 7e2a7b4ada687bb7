package org.spikesort.models.sparse;

import java.io.Serializable;
import java.util.Comparator;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.spikesort.models.em.Truncation;

/** A trained model in which a data point is made of a few of H elements. A NaN in a point is a missing value. */
public interface SparseModel extends Serializable {
    /** Returns the number of elements (H). */
    int size();

    /** Returns the number of values in a data point. */
    int pointLength();

    /** Returns one element (a column of the papers' W). The array is read-only. */
    float[] element(int element);

    /** The probability that an element is active in a point. */
    double activity(int element);

    /** Returns the standard deviation of the Gaussian noise, or NaN for a model without it. */
    double sigma();

    /** Creates an encoder over {@code states}, for use by one thread. */
    SparseEncoder coder(Truncation states);

    /** Draws a point, and writes each element's value in it to {@code values}. */
    float[] sample(Random random, float[] values);

    /** Returns the named arrays that a saved model needs in addition to its elements and point length. */
    Map<String, double[]> parameters();

    /**
     * Returns the array {@code name} of a saved model's {@link #parameters}. It must have {@code length} values, unless
     * {@code length} is negative.
     */
    static double[] parameter(Map<String, double[]> parameters, String name, int length) {
        double[] values = parameters.get(name);
        if (values == null) {
            throw new IllegalArgumentException("its array " + name + " is missing");
        }
        if (length >= 0 && values.length != length) {
            throw new IllegalArgumentException(
                    "its array " + name + " has length " + values.length + ", expected " + length);
        }
        return values;
    }

    /** Draws {@code count} points, one per row. */
    default float[][] sample(int count, Random random) {
        float[] values = new float[size()];
        return IntStream.range(0, count).mapToObj(n -> sample(random, values)).toArray(float[][]::new);
    }

    /** Returns one row per element. The rows are read-only. */
    default float[][] elements() {
        return IntStream.range(0, size()).mapToObj(this::element).toArray(float[][]::new);
    }

    /** Returns the element indices in order of decreasing activation probability. */
    default IntStream byActivity() {
        return IntStream.range(0, size())
                .boxed()
                .sorted(Comparator.comparingDouble(h -> -activity(h)))
                .mapToInt(Integer::intValue);
    }

    /** The expected number of active elements in a point. */
    default double crowdedness() {
        return IntStream.range(0, size()).mapToDouble(this::activity).sum();
    }
}

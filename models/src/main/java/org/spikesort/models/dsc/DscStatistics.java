package org.spikesort.models.dsc;

import java.io.Serializable;
import java.util.Arrays;
import org.spikesort.models.em.Posterior;
import org.spikesort.models.linear.DictionaryShape;
import org.spikesort.models.linear.Regression;

/** The sufficient statistics of DSC and iDSC. */
public final class DscStatistics implements Serializable {
    private static final long serialVersionUID = 1L;

    private final DictionaryShape shape;
    private final float[] values;
    private final Regression regression;

    /** The expected number of times that each atom was active at each level. */
    private final double[] counts;

    long pointCount;
    double logLikelihood;

    DscStatistics(DscParameters dictionary) {
        shape = dictionary.getShape();
        values = dictionary.getValues();
        regression = new Regression(shape);
        counts = new double[shape.getAtomCount() * values.length];
    }

    /** Adds {@code point}, which must be the last one that {@code encoder} encoded. */
    void addPoint(float[] point, Encoder encoder, Regression.Adder adder) {
        Posterior posterior = encoder.getPosterior();
        adder.open(point);
        for (int state = 0; state < posterior.getStateCount(); state++) {
            for (int i = 0; i < posterior.getActiveCount(state); i++) {
                int atom = posterior.getAtom(state, i);
                int level = posterior.getLevel(state, i);
                double mean = posterior.getWeight(state) * values[level];
                counts[atom * values.length + level] += posterior.getWeight(state);
                adder.single(atom, mean, mean * values[level]);
                for (int j = 0; j < i; j++) {
                    adder.pair(posterior.getAtom(state, j), atom, mean * values[posterior.getLevel(state, j)]);
                }
            }
        }
        adder.close();
        pointCount++;
        logLikelihood += encoder.getLogLikelihood();
    }

    DscStatistics merge(DscStatistics other) {
        Regression.addScaled(counts, other.counts, 1);
        regression.merge(other.regression);
        pointCount += other.pointCount;
        logLikelihood += other.logLikelihood;
        return this;
    }

    /** Returns the moments from which the M-step solves for the elements. */
    public Regression getRegression() {
        return regression;
    }

    /** Returns the number of points that were not trimmed. */
    public long getPointCount() {
        return pointCount;
    }

    /** The expected number of points in which an atom was active. */
    double getExpectedCount(int atom) {
        return Arrays.stream(counts, atom * values.length, (atom + 1) * values.length)
                .sum();
    }

    /** The expected number of points in which an element was active at a level. */
    public double getExpectedCount(int element, int level) {
        double sum = 0;
        for (int atom = element * shape.shifts(); atom < (element + 1) * shape.shifts(); atom++) {
            sum += counts[atom * values.length + level];
        }
        return sum;
    }
}

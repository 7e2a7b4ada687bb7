package org.spikesort.models.noisyor;

import java.util.Arrays;
import org.spikesort.models.causes.Cause;
import org.spikesort.models.causes.CausesModel;
import org.spikesort.models.causes.Joint;
import org.spikesort.models.causes.RatioStatistics;
import org.spikesort.models.linear.Regression;

/**
 * Noisy-OR's joint. The zeros' log likelihood is additive over causes, so a state's cost scales with the count of ones.
 */
final class OrJoint implements Joint<RatioStatistics> {
    /** A product of this many minimum probabilities does not underflow a double. */
    private static final int MAX_FACTORS = 64;

    private final CausesModel model;
    private final int causeCount;
    private final RatioStatistics sums;

    /** For each dimension, the probability that each cause fails to set it to 1; {@code logFailures} holds the logs. */
    private final double[][] failures;

    private final double[][] logFailures;

    /**
     * Each cause's log failure probability summed over all dimensions; {@code zeroLogFailures} sums the point's zeros.
     */
    private final double[] totalLogFailures;

    private final double[] zeroLogFailures;
    private final double[] logLeakFailures;
    private final double[] products;
    private final int[] oneIndices;

    /** For each of the point's ones, the probability that it is 0 in the current state. */
    private final double[] offProbabilities;

    private double[][] memberFailures = new double[0][];
    private double[] memberProbabilities = new double[0];
    private int[] members = new int[0];
    private float[] point = new float[0];
    private int oneCount;
    private long state;
    private double inactiveOnesLogLikelihood;
    private double currentOnesLogLikelihood;

    OrJoint(CausesModel model) {
        this.model = model;
        causeCount = model.size();
        int length = model.pointLength();
        sums = new RatioStatistics(causeCount + 1, length);
        failures = new double[length][causeCount];
        logFailures = new double[length][causeCount];
        logLeakFailures = new double[length];
        totalLogFailures = new double[causeCount];
        for (int d = 0; d < length; d++) {
            for (int h = 0; h < causeCount; h++) {
                failures[d][h] = 1 - Math.min(1 - NoisyOr.MIN_PROBABILITY, model.element(h)[d]);
                logFailures[d][h] = Cause.approximateLog(failures[d][h]);
            }
            logLeakFailures[d] = Cause.approximateLog(getLeakFailure(d));
            Regression.addScaled(totalLogFailures, logFailures[d], 1);
        }
        zeroLogFailures = new double[causeCount];
        products = new double[causeCount];
        oneIndices = new int[length];
        offProbabilities = new double[length];
    }

    private double getLeakFailure(int dimension) {
        return 1 - Math.max(NoisyOr.MIN_PROBABILITY, model.leak()[dimension]);
    }

    @Override
    public double see(float[] data) {
        point = data;
        oneCount = 0;
        double zerosLogLikelihood = 0;
        System.arraycopy(totalLogFailures, 0, zeroLogFailures, 0, causeCount);
        for (int d = 0; d < point.length; d++) {
            if (point[d] == 0) {
                zerosLogLikelihood += logLeakFailures[d];
                continue;
            }
            Regression.addScaled(zeroLogFailures, logFailures[d], -1);
            if (!Float.isNaN(point[d])) {
                offProbabilities[oneCount] = getLeakFailure(d);
                oneIndices[oneCount++] = d;
            }
        }
        inactiveOnesLogLikelihood = computeOnesLogLikelihood();
        return zerosLogLikelihood + inactiveOnesLogLikelihood;
    }

    private double computeOnesLogLikelihood() {
        double sum = 0;
        for (int first = 0; first < oneCount; first += MAX_FACTORS) {
            double product = 1;
            for (int k = first; k < Math.min(oneCount, first + MAX_FACTORS); k++) {
                product *= 1 - offProbabilities[k];
            }
            sum += Cause.approximateLog(product);
        }
        return sum;
    }

    @Override
    public void gains(double[] gains) {
        double current = computeOnesLogLikelihood();
        Arrays.setAll(gains, h -> zeroLogFailures[h] - current);
        for (int first = 0; first < oneCount; first += MAX_FACTORS) {
            Arrays.fill(products, 1);
            for (int k = first; k < Math.min(oneCount, first + MAX_FACTORS); k++) {
                double offProbability = offProbabilities[k];
                double[] row = failures[oneIndices[k]];
                for (int h = 0; h < products.length; h++) {
                    products[h] *= 1 - offProbability * row[h];
                }
            }
            for (int h = 0; h < causeCount; h++) {
                gains[h] += Cause.approximateLog(products[h]);
            }
        }
    }

    @Override
    public void activate(int cause) {
        for (int k = 0; k < oneCount; k++) {
            offProbabilities[k] *= failures[oneIndices[k]][cause];
        }
    }

    @Override
    public void restrict(int[] selectedMembers) {
        members = selectedMembers;
        if (memberProbabilities.length != members.length) {
            memberProbabilities = new double[members.length];
            memberFailures = new double[members.length][oneIndices.length];
        }
        for (int i = 0; i < members.length; i++) {
            for (int k = 0; k < oneCount; k++) {
                memberFailures[i][k] = failures[oneIndices[k]][members[i]];
            }
        }
    }

    @Override
    public double visit(long target) {
        state = target;
        for (int k = 0; k < oneCount; k++) {
            offProbabilities[k] = getLeakFailure(oneIndices[k]);
        }
        double gain = 0;
        for (long rest = state; rest != 0; rest &= rest - 1) {
            int i = Long.numberOfTrailingZeros(rest);
            gain += zeroLogFailures[members[i]];
            double[] row = memberFailures[i];
            for (int k = 0; k < oneCount; k++) {
                offProbabilities[k] *= row[k];
            }
        }
        currentOnesLogLikelihood = computeOnesLogLikelihood();
        return gain + currentOnesLogLikelihood - inactiveOnesLogLikelihood;
    }

    @Override
    public void flips(double[] changes) {
        for (int i = 0; i < changes.length; i++) {
            boolean active = (state >>> i & 1) != 0;
            double[] row = memberFailures[i];
            changes[i] =
                    (active ? -zeroLogFailures[members[i]] : zeroLogFailures[members[i]]) - currentOnesLogLikelihood;
            for (int first = 0; first < oneCount; first += MAX_FACTORS) {
                double product = 1;
                for (int k = first; k < Math.min(oneCount, first + MAX_FACTORS); k++) {
                    product *= 1 - (active ? offProbabilities[k] / row[k] : offProbabilities[k] * row[k]);
                }
                changes[i] += Cause.approximateLog(product);
            }
        }
    }

    @Override
    public void addMean(float weight, float[] out) {
        for (int d = 0; d < out.length; d++) {
            double offProbability = getLeakFailure(d);
            for (long rest = state; rest != 0; rest &= rest - 1) {
                offProbability *= failures[d][members[Long.numberOfTrailingZeros(rest)]];
            }
            out[d] += (float) (weight * (1 - offProbability));
        }
    }

    @Override
    public void tally(double weight) {
        for (int k = 0; k < oneCount; k++) {
            double scaledWeight = weight / (1 - offProbabilities[k]);
            sums.numerators()[causeCount][oneIndices[k]] += scaledWeight * (1 - getLeakFailure(oneIndices[k]));
            for (long rest = state; rest != 0; rest &= rest - 1) {
                int i = Long.numberOfTrailingZeros(rest);
                sums.numerators()[members[i]][oneIndices[k]] += scaledWeight * (1 - memberFailures[i][k]);
            }
        }
        for (long rest = state; rest != 0; rest &= rest - 1) {
            memberProbabilities[Long.numberOfTrailingZeros(rest)] += weight;
        }
    }

    @Override
    public void endPoint() {
        addToDenominators(causeCount, 1);
        for (int i = 0; i < members.length; i++) {
            if (memberProbabilities[i] > 0) {
                addToDenominators(members[i], memberProbabilities[i]);
                memberProbabilities[i] = 0;
            }
        }
    }

    private void addToDenominators(int row, double probability) {
        double[] denominators = sums.denominators()[row];
        for (int d = 0; d < point.length; d++) {
            denominators[d] += Float.isNaN(point[d]) ? 0 : probability;
        }
    }

    @Override
    public RatioStatistics sums() {
        return sums;
    }
}

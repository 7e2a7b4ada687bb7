package org.spikesort.models.bds;

import java.util.Arrays;
import java.util.List;
import org.spikesort.compute.Runner;
import org.spikesort.models.bds.BdsStatistics.Regression;
import org.spikesort.models.em.IterationSettings;
import org.spikesort.models.em.Model;

/** EM for every parameter of a {@link Bds}. A batch is a list of sequences. */
record BdsModel(Histories histories) implements Model<Bds, List<double[][]>, BdsStatistics> {
    /**
     * The floor of a noise variance, as a fraction of its variable's mean square, so that noiseless data can be fitted.
     */
    private static final double MIN_RELATIVE_NOISE_VARIANCE = 1e-9;

    /** The pseudo-count that is added to each switch, so that no prior probability is zero. */
    private static final double PSEUDO_COUNT = 1e-6;

    @Override
    public BdsStatistics expect(Bds system, List<double[][]> batch, IterationSettings settings) {
        Smoother smoother = new Smoother(system, histories);
        BdsStatistics statistics = new BdsStatistics(system);
        batch.forEach(sequence -> statistics.add(smoother, sequence));
        return statistics;
    }

    @Override
    public BdsStatistics merge(BdsStatistics earlier, BdsStatistics later) {
        earlier.add(later);
        return earlier;
    }

    /** Returns the mean log likelihood per time step. */
    @Override
    public double freeEnergy(BdsStatistics statistics) {
        return statistics.logLikelihood / statistics.observation.count;
    }

    @Override
    public Bds update(Bds previous, BdsStatistics statistics, IterationSettings settings, Runner runner) {
        int states = previous.getStateDimension();
        double[][] transitions = new double[previous.switches()][];
        double[] scatter = new double[states * states];
        Regression all = new Regression(states, states);
        for (int k = 0; k < transitions.length; k++) {
            transitions[k] = statistics.transitions[k].solve(previous.transitions()[k]);
            SmallMatrixOps.add(scatter, 1, statistics.transitions[k].computeResidualScatter(transitions[k]));
            all.add(statistics.transitions[k]);
        }
        double[] prior = new double[transitions.length];
        Arrays.setAll(
                prior,
                k -> (statistics.transitions[k].count + PSEUDO_COUNT) / (all.count + prior.length * PSEUDO_COUNT));
        double[] observation = statistics.observation.solve(previous.observation());
        return new Bds(
                prior,
                transitions,
                estimateNoiseCovariance(scatter, all, states),
                observation,
                estimateNoiseCovariance(
                        statistics.observation.computeResidualScatter(observation),
                        statistics.observation,
                        previous.getObservationDimension()),
                updateInitialState(previous.initial(), statistics.initial));
    }

    /** Updates the initial distribution. With too few sequences the maximum-likelihood R is singular, so R is kept. */
    private static Gaussian updateInitialState(Gaussian previous, Regression initialStatistics) {
        double[] mean = initialStatistics.solve(previous.mean());
        return new Gaussian(
                mean,
                initialStatistics.count > 2 * mean.length
                        ? estimateNoiseCovariance(
                                initialStatistics.computeResidualScatter(mean), initialStatistics, mean.length)
                        : previous.covariance());
    }

    /** Returns the residual covariance of a regression, symmetrised and with the variance floor added. */
    static double[] estimateNoiseCovariance(double[] scatter, Regression sums, int size) {
        double[] noise = SmallMatrixOps.multiplyScalar(
                SmallMatrixOps.sumScaled(scatter, 1, SmallMatrixOps.transposeMatrix(scatter, size)), 0.5 / sums.count);
        for (int i = 0; i < noise.length; i += size + 1) {
            noise[i] += sums.outputs[i] > 0 ? MIN_RELATIVE_NOISE_VARIANCE * sums.outputs[i] / sums.count : 1;
        }
        return noise;
    }
}

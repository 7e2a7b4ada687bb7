package org.spikesort.models.bds;

import java.io.Serializable;

/** The sufficient statistics of a set of sequences: sums of expectations under the smoothed posterior. */
final class BdsStatistics implements Serializable {
    private static final long serialVersionUID = 1L;

    /** The sums for regressing one vector on another. */
    static final class Regression implements Serializable {
        private static final long serialVersionUID = 1L;

        /**
         * Relative ridge towards the previous coefficients: it preserves them without data, and is negligible
         * otherwise.
         */
        private static final double RIDGE = 1e-10;

        final double[] inputs;
        final double[] cross;
        final double[] outputs;
        private final int inputSize;
        double count;

        Regression(int inputSize, int outputSize) {
            this.inputSize = inputSize;
            inputs = new double[inputSize * inputSize];
            cross = new double[outputSize * inputSize];
            outputs = new double[outputSize * outputSize];
        }

        void add(Regression other) {
            count += other.count;
            SmallMatrixOps.add(inputs, 1, other.inputs);
            SmallMatrixOps.add(cross, 1, other.cross);
            SmallMatrixOps.add(outputs, 1, other.outputs);
        }

        /** Adds an input and an output that have no uncertainty. */
        void add(double[] input, double[] output) {
            count++;
            SmallMatrixOps.addOuter(inputs, 1, input, input);
            SmallMatrixOps.addOuter(cross, 1, output, input);
            SmallMatrixOps.addOuter(outputs, 1, output, output);
        }

        /** Returns the least-squares coefficient matrix. */
        double[] solve(double[] previous) {
            double ridge = RIDGE
                    * (1 + SmallMatrixOps.dot(inputs, SmallMatrixOps.createScaledIdentity(inputSize, 1.0 / inputSize)));
            double[] inverse = SmallMatrixOps.invert(
                            SmallMatrixOps.sumScaled(inputs, ridge, SmallMatrixOps.createScaledIdentity(inputSize, 1)),
                            inputSize)
                    .matrix();
            return SmallMatrixOps.multiplyTransposed(
                    SmallMatrixOps.sumScaled(cross, ridge, previous), inverse, inputSize);
        }

        /** Returns the sum of the outer products of the residuals under {@code coefficients}. */
        double[] computeResidualScatter(double[] coefficients) {
            double[] scatter = SmallMatrixOps.sumScaled(
                    outputs, 1, SmallMatrixOps.transformCovariance(coefficients, inputs, inputSize));
            SmallMatrixOps.add(scatter, -1, SmallMatrixOps.multiplyTransposed(coefficients, cross, inputSize));
            SmallMatrixOps.add(scatter, -1, SmallMatrixOps.multiplyTransposed(cross, coefficients, inputSize));
            return scatter;
        }
    }

    /** For each switch, the regression of each state on the previous state. */
    final Regression[] transitions;

    /** The regression of each observation on its state. */
    final Regression observation;

    /** The regression of each initial state on the constant 1. */
    final Regression initial;

    double logLikelihood;

    BdsStatistics(Bds system) {
        transitions = new Regression[system.switches()];
        for (int k = 0; k < transitions.length; k++) {
            transitions[k] = new Regression(system.getStateDimension(), system.getStateDimension());
        }
        observation = new Regression(system.getStateDimension(), system.getObservationDimension());
        initial = new Regression(1, system.getStateDimension());
    }

    void add(BdsStatistics other) {
        for (int k = 0; k < transitions.length; k++) {
            transitions[k].add(other.transitions[k]);
        }
        observation.add(other.observation);
        initial.add(other.initial);
        logLikelihood += other.logLikelihood;
    }

    void add(Smoother smoother, double[][] sequence) {
        logLikelihood += smoother.smoothSequence(sequence, new Smoother.Listener() {
            @Override
            public void onTransition(int t, int k, double weight, Kalman.Smoothed from, Gaussian to) {
                Regression sums = transitions[k];
                sums.count += weight;
                from.state().addSecondMoment(sums.inputs, weight);
                to.addSecondMoment(sums.outputs, weight);
                SmallMatrixOps.add(sums.cross, weight, from.crossCovariance());
                SmallMatrixOps.addOuter(
                        sums.cross, weight, to.mean(), from.state().mean());
            }

            @Override
            public void onState(int t, FilterStep filtered, Gaussian state) {
                observation.add(state.mean(), sequence[t]);
                SmallMatrixOps.add(observation.inputs, 1, state.covariance());
                if (t == 0) {
                    initial.add(new double[] {1}, state.mean());
                    SmallMatrixOps.add(initial.outputs, 1, state.covariance());
                }
            }
        });
    }
}

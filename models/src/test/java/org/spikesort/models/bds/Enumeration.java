package org.spikesort.models.bds;

import java.util.Arrays;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;

/** The exact posterior of a short sequence, with no recursion: for every history, one Gaussian over all its states. */
final class Enumeration {
    final double logLikelihood;

    /** For each step and switch: its probability, and with that weight, the second moment of all states. */
    final double[][] switches;

    final RealMatrix[][] moments;
    final RealVector mean;
    final RealMatrix covariance;

    Enumeration(Bds system, double[][] sequence) {
        int steps = sequence.length;
        int size = system.getStateDimension();
        RealVector observed = new ArrayRealVector(
                Arrays.stream(sequence).flatMapToDouble(Arrays::stream).toArray());
        RealMatrix observationMatrix = createBlockDiagonal(toMatrix(system.observation(), size), steps);
        RealMatrix noise =
                createBlockDiagonal(toMatrix(system.observationNoise(), system.getObservationDimension()), steps);
        RealMatrix stateNoise = createBlockDiagonal(toMatrix(system.stateNoise(), size), steps);
        stateNoise.setSubMatrix(toMatrix(system.initial().covariance(), size).getData(), 0, 0);
        RealVector start = new ArrayRealVector(Arrays.copyOf(system.initial().mean(), steps * size));
        switches = new double[steps][system.switches()];
        moments = new RealMatrix[steps][system.switches()];
        RealMatrix second = stateNoise.scalarMultiply(0);
        for (RealMatrix[] row : moments) {
            Arrays.fill(row, second);
        }
        RealVector first = start.mapMultiply(0);
        double total = 0;
        for (int history = 0; history < Math.pow(system.switches(), steps - 1); history++) {
            int[] path = new int[steps];
            double weight = 1;
            RealMatrix difference = MatrixUtils.createRealIdentityMatrix(steps * size);
            for (int t = 1, rest = history; t < steps; t++, rest /= system.switches()) {
                path[t] = rest % system.switches();
                weight *= system.prior()[path[t]];
                difference.setSubMatrix(
                        toMatrix(system.transitions()[path[t]], size)
                                .scalarMultiply(-1)
                                .getData(),
                        t * size,
                        (t - 1) * size);
            }
            RealMatrix propagation = MatrixUtils.inverse(difference);
            RealMatrix prior = propagation.multiply(stateNoise).multiply(propagation.transpose());
            LUDecomposition marginal = new LUDecomposition(observationMatrix
                    .multiply(prior)
                    .multiply(observationMatrix.transpose())
                    .add(noise));
            RealVector innovation = observed.subtract(observationMatrix.operate(propagation.operate(start)));
            weight *= Math.exp(-0.5 * innovation.dotProduct(marginal.getSolver().solve(innovation)))
                    / Math.sqrt(marginal.getDeterminant() * Math.pow(2 * Math.PI, observed.getDimension()));
            RealMatrix gain = prior.multiply(observationMatrix.transpose())
                    .multiply(marginal.getSolver().getInverse());
            RealVector posteriorMean = propagation.operate(start).add(gain.operate(innovation));
            RealMatrix moment = prior.subtract(gain.multiply(observationMatrix).multiply(prior))
                    .add(posteriorMean.outerProduct(posteriorMean))
                    .scalarMultiply(weight);
            total += weight;
            first = first.add(posteriorMean.mapMultiply(weight));
            second = second.add(moment);
            for (int t = 1; t < steps; t++) {
                switches[t][path[t]] += weight;
                moments[t][path[t]] = moments[t][path[t]].add(moment);
            }
        }
        for (int t = 1; t < steps; t++) {
            for (int k = 0; k < system.switches(); k++) {
                switches[t][k] /= total;
                moments[t][k] = moments[t][k].scalarMultiply(1 / total);
            }
        }
        switches[0] = system.prior();
        logLikelihood = Math.log(total);
        mean = first.mapDivide(total);
        covariance = second.scalarMultiply(1 / total).subtract(mean.outerProduct(mean));
    }

    static RealMatrix toMatrix(double[] values, int columns) {
        double[][] rows = new double[values.length / columns][];
        Arrays.setAll(rows, row -> Arrays.copyOfRange(values, row * columns, (row + 1) * columns));
        return MatrixUtils.createRealMatrix(rows);
    }

    /** Returns the row-major {@code size} x {@code size} block for the steps {@code row} and {@code column}. */
    static double[] extractBlock(RealMatrix fullMatrix, int row, int column, int size) {
        RealMatrix block =
                fullMatrix.getSubMatrix(row * size, (row + 1) * size - 1, column * size, (column + 1) * size - 1);
        return Arrays.stream(block.getData()).flatMapToDouble(Arrays::stream).toArray();
    }

    private static RealMatrix createBlockDiagonal(RealMatrix block, int count) {
        RealMatrix fullMatrix =
                MatrixUtils.createRealMatrix(count * block.getRowDimension(), count * block.getColumnDimension());
        for (int i = 0; i < count; i++) {
            fullMatrix.setSubMatrix(block.getData(), i * block.getRowDimension(), i * block.getColumnDimension());
        }
        return fullMatrix;
    }
}

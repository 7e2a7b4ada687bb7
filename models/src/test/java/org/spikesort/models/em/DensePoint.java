package org.spikesort.models.em;

import java.util.Random;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.MultivariateNormalDistribution;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;

/** A data point with explicit atoms and unit noise, whose joints can be computed without a Gram matrix. */
record DensePoint(
        int elements,
        int shifts,
        RealVector[] atoms,
        RealVector data,
        float priorVariance,
        float[] scores,
        float[] energies)
        implements Candidates {
    private static final int DIMENSIONS = 12;

    /** Draws atoms of standard deviation {@code atomScale}, and data that holds the first {@code causes} elements. */
    static DensePoint createRandom(
            long seed, int elements, int shifts, int causes, double atomScale, float priorVariance) {
        Random random = new Random(seed);
        RealVector[] atoms = IntStream.range(0, elements * shifts)
                .mapToObj(atom -> drawNoise(random).mapMultiply(atomScale))
                .toArray(RealVector[]::new);
        RealVector data = drawNoise(random);
        for (int element = 0; element < causes; element++) {
            data = data.combine(1, random.nextBoolean() ? 1 : -2, atoms[element * shifts + random.nextInt(shifts)]);
        }
        float[] scores = new float[atoms.length];
        float[] energies = new float[atoms.length];
        for (int atom = 0; atom < atoms.length; atom++) {
            scores[atom] = (float) atoms[atom].dotProduct(data);
            energies[atom] = (float) atoms[atom].dotProduct(atoms[atom]);
        }
        return new DensePoint(elements, shifts, atoms, data, priorVariance, scores, energies);
    }

    private static RealVector drawNoise(Random random) {
        return new ArrayRealVector(IntStream.range(0, DIMENSIONS)
                .mapToDouble(d -> random.nextGaussian())
                .toArray());
    }

    /** The log joint of a state relative to the silent state, from the Gaussian density of the data given the state. */
    double computeLogJoint(int[] active, int[] levels) {
        double logOdds = 0;
        for (int i = 0; i < active.length; i++) {
            logOdds += logOdds(active[i] / shifts, levels[i]);
        }
        double density = new MultivariateNormalDistribution(
                        null,
                        computeMean(active, levels).toArray(),
                        computeCovariance(active, levels).getData())
                .density(data.toArray());
        return logOdds + Math.log(density) + (DIMENSIONS * Math.log(2 * Math.PI) + data.dotProduct(data)) / 2;
    }

    RealVector computeMean(int[] active, int[] levels) {
        RealVector mean = new ArrayRealVector(DIMENSIONS);
        for (int i = 0; i < active.length; i++) {
            mean.combineToSelf(1, value(0, levels[i]), atoms[active[i]]);
        }
        return mean;
    }

    RealMatrix computeCovariance(int[] active, int[] levels) {
        RealMatrix covariance = MatrixUtils.createRealIdentityMatrix(DIMENSIONS);
        for (int i = 0; i < active.length; i++) {
            RealVector atom = atoms[active[i]];
            covariance = covariance.add(atom.outerProduct(atom).scalarMultiply(variance(0, levels[i])));
        }
        return covariance;
    }

    @Override
    public int levels() {
        return 2;
    }

    @Override
    public void gramRow(int atom, float[] row) {
        for (int other = 0; other < atoms.length; other++) {
            row[other] = (float) atoms[atom].dotProduct(atoms[other]);
        }
    }

    @Override
    public float logOdds(int element, int level) {
        return -2 - 0.1f * element - level;
    }

    @Override
    public float value(int element, int level) {
        return level == 0 ? 1 : -2;
    }

    @Override
    public float variance(int element, int level) {
        return priorVariance * (1 + level);
    }
}

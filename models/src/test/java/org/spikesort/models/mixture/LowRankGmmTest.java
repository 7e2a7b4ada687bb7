package org.spikesort.models.mixture;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Comparator;
import java.util.List;
import java.util.Random;
import org.apache.commons.math3.distribution.MultivariateNormalDistribution;
import org.apache.commons.math3.linear.MatrixUtils;
import org.apache.commons.math3.linear.RealMatrix;
import org.apache.commons.math3.linear.RealVector;
import org.junit.jupiter.api.Test;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.compute.matrix.Matrix;
import org.spikesort.models.em.Batches;
import org.spikesort.models.em.IterationSettings;
import org.spikesort.models.em.Schedule;
import org.spikesort.models.em.Trainer;
import org.spikesort.models.mixture.LowRankGmm.Component;

class LowRankGmmTest {
    private static final double SIGMA = 0.5;
    private static final List<Component> TRUTH = List.of(
            new Component(0.3, Matrix.of(new float[] {0.6f, 0.8f, 0, 0}, 1, 4), new double[] {9}),
            new Component(0.7, Matrix.of(new float[] {0, 0, 1, 0, 0.8f, 0, 0, -0.6f}, 2, 4), new double[] {6, 2}));

    @Test
    void matchesFullCovarianceEStepAndPosteriorMean() {
        Random random = new Random(1);
        CentredGroups pairs = CentredGroups.centreGroups(drawGroups(40, 2, random), 2);
        LowRankGmm mixture = new LowRankGmm(TRUTH, SIGMA);
        Matrix denoised = mixture.denoise(pairs).points();
        double logJoint = 0;
        for (int g = 0; g < pairs.getGroupCount(); g++) {
            // The difference of a pair, divided by sqrt(2), is one draw of its component.
            RealVector residual = toVector(pairs.getGroupResiduals(g).copyRow(0));
            double[] point = residual.mapMultiply(Math.sqrt(2)).toArray();
            Component best = TRUTH.stream()
                    .max(Comparator.comparingDouble(component -> computeJoint(component, point)))
                    .orElseThrow();
            logJoint += Math.log(computeJoint(best, point));
            RealVector mean = computeCovariance(best, 0)
                    .multiply(MatrixUtils.inverse(computeCovariance(best, SIGMA)))
                    .operate(residual)
                    .add(toVector(pairs.means().copyRow(g)));
            assertArrayEquals(mean.toArray(), toVector(denoised.copyRow(2 * g)).toArray(), 1e-4);
        }
        LowRankGmmEm model = new LowRankGmmEm(SIGMA, 2, 0);
        assertEquals(logJoint, model.freeEnergy(model.expect(mixture, pairs, IterationSettings.PLAIN)), 1e-3);
    }

    @Test
    void trainingNeverLowersTheFreeEnergyAndFindsTheComponents() {
        Random random = new Random(2);
        List<CentredGroups> batches = List.of(
                CentredGroups.centreGroups(drawGroups(600, 8, random), 8),
                CentredGroups.centreGroups(drawGroups(600, 8, random), 8));
        LowRankGmmEm model = new LowRankGmmEm(SIGMA, 2, 0);
        Runner runner = Runner.threads(2);
        Trainer.Fit<LowRankGmm, ?> fit = new Trainer(runner, Progress.NONE, "")
                .train(
                        model,
                        model.initialiseMixture(batches, 2, random, runner),
                        Batches.of(batches),
                        Schedule.plain(12));
        for (int i = 1; i < 12; i++) {
            assertTrue(fit.freeEnergies().get(i) >= fit.freeEnergies().get(i - 1) - 0.01);
        }
        List<Component> found = fit.parameters().getComponents().stream()
                .sorted(Comparator.comparingDouble(Component::prior))
                .toList();
        for (int k = 0; k < 2; k++) {
            assertEquals(TRUTH.get(k).prior(), found.get(k).prior(), 0.04);
            RealMatrix error = computeCovariance(TRUTH.get(k), 0).subtract(computeCovariance(found.get(k), 0));
            assertEquals(0, error.getFrobeniusNorm(), 0.6);
        }
    }

    private static Matrix drawGroups(int groups, int size, Random random) {
        Matrix points = Matrix.zeros(groups * size, 4);
        for (int g = 0; g < groups; g++) {
            Component component = TRUTH.get(random.nextDouble() < TRUTH.get(0).prior() ? 0 : 1);
            for (int n = g * size; n < (g + 1) * size; n++) {
                double[] values = {random.nextGaussian(), random.nextGaussian()};
                for (int d = 0; d < 4; d++) {
                    double value = g % 5 + SIGMA * random.nextGaussian();
                    for (int axis = 0; axis < component.variances().length; axis++) {
                        value += Math.sqrt(component.variances()[axis])
                                * values[axis]
                                * component.axes().get(axis, d);
                    }
                    points.values()[points.indexOf(n, d)] = (float) value;
                }
            }
        }
        return points;
    }

    private static double computeJoint(Component component, double[] point) {
        return component.prior()
                * new MultivariateNormalDistribution(
                                new double[4],
                                computeCovariance(component, SIGMA).getData())
                        .density(point);
    }

    private static RealMatrix computeCovariance(Component component, double sigma) {
        RealMatrix sum = MatrixUtils.createRealIdentityMatrix(4).scalarMultiply(sigma * sigma);
        for (int axis = 0; axis < component.variances().length; axis++) {
            RealVector direction = toVector(component.axes().copyRow(axis));
            sum = sum.add(
                    direction.outerProduct(direction).scalarMultiply(component.variances()[axis]));
        }
        return sum;
    }

    private static RealVector toVector(float[] values) {
        return MatrixUtils.createRealVector(new double[] {values[0], values[1], values[2], values[3]});
    }
}

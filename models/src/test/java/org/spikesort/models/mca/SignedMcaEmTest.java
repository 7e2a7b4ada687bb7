package org.spikesort.models.mca;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.spikesort.compute.Runner;
import org.spikesort.models.causes.Cause;
import org.spikesort.models.causes.CausesModel;
import org.spikesort.models.em.IterationSettings;
import org.spikesort.models.em.Truncation;

class SignedMcaEmTest {
    private static final SignedMcaEm EM = new SignedMcaEm(new Truncation(4, 4, 1));

    private static CausesModel createModel(Random random, double offset) {
        Cause[] causes = new Cause[4];
        for (int h = 0; h < causes.length; h++) {
            float[] element = new float[6];
            for (int d = 0; d < element.length; d++) {
                element[d] = (float) (offset + 5 * random.nextGaussian());
            }
            causes[h] = Cause.createBinary(element, 0.4);
        }
        return new CausesModel(new Mca(false), causes, 1, new float[0]);
    }

    private static double computeSquaredError(
            float[][] elements, List<SignedMcaEm.AssignedPoint> points, int dimension) {
        double error = 0;
        for (SignedMcaEm.AssignedPoint assigned : points) {
            double mean = Arrays.stream(assigned.causes())
                    .mapToDouble(h -> elements[h][dimension])
                    .reduce(0, (a, b) -> Math.abs(b) > Math.abs(a) ? b : a);
            error += Float.isNaN(assigned.point()[dimension]) ? 0 : Math.pow(assigned.point()[dimension] - mean, 2);
        }
        return error;
    }

    @Test
    void updateReducesErrorAndMatchesGridOptimum() {
        Random random = new Random(1);
        float[][] points = createModel(random, 0).sample(100, random);
        IntStream.range(0, 30).forEach(n -> points[n][n % 6] = Float.NaN);
        CausesModel start = createModel(random, 0);
        List<SignedMcaEm.AssignedPoint> assignedPoints = EM.expect(start, points, IterationSettings.PLAIN);
        float[][] elements = EM.update(start, assignedPoints, IterationSettings.PLAIN, Runner.threads(1))
                .elements();
        for (int d = 0; d < 6; d++) {
            double minError = computeSquaredError(elements, assignedPoints, d);
            assertTrue(minError < computeSquaredError(start.elements(), assignedPoints, d));
            for (int step = -300; step <= 300; step++) {
                elements[3][d] = step / 20f;
                assertTrue(computeSquaredError(elements, assignedPoints, d) > minError - 1e-3);
            }
        }
    }

    @Test
    void detectsOppositeSignsOnlyInSignedElements() {
        assertTrue(SignedMcaEm.hasOppositeSigns(createModel(new Random(1), 0)));
        assertFalse(SignedMcaEm.hasOppositeSigns(createModel(new Random(1), 30)));
    }
}

package org.spikesort.models.mca;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.spikesort.compute.Runner;
import org.spikesort.compute.mca.MaxAbsTopTwo;
import org.spikesort.models.causes.CausesModel;
import org.spikesort.models.em.IterationSettings;
import org.spikesort.models.em.Model;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.sparse.DataMatrices;
import org.spikesort.models.sparse.PosteriorSummary;
import org.spikesort.models.sparse.SparseEncoder;

/**
 * EM for binary MCA whose elements have both signs. Where two values are nearly equal and opposite, the likelihood is
 * discontinuous as their magnitudes cross. An M-step with fixed winners ignores that discontinuity and oscillates
 * across it. This one fixes each point's probable causes instead, and sets one value at a time to its exact optimum,
 * with the winners that follow from it. The priors are not updated.
 */
record SignedMcaEm(Truncation truncation) implements Model<CausesModel, float[][], List<SignedMcaEm.AssignedPoint>> {
    /** A value's sign is significant if its magnitude exceeds this many noise standard deviations. */
    private static final double SIGN_THRESHOLD_STD = 2;

    private static final int SWEEPS = 2;

    /** A point with the indices of the causes whose posterior probability exceeds 0.5. */
    record AssignedPoint(float[] point, int[] causes, double logLikelihood) implements Serializable {}

    /** An observed value in one dimension, and the value that wins there without the cause being updated. */
    private record CompetingValue(float observation, float competitor) {}

    /** Returns whether two elements have significant, opposite signs in any dimension. */
    static boolean hasOppositeSigns(CausesModel model) {
        double threshold = SIGN_THRESHOLD_STD * model.sigma();
        return IntStream.range(0, model.pointLength())
                .mapToObj(d -> IntStream.range(0, model.size())
                        .mapToDouble(h -> model.element(h)[d])
                        .summaryStatistics())
                .anyMatch(range -> range.getMin() < -threshold && range.getMax() > threshold);
    }

    @Override
    public List<AssignedPoint> expect(CausesModel model, float[][] points, IterationSettings settings) {
        SparseEncoder encoder = model.coder(truncation);
        List<AssignedPoint> assignedPoints = new ArrayList<>();
        for (float[] point : points) {
            PosteriorSummary posterior = encoder.encode(point);
            int[] causes = IntStream.range(0, model.size())
                    .filter(h -> posterior.probabilities()[h] > 0.5)
                    .toArray();
            assignedPoints.add(new AssignedPoint(point, causes, posterior.logLikelihood()));
        }
        return assignedPoints;
    }

    @Override
    public List<AssignedPoint> merge(List<AssignedPoint> earlier, List<AssignedPoint> later) {
        earlier.addAll(later);
        return earlier;
    }

    @Override
    public double freeEnergy(List<AssignedPoint> points) {
        return points.stream()
                .mapToDouble(AssignedPoint::logLikelihood)
                .average()
                .orElseThrow();
    }

    @Override
    public CausesModel update(CausesModel old, List<AssignedPoint> points, IterationSettings settings, Runner runner) {
        List<List<AssignedPoint>> pointsByCause = Stream.<List<AssignedPoint>>generate(ArrayList::new)
                .limit(old.size())
                .toList();
        points.forEach(assigned ->
                Arrays.stream(assigned.causes).forEach(h -> pointsByCause.get(h).add(assigned)));
        List<float[]> valuesByDimension = runner.map(old.pointLength(), d -> fitDimension(old, d, pointsByCause));
        float[][] elements = new float[old.size()][old.pointLength()];
        double error = 0;
        double energy = 0;
        long observed = 0;
        for (int d = 0; d < valuesByDimension.size(); d++) {
            for (int h = 0; h < elements.length; h++) {
                elements[h][d] = valuesByDimension.get(d)[h];
            }
            for (AssignedPoint assigned : points) {
                double observation = assigned.point[d];
                if (!Double.isNaN(observation)) {
                    double residual = observation
                            - findMaxAbsValue(valuesByDimension.get(d), assigned.causes, MaxAbsTopTwo.NO_ELEMENT);
                    error += residual * residual;
                    energy += observation * observation;
                    observed++;
                }
            }
        }
        return old.with(elements, DataMatrices.estimateSigma(error, energy, observed, old.sigma()), old.leak());
    }

    /** Returns every element's new value in {@code dimension}, by coordinate descent. */
    private static float[] fitDimension(CausesModel old, int dimension, List<List<AssignedPoint>> pointsByCause) {
        float[] values = new float[old.size()];
        for (int h = 0; h < values.length; h++) {
            values[h] = old.element(h)[dimension];
        }
        for (int updateIndex = 0; updateIndex < SWEEPS * values.length; updateIndex++) {
            int h = updateIndex % values.length;
            List<CompetingValue> competingValues = pointsByCause.get(h).stream()
                    .filter(assigned -> !Float.isNaN(assigned.point[dimension]))
                    .map(assigned ->
                            new CompetingValue(assigned.point[dimension], findMaxAbsValue(values, assigned.causes, h)))
                    .sorted(Comparator.comparingDouble(competing -> Math.abs(competing.competitor)))
                    .toList();
            values[h] = findOptimalValue(competingValues, values[h]);
        }
        return values;
    }

    /** Returns the value of largest magnitude among {@code causes}, omitting {@code excludedCause}. */
    private static float findMaxAbsValue(float[] values, int[] causes, int excludedCause) {
        float winner = 0;
        for (int h : causes) {
            winner = h != excludedCause && Math.abs(values[h]) > Math.abs(winner) ? values[h] : winner;
        }
        return winner;
    }

    /**
     * Returns the value of least squared error, or {@code old} if winning never reduces the error. Between two
     * consecutive competitors' magnitudes a value wins the same observations, so the optimum is their mean, clamped to
     * that interval.
     *
     * @param competingValues sorted by ascending competitor magnitude
     */
    private static float findOptimalValue(List<CompetingValue> competingValues, float old) {
        float best = old;
        double maxGain = 0;
        double sum = 0;
        double competitorError = 0;
        for (int winCount = 1; winCount <= competingValues.size(); winCount++) {
            CompetingValue competing = competingValues.get(winCount - 1);
            sum += competing.observation;
            competitorError += competing.competitor * (competing.competitor - 2.0 * competing.observation);
            float low = Math.nextUp(Math.abs(competing.competitor));
            float high = winCount < competingValues.size()
                    ? Math.nextDown(Math.abs(competingValues.get(winCount).competitor))
                    : Float.MAX_VALUE;
            float value = (float) Math.copySign(Math.max(low, Math.min(high, Math.abs(sum) / winCount)), sum);
            double gain = competitorError - value * ((double) winCount * value - 2 * sum);
            if (low <= high && gain > maxGain) {
                maxGain = gain;
                best = value;
            }
        }
        return best;
    }
}

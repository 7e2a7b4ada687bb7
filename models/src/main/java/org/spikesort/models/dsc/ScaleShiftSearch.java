package org.spikesort.models.dsc;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.spikesort.compute.Runner;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.linear.DictionaryShape;
import org.spikesort.models.sparse.PosteriorSummary;

/**
 * Replaces each element by a rescaled or shifted copy if that raises the likelihood. EM takes small steps, so it cannot
 * escape a local optimum in which an element is used at the wrong member of Phi, or is off centre and cannot represent
 * some positions.
 */
record ScaleShiftSearch(DscParameters dictionary, Truncation truncation, float[][] points) implements Serializable {
    private static final int MAX_SCALES = 6;

    /** The minimum gain in log likelihood, summed over the points, for a variant to be accepted as significant. */
    private static final double MIN_GAIN_NATS = 5;

    private record ScoredVariant(float[] waveform, double logLikelihood) {}

    /**
     * Returns the dictionary with each element's best variant. If no variant is better and there are several shifts,
     * all elements are centred at once, since their duplicate waveforms may compensate for each other. With one shift
     * the dictionary is then returned unchanged.
     */
    DscParameters findBestVariant(Runner runner) {
        DictionaryShape shape = dictionary.getShape();
        PosteriorSummary[] summaries =
                Arrays.stream(points).map(dictionary.coder(truncation)::encode).toArray(PosteriorSummary[]::new);
        // // A shift can also improve points that other elements currently explain.
        float[][][] activePoints = new float[shape.elements()][][];
        Arrays.setAll(
                activePoints,
                h -> IntStream.range(0, points.length)
                        .filter(n -> shape.shifts() > 1 || summaries[n].probabilities()[h] > 0.5)
                        .mapToObj(n -> points[n])
                        .toArray(float[][]::new));
        float[] weights = shape.joinElements(runner.map(activePoints.length, h -> findBestVariant(h, activePoints[h]))
                .toArray(float[][]::new));
        if (!Arrays.equals(weights, dictionary.getWeights())) {
            return dictionary.withWeights(weights);
        }
        return shape.shifts() == 1
                ? dictionary
                : dictionary.withWeights(shape.joinElements(Arrays.stream(dictionary.elements())
                        .map(this::centreWaveform)
                        .toArray(float[][]::new)));
    }

    private float[] findBestVariant(int element, float[][] activePoints) {
        DictionaryShape shape = dictionary.getShape();
        float[] original = dictionary.element(element);
        ScoredVariant best = evaluateVariant(element, original, activePoints);
        for (double scale : listScales()) {
            best = selectBetter(
                    best, evaluateVariant(element, shiftAndScale(shape, original, 0, (float) scale), activePoints));
        }
        if (shape.shifts() > 1) {
            best = optimiseShift(element, best);
            best = selectBetter(
                    best, optimiseShift(element, evaluateVariant(element, centreWaveform(best.waveform()), points)));
        }
        return best.waveform();
    }

    /** Returns the ratios between the members of Phi, those closest to 1 in magnitude first. */
    private List<Double> listScales() {
        float[] values = dictionary.getValues();
        return IntStream.range(0, values.length * values.length)
                .mapToDouble(i -> values[i / values.length] / values[i % values.length])
                .filter(scale -> scale != 1)
                .distinct()
                .boxed()
                .sorted(Comparator.comparingDouble(scale -> Math.max(Math.abs(scale), 1 / Math.abs(scale))))
                .limit(MAX_SCALES)
                .toList();
    }

    /** Shifts a waveform one frame at a time while the log likelihood increases. */
    private ScoredVariant optimiseShift(int element, ScoredVariant start) {
        ScoredVariant best = start;
        for (int direction = -1; direction <= 1 && best.equals(start); direction += 2) {
            for (int shiftCount = 1; shiftCount < dictionary.getShape().shifts(); shiftCount++) {
                ScoredVariant next = evaluateVariant(
                        element, shiftAndScale(dictionary.getShape(), best.waveform(), direction, 1), points);
                if (selectBetter(best, next).equals(best)) {
                    break;
                }
                best = next;
            }
        }
        return best;
    }

    /**
     * Returns the highest-energy segment of {@code waveform}, centred and with the rest zeroed. An off-centre element
     * learns a second copy at its other end, for the positions that it cannot represent.
     */
    private float[] centreWaveform(float[] waveform) {
        DictionaryShape shape = dictionary.getShape();
        int middle = waveform.length / shape.channels() / 2;
        int halfWidth = (shape.shifts() + 1) / 2;
        int peakFrame = IntStream.rangeClosed(0, 2 * middle)
                .boxed()
                .max(Comparator.comparingDouble(frame -> IntStream.range(0, waveform.length)
                        .mapToDouble(i -> waveform[i]
                                * waveform[i]
                                * Math.max(0, halfWidth - Math.abs(i / shape.channels() - frame)))
                        .sum()))
                .orElse(middle);
        float[] centred = shiftAndScale(shape, waveform, middle - peakFrame, 1);
        for (int i = 0; i < centred.length; i++) {
            centred[i] = Math.abs(i / shape.channels() - middle) < halfWidth ? centred[i] : 0;
        }
        return centred;
    }

    /** Returns an element that holds {@code waveform}, multiplied by {@code scale} and delayed by {@code frames}. */
    static float[] shiftAndScale(DictionaryShape shape, float[] waveform, int frames, float scale) {
        float[] element = new float[shape.getElementLength()];
        int targetOffset = Math.max(0, frames * shape.channels());
        int sourceOffset = Math.max(0, -frames * shape.channels());
        Kernels.BEST.addScaled(
                element,
                targetOffset,
                Math.min(element.length - targetOffset, waveform.length - sourceOffset),
                waveform,
                sourceOffset,
                scale);
        return element;
    }

    private ScoredVariant evaluateVariant(int element, float[] waveform, float[][] evaluationPoints) {
        float[] weights = dictionary.getWeights().clone();
        System.arraycopy(waveform, 0, weights, element * waveform.length, waveform.length);
        Encoder encoder = new Encoder(dictionary.withWeights(weights), truncation, 0);
        double sum = 0;
        for (float[] point : evaluationPoints) {
            encoder.encode(point, 0);
            sum += encoder.getLogLikelihood();
        }
        return new ScoredVariant(waveform, sum);
    }

    private static ScoredVariant selectBetter(ScoredVariant current, ScoredVariant candidate) {
        return candidate.logLikelihood() > current.logLikelihood() + MIN_GAIN_NATS ? candidate : current;
    }
}

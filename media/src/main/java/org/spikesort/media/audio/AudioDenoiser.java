package org.spikesort.media.audio;

import java.util.Arrays;
import java.util.List;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.models.dsc.Discrete;
import org.spikesort.models.dsc.DscParameters;
import org.spikesort.models.em.Schedule;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.linear.DictionaryShape;
import org.spikesort.models.sparse.Fitter;
import org.spikesort.models.sparse.SparseModel;

/**
 * Removes stationary noise from one channel. A sparse code with few discrete values reconstructs audio only coarsely,
 * so DSC's posterior mean guides a Wiener filter, with more weight the closer the model's residual is to the noise
 * power.
 */
public record AudioDenoiser(long seed, Runner runner, Progress progress) {
    private static final int ELEMENT_COUNT = 100;
    private static final float[] VALUES = {-2, -1, 1, 2};
    private static final Truncation TRUNCATION =
            new Truncation(8, 5, 1).withMargin(5).preselectingInTurn();
    private static final int WINDOWS_PER_SECOND = 125;
    private static final int MAX_WINDOW_LENGTH = 256;
    private static final int MAX_POINTS = 8000;
    private static final int ITERATIONS = 20;
    private static final int OVERLAP = 8;

    /** The guide's weight for a model whose residual is only the noise. */
    private static final double MAX_GUIDE_WEIGHT = 0.5;

    /**
     * A model's estimate of a signal.
     *
     * @param whitened the estimate after {@link NoiseSpectrum#whitenSamples}
     * @param residualPowerRatio the ratio of the model's residual power to the noise power
     */
    public record Guide(float[] whitened, double residualPowerRatio) {
        public double computeWeight() {
            return MAX_GUIDE_WEIGHT / Math.max(1, residualPowerRatio);
        }
    }

    /** Computes a guide with a dictionary learned from the noisy {@code samples} themselves, after whitening. */
    public Guide learnGuide(float[] samples, int rateHz, NoiseSpectrum noise) {
        float[] whitenedSamples = noise.whitenSamples(samples);
        int length = Math.min(MAX_WINDOW_LENGTH, rateHz / WINDOWS_PER_SECOND);
        float[][] points =
                AudioWindows.sampleWindows(List.of(new AudioWindows(whitenedSamples, length, 1)), MAX_POINTS);
        SparseModel model = new Fitter(TRUNCATION, seed, runner, progress)
                .follow(
                        new Discrete(DictionaryShape.dsc(ELEMENT_COUNT, length), VALUES),
                        Schedule.plain(ITERATIONS),
                        points)
                .model();
        return new Guide(reconstructSignal(whitenedSamples, model, TRUNCATION), model.sigma() * model.sigma());
    }

    /** Computes a guide with a {@code model} that was learned from other audio at {@code modelRateHz}. */
    public Guide computeGuide(
            DscParameters model,
            Truncation truncation,
            int modelRateHz,
            float[] samples,
            int rateHz,
            NoiseSpectrum noise) {
        double signalRms = Math.sqrt(Math.max(
                Math.pow(AudioClip.computeRms(samples), 2) - Math.pow(noise.computeSigma(), 2),
                Math.pow(noise.computeSigma() / 10, 2)));
        double relativeNoiseStd = noise.computeSigma() / signalRms;
        double sigma = Math.hypot(model.sigma(), relativeNoiseStd);
        DscParameters noisyModel =
                new DscParameters(model.getShape(), model.getValues(), model.getWeights(), model.getPriors(), sigma);
        float[] modelInput = AudioClip.createMono(AudioClip.scaleSamples(samples, 1 / signalRms), rateHz)
                .resampleTo(modelRateHz)
                .channels()[0];
        float[] reconstruction = AudioClip.createMono(
                        reconstructSignal(modelInput, noisyModel, truncation), modelRateHz)
                .resampleTo(rateHz)
                .channels()[0];
        return new Guide(
                noise.whitenSamples(AudioClip.scaleSamples(Arrays.copyOf(reconstruction, samples.length), signalRms)),
                Math.pow(sigma / relativeNoiseStd, 2));
    }

    private float[] reconstructSignal(float[] samples, SparseModel model, Truncation truncation) {
        return new AudioWindows(samples, model.pointLength(), Math.max(1, model.pointLength() / OVERLAP))
                .encode(model, truncation, (code, window) -> {}, runner, progress);
    }
}

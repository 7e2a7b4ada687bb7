package org.spikesort.experiments.audio;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.spikesort.compute.Progress;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.experiments.Experiment;
import org.spikesort.experiments.Experiment.Request;
import org.spikesort.experiments.Outcome;
import org.spikesort.experiments.Preconditions;
import org.spikesort.media.audio.AudioClip;
import org.spikesort.media.audio.AudioDenoiser;
import org.spikesort.media.audio.AudioIo;
import org.spikesort.media.audio.Cochleagram;
import org.spikesort.media.audio.NoiseSpectrum;
import org.spikesort.report.plot.Figure;

/** Measures {@code audio denoise} on clean speech with added noise, and its Wiener filter and DSC guide separately. */
final class SpeechDenoising implements Experiment.Method {
    private static final double PAUSE_SECONDS = 0.15;

    /** Coloured noise is white noise through a one-pole low-pass filter with this pole. */
    private static final float LOW_PASS_POLE = 0.9f;

    private record Condition(int snrDb, boolean coloured) {}

    @Override
    public Outcome run(Request request) {
        AudioClip speech =
                concatenateClips(Corpus.listFiles(request), request.full() ? 60 : 10, new Random(request.seed()));
        float[] clean = speech.channels()[0];
        Preconditions.require(AudioClip.computeRms(clean) > 0, "The sounds are silent. Give speech.");
        Map<String, Object> metrics = new LinkedHashMap<>();
        metrics.put("seconds", Outcome.rounded((double) clean.length / speech.rateHz()));
        Figure figure = new Figure();
        addCochleagram(figure, "Clean", clean, speech);
        List<Condition> conditions = List.of(
                new Condition(0, false), new Condition(10, false), new Condition(20, false), new Condition(10, true));
        for (Condition condition : conditions) {
            request.progress().update("Denoising", conditions.indexOf(condition), conditions.size());
            float[] noisy = addNoise(clean, condition, new Random(request.seed()));
            NoiseSpectrum noise = NoiseSpectrum.estimateSpectrum(noisy, speech.rateHz());
            AudioDenoiser.Guide guide = new AudioDenoiser(request.seed(), request.runner(), Progress.NONE)
                    .learnGuide(noisy, speech.rateHz(), noise);
            float[] denoised = noise.applyWienerFilter(noisy, guide.whitened(), guide.computeWeight());
            Map<String, Object> snrs = new LinkedHashMap<>();
            snrs.put("denoised_db", Outcome.rounded(AudioClip.computeSnrDb(clean, denoised)));
            snrs.put(
                    "filter_alone_db",
                    Outcome.rounded(
                            AudioClip.computeSnrDb(clean, noise.applyWienerFilter(noisy, guide.whitened(), 0))));
            snrs.put(
                    "guide_alone_db",
                    Outcome.rounded(
                            AudioClip.computeSnrDb(clean, noise.applyWienerFilter(noisy, guide.whitened(), 1))));
            String name = (condition.coloured ? "coloured_" : "white_") + condition.snrDb + "_db";
            metrics.put(name, snrs);
            if (condition.snrDb == 0) {
                addCochleagram(figure, "With white noise of the same power", noisy, speech);
                addCochleagram(figure, "Denoised", denoised, speech);
            }
        }
        return new Outcome(metrics, Map.of("denoising.png", figure::writePng));
    }

    /** Concatenates random files at unit RMS and the first file's rate, separated by pauses, up to {@code seconds}. */
    private static AudioClip concatenateClips(List<Path> files, int seconds, Random random) {
        List<Path> remaining = new ArrayList<>(files);
        int rateHz = AudioIo.read(files.get(0)).rateHz();
        float[] samples = new float[seconds * rateHz];
        int end = 0;
        while (!remaining.isEmpty() && end < samples.length) {
            AudioClip sound = AudioIo.read(remaining.remove(random.nextInt(remaining.size())));
            float[] part = sound.resampleTo(rateHz).downmixChannels();
            float scale = AudioClip.computeRms(part) > 0 ? (float) (1 / AudioClip.computeRms(part)) : 0;
            Kernels.BEST.addScaled(samples, end, Math.min(part.length, samples.length - end), part, 0, scale);
            end += part.length + (int) (PAUSE_SECONDS * rateHz);
        }
        return AudioClip.createMono(Arrays.copyOf(samples, Math.min(end, samples.length)), rateHz);
    }

    private static float[] addNoise(float[] clean, Condition condition, Random random) {
        float[] noise = new float[clean.length];
        IntStream.range(0, noise.length)
                .forEach(i -> noise[i] = (float) random.nextGaussian()
                        + (condition.coloured && i > 0 ? LOW_PASS_POLE * noise[i - 1] : 0));
        float[] noisy = clean.clone();
        double scale =
                AudioClip.computeRms(clean) / AudioClip.computeRms(noise) * Math.pow(10, -condition.snrDb / 20.0);
        Kernels.BEST.addScaled(noisy, 0, noisy.length, noise, 0, (float) scale);
        return noisy;
    }

    private static void addCochleagram(Figure figure, String label, float[] samples, AudioClip speech) {
        float[] start = Arrays.copyOf(samples, Math.min(samples.length, 4 * speech.rateHz()));
        figure.addRow(
                180,
                AudioPlots.createCochleagramPanel(label, Cochleagram.computeFrames(start, speech.rateHz()), 0, 25));
    }
}

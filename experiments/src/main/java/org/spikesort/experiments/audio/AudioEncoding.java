package org.spikesort.experiments.audio;

import static org.spikesort.experiments.Preconditions.require;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.experiments.Outcome;
import org.spikesort.io.array.Npy;
import org.spikesort.io.files.AtomicOutput;
import org.spikesort.io.text.CsvWriter;
import org.spikesort.media.audio.AudioClip;
import org.spikesort.media.audio.AudioFrontEnd;
import org.spikesort.media.audio.AudioIo;
import org.spikesort.media.audio.AudioWindows;
import org.spikesort.media.audio.Cochleagram;
import org.spikesort.report.plot.Figure;

/** Encodes an audio clip as activations of a model's elements. */
public final class AudioEncoding {
    /** Activations with a lower posterior probability are omitted from {@code code.csv}. */
    private static final double MIN_PROBABILITY = 0.05;

    private record Activation(int window, int element, int shift, float value, float probability) {}

    private AudioEncoding() {}

    /** Returns the activations of {@code sound}, and the waveform or cochleagram reconstructed from them. */
    public static Outcome encode(Listener audioModel, AudioClip sound, Runner runner, Progress progress) {
        AudioFrontEnd frontEnd = audioModel.hearing();
        float[] waveform = frontEnd.prepareWaveform(sound);
        require(
                AudioClip.computeRms(waveform) > 0,
                "The sound is silent, or its channels cancel. There is nothing to encode.");
        AudioWindows windows = frontEnd.createWindows(waveform, frontEnd.getDefaultHop());
        List<Activation> activations = new ArrayList<>();
        float[] reconstruction = windows.encode(
                audioModel.saved().model(),
                audioModel.saved().states(),
                (code, window) -> {
                    for (int h = 0; h < code.values().length; h++) {
                        float probability = code.probabilities()[h];
                        if (probability >= MIN_PROBABILITY) {
                            activations.add(new Activation(
                                    window, h, code.shifts()[h], code.values()[h] / probability, probability));
                        }
                    }
                },
                runner,
                progress);
        Map<String, Object> metrics = new LinkedHashMap<>();
        metrics.put("rate_hz", frontEnd.rateHz());
        metrics.put("windows", windows.getWindowCount());
        metrics.put("level", Outcome.rounded(AudioClip.computeRms(waveform)));
        metrics.put(
                "crowdedness",
                Outcome.rounded(activations.stream()
                                .mapToDouble(Activation::probability)
                                .sum()
                        / windows.getWindowCount()));
        metrics.put("snr_db", Outcome.rounded(AudioClip.computeSnrDb(windows.signal(), reconstruction)));
        Map<String, AtomicOutput.ContentWriter> files = new HashMap<>();
        files.put("code.csv", createCsv(activations, frontEnd.getDefaultHop() / frontEnd.getFrameRateHz()));
        files.put(
                "code.png",
                AudioPlots.addReconstruction(new Figure(), frontEnd, windows.signal(), reconstruction)::writePng);
        if (frontEnd.cochlear()) {
            files.put("cochleagram.npy", path -> Npy.write(splitFrames(windows.signal()), path));
            files.put("rebuilt.npy", path -> Npy.write(splitFrames(reconstruction), path));
        } else {
            float[][] channels = {AudioClip.scaleSamples(reconstruction, AudioClip.computeRms(waveform))};
            files.put("rebuilt.wav", AudioIo.createContent(new AudioClip(channels, frontEnd.rateHz(), sound.type())));
        }
        return new Outcome(metrics, files);
    }

    private static AtomicOutput.ContentWriter createCsv(List<Activation> activations, double hopSeconds) {
        return path -> {
            try (CsvWriter out = new CsvWriter(path, "window", "time_s", "element", "shift", "value", "probability")) {
                for (Activation each : activations) {
                    out.writeInteger(each.window)
                            .writeDecimal(each.window * hopSeconds, 6)
                            .writeInteger(each.element)
                            .writeInteger(each.shift);
                    out.writeDecimal(each.value, 3)
                            .writeDecimal(each.probability, 3)
                            .endRow();
                }
            }
        };
    }

    private static float[][] splitFrames(float[] cochleagram) {
        return AudioWindows.sampleWindows(
                List.of(new AudioWindows(cochleagram, Cochleagram.BAND_COUNT, Cochleagram.BAND_COUNT)),
                Integer.MAX_VALUE);
    }
}

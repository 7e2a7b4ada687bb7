package org.spikesort.experiments.audio;

import static org.spikesort.experiments.Preconditions.require;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.experiments.Experiment.Request;
import org.spikesort.experiments.Outcome;
import org.spikesort.experiments.sparse.ModelUse;
import org.spikesort.experiments.sparse.SavedModel;
import org.spikesort.io.Recording;
import org.spikesort.io.wav.WavReader;
import org.spikesort.media.audio.AudioClip;
import org.spikesort.media.audio.AudioFrontEnd;
import org.spikesort.media.audio.AudioIo;
import org.spikesort.media.audio.AudioWindows;
import org.spikesort.media.audio.ReceptiveFields;
import org.spikesort.models.dsc.DscParameters;
import org.spikesort.models.sparse.DataMatrices;
import org.spikesort.models.sparse.PosteriorSummary;
import org.spikesort.models.sparse.SparseModel;

/** The training audio, resampled to the lowest sampling rate among its files. */
record Corpus(AudioFrontEnd frontEnd, List<AudioWindows> clips) {
    private static final long MAX_SAMPLES = 500_000_000;

    private static final int MAX_STIMULI = 20_000;

    /** Lists the audio files of {@code request}. If it has no input, throws with the sources of suitable data sets. */
    static List<Path> listFiles(Request request) {
        require(
                !request.inputs().isEmpty(),
                "This experiment needs speech: .wav files, or directories of them. The thesis used TIMIT (LDC93S1, from the"
                        + " Linguistic Data Consortium; convert it to .wav with sox). The Free Spoken Digit Dataset, at"
                        + " https://github.com/Jakobovski/free-spoken-digit-dataset, is free.");
        return AudioIo.listFiles(request.inputs());
    }

    static Corpus read(List<Path> files, boolean cochlear, int frames, Runner runner, Progress progress) {
        List<Recording> headers = files.stream().<Recording>map(WavReader::open).toList();
        require(
                headers.stream().mapToLong(Recording::samples).sum() <= MAX_SAMPLES,
                "The sounds together exceed the limit of 500 million samples. Give fewer.");
        AudioFrontEnd frontEnd = new AudioFrontEnd(
                (int) headers.stream().mapToDouble(Recording::rateHz).min().orElseThrow(), cochlear, frames);
        List<AudioWindows> clips = new ArrayList<>();
        runner.run(
                files.size(),
                n -> frontEnd.createWindows(
                        frontEnd.prepareWaveform(AudioIo.read(files.get(n))), frontEnd.getDefaultHop()),
                windows -> {
                    clips.add(windows);
                    progress.update("Reading", clips.size(), files.size());
                });
        return new Corpus(frontEnd, clips);
    }

    /**
     * Returns up to {@code maxCount} evenly spaced windows. A model with shifts passes false for {@code overlapping}.
     */
    float[][] sampleWindows(int maxCount, boolean overlapping) {
        return AudioWindows.sampleWindows(
                overlapping
                        ? clips
                        : clips.stream()
                                .map(each -> new AudioWindows(each.signal(), each.length(), each.length()))
                                .toList(),
                maxCount);
    }

    /** Returns the longest clip that is not silent, for plotting. */
    AudioWindows selectExample() {
        return clips.stream()
                .filter(each -> DataMatrices.findMaxAbs(each.signal()) > 0)
                .reduce((a, b) -> b.getWindowCount() > a.getWindowCount() ? b : a)
                .orElseThrow();
    }

    static void requireEnoughWindows(float[][] points, int elements) {
        require(
                points.length >= 2 * elements && DataMatrices.findMaxAbs(points) > 0,
                "The sounds are silent, or give only " + points.length + " windows for " + elements + " elements. Give"
                        + " more sound: at least two windows for each element.");
    }

    /** Returns the metrics of {@code model}, which was trained on {@code points}. */
    Map<String, Object> computeMetrics(float[][] points, SparseModel model) {
        Map<String, Object> metrics = new LinkedHashMap<>();
        metrics.put("sounds", clips.size());
        metrics.put("rate_hz", frontEnd.rateHz());
        metrics.put("points", points.length);
        metrics.put("point_length", model.pointLength());
        metrics.put("elements", model.size());
        metrics.put(
                "signal_rms",
                Outcome.rounded(Math.sqrt(Arrays.stream(points)
                        .mapToDouble(point -> Math.pow(AudioClip.computeRms(point), 2))
                        .average()
                        .orElseThrow())));
        metrics.put("sigma", Outcome.rounded(model.sigma()));
        metrics.put("crowdedness", Outcome.rounded(model.crowdedness()));
        if (model instanceof DscParameters dictionary) {
            metrics.put("values", Outcome.listed(dictionary.getValues()));
            metrics.put("pi", Outcome.listed(dictionary.getPriors()[0]));
        }
        return metrics;
    }

    /** Estimates each element's receptive field, taking its posterior probability of being active as its response. */
    float[][] estimateReceptiveFields(SavedModel saved, Runner runner) {
        float[][] stimuli = sampleWindows(MAX_STIMULI, true);
        List<PosteriorSummary> codes = ModelUse.encode(saved, stimuli, runner, Progress.NONE);
        return ReceptiveFields.estimateFields(stimuli, ModelUse.rows(codes, PosteriorSummary::probabilities));
    }
}

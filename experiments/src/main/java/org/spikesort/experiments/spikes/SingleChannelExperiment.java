package org.spikesort.experiments.spikes;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.spikesort.experiments.Experiment;
import org.spikesort.experiments.Experiment.Request;
import org.spikesort.experiments.Outcome;
import org.spikesort.experiments.Preconditions;
import org.spikesort.io.Recording;
import org.spikesort.io.Recordings;
import org.spikesort.io.Spikes;
import org.spikesort.models.dsc.DscParameters;
import org.spikesort.models.sparse.DataMatrices;
import org.spikesort.sorter.Pipeline;
import org.spikesort.sorter.Settings;
import org.spikesort.sorter.SorterParameters;
import org.spikesort.sorter.preprocessing.ChannelGroup;
import org.spikesort.sorter.preprocessing.ChannelSelection;
import org.spikesort.sorter.preprocessing.PreprocessedTiles;
import org.spikesort.sorter.spikes.SpikeTrain;
import org.spikesort.sorter.thesis.ThesisMethod;
import org.spikesort.validation.scoring.GroundTruth;
import org.spikesort.validation.scoring.Scorer;
import org.spikesort.validation.simulation.Scenario;
import org.spikesort.validation.simulation.Simulation;

/**
 * The thesis's sections 2.3.3 (DSC) and 3.3.1 (iDSC): learns a dictionary on one channel, and reconstructs the signal.
 * Without an input, it simulates one channel with three neurons at the thesis's sampling rate.
 */
record SingleChannelExperiment(Settings.Model model) implements Experiment.Method {
    @Override
    public Outcome run(Request request) {
        request.requireMaxInputs(1);
        Recording recording = request.inputs().isEmpty()
                ? new Simulation(Scenario.of(1).withRate(10_000).lasting(60))
                : Recordings.open(request.inputs().get(0), request.readOptions());
        return run(recording, request);
    }

    /**
     * Runs on the first extracellular channel of {@code recording}. A {@link Simulation} is also scored against its
     * ground truth.
     */
    Outcome run(Recording recording, Request request) {
        Settings settings = Settings.DEFAULT
                .with(model)
                .withSeed(request.seed())
                .without(request.readOptions().namesChannels() ? List.of(Settings.Part.CHANNEL_ROLES) : List.of());
        Pipeline pipeline = new Pipeline(settings, SorterParameters.DEFAULT);
        ThesisMethod method = pipeline.createThesisMethod();
        ChannelSelection selection = pipeline.selectChannels(recording);
        List<ChannelGroup> groups = ChannelGroup.of(
                recording,
                method.selectContacts(selection.probe(), new ArrayList<>()),
                method.computePassBand(recording.rateHz()));
        Preconditions.require(
                !groups.isEmpty(),
                "The recording has no extracellular channel to learn from. " + String.join(" ", selection.notes()));
        PreprocessedTiles tiles = method.preprocess(groups.get(0), request.runner());
        ThesisMethod.TrainingResult learned =
                method.learnDictionary(tiles, request.full(), request.runner(), request.progress());
        ReconstructedSegment segment = ReconstructedSegment.reconstructMostActive(tiles, learned.decoder());

        Map<String, Object> metrics = computeMetrics(recording, tiles, learned, segment);
        if (recording instanceof Simulation simulation) {
            List<SpikeTrain> trains = learned.decoder()
                    .decodeSpikes(tiles, request.runner(), request.progress())
                    .trains();
            metrics.put(
                    "best_accuracy_by_cell",
                    simulation.truth().cells().stream()
                            .map(cell -> Outcome.rounded(computeBestAccuracy(cell, trains, recording.rateHz())))
                            .toList());
        }
        SingleChannelPlots plots =
                new SingleChannelPlots(recording, describeSource(recording), selection, learned, segment);
        return new Outcome(
                metrics,
                Map.of(
                        "dictionary.png",
                        plots.plotDictionary()::writePng,
                        "reconstruction.png",
                        plots.plotReconstruction()::writePng));
    }

    private static Map<String, Object> computeMetrics(
            Recording recording,
            PreprocessedTiles tiles,
            ThesisMethod.TrainingResult learned,
            ReconstructedSegment segment) {
        DscParameters dictionary = learned.decoder().dictionary();
        Map<String, Object> metrics = new LinkedHashMap<>();
        metrics.put("data", describeSource(recording));
        metrics.put("simulated", recording instanceof Simulation);
        metrics.put("channel", tiles.group().columns()[0]);
        metrics.put("windows", learned.windows());
        metrics.put("values", Outcome.listed(dictionary.getValues()));
        metrics.put("pi", Outcome.listed(dictionary.getPriors()[0]));
        metrics.put("crowdedness", Outcome.rounded(dictionary.crowdedness()));
        metrics.put("sigma_over_signal", Outcome.rounded(dictionary.sigma() / learned.signalSd()));
        metrics.put("excerpt_start_s", segment.start() / recording.rateHz());
        metrics.put("excerpt_peak", Outcome.rounded(DataMatrices.findMaxAbs(segment.signal()) / learned.signalSd()));
        metrics.put(
                "residual_peak",
                Outcome.rounded(DataMatrices.findMaxAbs(segment.computeResidual()) / learned.signalSd()));
        return metrics;
    }

    private static String describeSource(Recording recording) {
        return recording instanceof Simulation
                ? "a simulated wire. The thesis used d533101 of hc-1, from crcns.org"
                : String.join(", ", recording.origin().files());
    }

    private static double computeBestAccuracy(GroundTruth.Cell cell, List<SpikeTrain> trains, double rateHz) {
        GroundTruth truth = new GroundTruth(List.of(cell));
        return trains.stream()
                .map(SpikeTrain::samples)
                .map(times ->
                        new Spikes(new int[times.length], times, new float[times.length], new float[times.length]))
                .mapToDouble(spikes -> Scorer.score(truth, spikes, rateHz).accuracy())
                .max()
                .orElse(0);
    }
}

package org.spikesort.sorter;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.compute.StageTimer;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Probe;
import org.spikesort.io.Recording;
import org.spikesort.io.Sorting;
import org.spikesort.io.Span;
import org.spikesort.sorter.method.GroupSorting;
import org.spikesort.sorter.method.SortingMethod;
import org.spikesort.sorter.preprocessing.ChannelGroup;
import org.spikesort.sorter.preprocessing.ChannelSelection;
import org.spikesort.sorter.preprocessing.MotionEstimate;
import org.spikesort.sorter.preprocessing.MotionEstimator;
import org.spikesort.sorter.preprocessing.NoiseLevels;
import org.spikesort.sorter.preprocessing.PassBand;
import org.spikesort.sorter.preprocessing.PreprocessedTiles;
import org.spikesort.sorter.saved.ChannelGroupModel;
import org.spikesort.sorter.units.MergedUnit;
import org.spikesort.sorter.units.QualityContext;
import org.spikesort.sorter.units.SortingBuilder;

/** Sorts the spikes of a recording into units. */
public final class Sorter {
    private final Recording recording;
    private final Pipeline pipeline;
    private final SortingMethod method;
    private final MotionEstimator motionEstimator;
    private final Runner runner;
    private final StageTimer stages;
    private final SortingBuilder builder;

    /** Receives the model of each group; null if no model is requested. */
    private final @Nullable List<ChannelGroupModel> groupModels;

    /** A sorting, with the model that finds the same units in other recordings. */
    public record Learned(Sorting sorting, SortModel model) {}

    private Sorter(
            Recording recording,
            Pipeline pipeline,
            Runner runner,
            Progress progress,
            Journal journal,
            @Nullable List<ChannelGroupModel> groupModels) {
        this.recording = recording;
        this.pipeline = pipeline;
        this.runner = runner;
        this.groupModels = groupModels;
        method = pipeline.createMethod(journal);
        motionEstimator = pipeline.createMotionEstimator();
        stages = new StageTimer(progress);
        builder = new SortingBuilder(recording, pipeline.createUnitOptions(), runner);
    }

    /** Sorts with the default settings, on all cores. */
    public static Sorting sort(Recording recording) {
        return sort(
                recording, Settings.DEFAULT, Runner.threads(Runtime.getRuntime().availableProcessors()), Progress.NONE);
    }

    /** Sorts the channels of {@link Recording#probe}. The result does not depend on {@code runner}. */
    public static Sorting sort(Recording recording, Settings settings, Runner runner, Progress progress) {
        return sort(recording, settings, runner, progress, Journal.none());
    }

    /** Sorts, resuming from {@code journal} and appending to it. The result does not depend on {@code journal}. */
    public static Sorting sort(
            Recording recording, Settings settings, Runner runner, Progress progress, Journal journal) {
        Pipeline pipeline = new Pipeline(settings, SorterParameters.DEFAULT);
        return new Sorter(recording, pipeline, runner, progress, journal, null).sortRecording();
    }

    /** Sorts and also returns the learned model. {@code settings} must have the default model and preset. */
    public static Learned learn(
            Recording recording, Settings settings, Runner runner, Progress progress, Journal journal) {
        if (settings.model() != Settings.Model.IDSC || settings.preset() != Settings.Preset.DEFAULT) {
            throw new BadInputException("Only the default model can be saved. Leave out --model and --preset.");
        }
        Pipeline pipeline = new Pipeline(settings, SorterParameters.DEFAULT);
        List<ChannelGroupModel> groupModels = new ArrayList<>();
        Sorting sorting = new Sorter(recording, pipeline, runner, progress, journal, groupModels).sortRecording();
        return new Learned(sorting, new SortModel(SortModel.Rig.of(recording), pipeline, groupModels));
    }

    /** Selects the channels, and sorts each shank or tetrode independently. */
    private Sorting sortRecording() {
        stages.update("measuring noise", 0, 1);
        ChannelSelection selection = pipeline.selectChannels(recording);
        List<String> notes = new ArrayList<>(selection.notes());
        Probe probe = method.selectContacts(selection.probe(), notes);
        notes.forEach(builder::addNote);

        PassBand band = method.computePassBand(recording.rateHz());
        List<ChannelGroup> groups = ChannelGroup.of(recording, probe, band);
        for (int g = 0; g < groups.size(); g++) {
            stages.enterGroup(g, groups.size());
            sortGroup(groups.get(g));
        }
        return builder.build(probe, pipeline.describeRun(band, runner), stages);
    }

    private void sortGroup(ChannelGroup group) {
        // 1. Fit the preprocessing to the noise.
        stages.update("measuring noise", 0, 1);
        PreprocessedTiles tiles = method.preprocess(group, runner);
        if (!tiles.hasSignal()) {
            return;
        }

        // 2. Estimate and correct motion. Reassigning releases the cache of the uncorrected tiles.
        MotionEstimate estimate = motionEstimator.estimateMotion(tiles, runner, stages);
        tiles = estimate.motion().map(tiles::withMotion).orElse(tiles);
        estimate.motion().ifPresent(motion -> builder.addMotion(group, motion));

        // 3. Learn templates, infer their spikes, and group the templates into units.
        GroupSorting sorted = method.sortGroup(tiles, runner, stages);
        sorted.notes().forEach(builder::addNote);

        // 4. Separate units from background, and compute their waveforms and quality metrics.
        stages.update("measuring units", 0, 1);
        List<Span> unsorted = builder.addMaskedSpans(group, sorted.maskedSpans());
        float[] noiseSds = NoiseLevels.estimateNoiseLevels(
                tiles, unsorted, pipeline.parameters().noiseLevels(), runner);
        QualityContext context = QualityContext.of(tiles, unsorted, noiseSds, motionEstimator.isApplicable(group));
        List<MergedUnit> units = builder.getUnitCollector().addDiscoveredUnits(context, sorted.trains());

        if (groupModels != null) {
            groupModels.add(
                    ChannelGroupModel.of(tiles, noiseSds, sorted, units, motionEstimator.poolReferencePeaks(estimate)));
        }
    }
}

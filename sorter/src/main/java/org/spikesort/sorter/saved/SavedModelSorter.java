package org.spikesort.sorter.saved;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.spikesort.compute.Runner;
import org.spikesort.compute.StageTimer;
import org.spikesort.filters.Preprocessor;
import org.spikesort.filters.channels.ChannelParameters;
import org.spikesort.filters.drift.Drift;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Probe;
import org.spikesort.io.Recording;
import org.spikesort.io.Span;
import org.spikesort.io.text.ChannelList;
import org.spikesort.io.text.Text;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.similarity.TemplateMatch;
import org.spikesort.sorter.idsc.IdscSorter;
import org.spikesort.sorter.method.GroupSorting;
import org.spikesort.sorter.preprocessing.ChannelGroup;
import org.spikesort.sorter.preprocessing.ChannelSelection;
import org.spikesort.sorter.preprocessing.MotionEstimator;
import org.spikesort.sorter.preprocessing.NoiseLevelParameters;
import org.spikesort.sorter.preprocessing.NoiseLevels;
import org.spikesort.sorter.preprocessing.PreprocessedTiles;
import org.spikesort.sorter.preprocessing.TileOptions;
import org.spikesort.sorter.spikes.AssignedTrain;
import org.spikesort.sorter.units.MergedUnit;
import org.spikesort.sorter.units.QualityContext;
import org.spikesort.sorter.units.SortingBuilder;

/**
 * Sorts a recording with a saved model. The noise level, the displacement along the probe, and each unit's rate and
 * amplitude are estimated again. Templates are relearned only for groups in which the saved ones no longer fit.
 */
public final class SavedModelSorter {
    /** The stages with which the model was learned, and the parameters for applying it. */
    public record Options(
            IdscSorter method,
            MotionEstimator motionEstimator,
            ChannelParameters channels,
            NoiseLevelParameters noiseLevels,
            SavedModelParameters parameters) {}

    private record NewUnits(QualityContext context, List<MergedUnit> units) {}

    private final Options options;
    private final Recording recording;
    private final SortingBuilder builder;
    private final Runner runner;
    private final StageTimer stages;

    public SavedModelSorter(
            Options options, Recording recording, SortingBuilder builder, Runner runner, StageTimer stages) {
        this.options = options;
        this.recording = recording;
        this.builder = builder;
        this.runner = runner;
        this.stages = stages;
    }

    /**
     * Adds the model's units of all groups to the builder, followed by any new units.
     *
     * @param probe the contacts of {@code groupModels}
     * @param modelUvPerCount the gain of the model's recording; NaN if it is unknown
     */
    public void sort(Probe probe, List<ChannelGroupModel> groupModels, double modelUvPerCount) {
        stages.update("measuring noise", 0, 1);
        requireNeuralChannels(probe);
        ChannelSelection selection = ChannelSelection.selectChannels(recording, probe, false, options.channels());
        selection.notes().forEach(builder::addNote);
        double gainRatio = recording.uvPerCount().orElse(Double.NaN) / modelUvPerCount;
        List<ChannelGroup> groups =
                ChannelGroup.of(recording, probe, options.method().computePassBand(recording.rateHz()));
        List<NewUnits> newUnits = new ArrayList<>();
        for (int g = 0; g < groups.size(); g++) {
            stages.enterGroup(g, groups.size());
            ChannelGroup group =
                    groups.get(g).muteOtherColumns(selection.probe().channels());
            newUnits.add(sortGroup(group, groupModels.get(g), Double.isNaN(gainRatio) ? 1 : (float) gainRatio));
        }
        newUnits.forEach(added -> builder.getUnitCollector().addUnits(added.context(), added.units()));
    }

    private void requireNeuralChannels(Probe probe) {
        Set<Integer> neuralChannels = new HashSet<>();
        recording.probe().contacts().forEach(contact -> neuralChannels.add(contact.channel()));
        List<Integer> missingChannels = IntStream.of(probe.channels())
                .filter(channel -> !neuralChannels.contains(channel))
                .boxed()
                .toList();
        if (!missingChannels.isEmpty()) {
            throw new BadInputException("The model sorts channels " + ChannelList.format(missingChannels)
                    + ", which are not neural channels of this recording. Check --channels and the probe.");
        }
    }

    private NewUnits sortGroup(ChannelGroup group, ChannelGroupModel model, float gainRatio) {
        // 1. Rescale the saved preprocessing to this recording's gain and noise.
        stages.update("measuring noise", 0, 1);
        TileOptions tileOptions = options.method().tileOptions();
        Preprocessor.Fit fit = model.preprocessing().applyGain(gainRatio);
        float[] noiseSds = estimateNoiseLevels(new PreprocessedTiles(group, tileOptions, fit), recording.excluded());
        float noiseGain = computeNoiseGain(group, noiseSds, fit.channelNoiseSds());

        // 2. Correct the displacement from the model's reference.
        PreprocessedTiles tiles =
                correctMotion(new PreprocessedTiles(group, tileOptions, fit.applyGain(noiseGain)), model);

        // 3. Infer spikes with the adapted templates, or with relearned ones.
        TemplateDictionary saved =
                model.decodeDictionary(options.method().options().createGeometry(tiles), noiseGain);
        Optional<TemplateDictionary> adapted = adaptDictionary(tiles, saved, model);
        GroupSorting sorted = adapted.isPresent()
                ? applyDictionary(tiles, adapted.get(), model)
                : relearnDictionary(tiles, saved, model);

        // 4. Compute waveforms and quality metrics.
        stages.update("measuring units", 0, 1);
        sorted.notes().forEach(builder::addNote);
        List<Span> unsorted = builder.addMaskedSpans(group, sorted.maskedSpans());
        QualityContext context = QualityContext.of(
                tiles,
                unsorted,
                sorted.maskedSpans().isEmpty() ? noiseSds : estimateNoiseLevels(tiles, unsorted),
                options.motionEstimator().isApplicable(group));
        return new NewUnits(
                context, builder.getUnitCollector().addSavedUnits(context, sorted.trains(), model.countUnits()));
    }

    private float[] estimateNoiseLevels(PreprocessedTiles tiles, List<Span> unsorted) {
        return NoiseLevels.estimateNoiseLevels(tiles, unsorted, options.noiseLevels(), runner);
    }

    /** Returns the factor that scales {@code noiseSds} to {@code expectedSds}. */
    private float computeNoiseGain(ChannelGroup group, float[] noiseSds, float[] expectedSds) {
        double ratio = NoiseLevels.computePositiveMedian(
                IntStream.range(0, noiseSds.length).mapToDouble(c -> noiseSds[c] / expectedSds[c]), 1);
        if (Math.abs(ratio - 1) < options.parameters().minNoiseChangeFraction()) {
            return 1;
        }
        builder.addNote("The noise of group " + group.id() + " is " + Text.formatNumber(Math.rint(100 * ratio) / 100)
                + " times the model's.");
        return (float) (1 / ratio);
    }

    private PreprocessedTiles correctMotion(PreprocessedTiles tiles, ChannelGroupModel model) {
        if (model.referencePeaks().depthsUm().length == 0) {
            return tiles;
        }
        Optional<Drift> estimate =
                options.motionEstimator().estimateRelativeMotion(model.referencePeaks(), tiles, runner, stages);
        estimate.ifPresent(motion -> builder.addMotion(tiles.group(), motion));
        return estimate.map(tiles::withMotion).orElse(tiles);
    }

    /** Returns {@code saved} with refitted priors, or empty if the templates must be relearned. */
    private Optional<TemplateDictionary> adaptDictionary(
            PreprocessedTiles tiles, TemplateDictionary saved, ChannelGroupModel model) {
        // Interpolation corrects a displacement only in part, so at a new displacement the saved templates confuse
        // units.
        double marginUm = options.parameters().motionMarginUm();
        if (!tiles.getMotion()
                .map(motion -> model.coversMotion(motion, marginUm))
                .orElse(true)) {
            return Optional.empty();
        }
        return tiles.getTileCount() == 0
                ? Optional.of(saved)
                : options.method().adaptDictionary(tiles, saved, runner, stages);
    }

    /** Each template that adaptation added is a new unit, with an id above the model's. */
    private GroupSorting applyDictionary(
            PreprocessedTiles tiles, TemplateDictionary dictionary, ChannelGroupModel model) {
        List<TemplateAssignment> assignments = model.templateAssignments();
        int savedUnitCount = model.countUnits();
        int[] unitIds = new int[dictionary.size()];
        Arrays.setAll(unitIds, h -> h < assignments.size() ? assignments.get(h).unitId() : savedUnitCount + h);
        return options.method().applyDictionary(tiles, dictionary, unitIds, runner, stages);
    }

    private GroupSorting relearnDictionary(PreprocessedTiles tiles, TemplateDictionary saved, ChannelGroupModel model) {
        builder.addNote(
                "The units of group " + tiles.group().id() + " have moved or changed, or there are new ones, so its"
                        + " templates were learned anew and matched to the model's units. Any new units come after those.");
        GroupSorting relearned = options.method().sortGroup(tiles, runner, stages);
        List<TemplateMatch> matches =
                TemplateMatch.matchDictionaries(relearned.dictionary().orElseThrow(), saved);
        List<AssignedTrain> trains = new UnitMatcher(
                        model.templateAssignments(), saved::getPeakChannel, options.parameters())
                .matchUnits(relearned.trains(), matches);
        return new GroupSorting(trains, relearned.maskedSpans(), Optional.empty(), relearned.notes());
    }
}

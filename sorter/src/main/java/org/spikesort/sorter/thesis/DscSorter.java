package org.spikesort.sorter.thesis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.io.BadInputException;
import org.spikesort.models.dsc.Dsc;
import org.spikesort.models.dsc.DscParameters;
import org.spikesort.models.em.Schedule;
import org.spikesort.models.em.Trainer;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.sparse.DataMatrices;
import org.spikesort.sorter.method.GroupSorting;
import org.spikesort.sorter.method.SortingMethod;
import org.spikesort.sorter.preprocessing.ChannelGroup;
import org.spikesort.sorter.preprocessing.PreprocessedTiles;
import org.spikesort.sorter.preprocessing.TileOptions;
import org.spikesort.sorter.spikes.Detections;

/**
 * DSC on all channels of a whitened group, in windows that overlap by half. DSC has no shifts, so a unit needs one atom
 * for each position in a window; {@link ShiftedTemplateBank} initialises them as shifted copies of a cluster mean.
 *
 * @param deadTimeMs two detections of one unit within this time are one spike
 */
public record DscSorter(
        TileOptions tileOptions,
        DscSorterParameters parameters,
        TemplateInitialiser initialiser,
        TemplateBankParameters bankParameters,
        FixedWindowParameters windowParameters,
        double deadTimeMs)
        implements SortingMethod {
    @Override
    public GroupSorting sortGroup(PreprocessedTiles tiles, Runner runner, Progress progress) {
        ChannelGroup group = tiles.group();
        if (group.getChannelCount() > parameters.maxChannelCount()) {
            throw new BadInputException("--model dsc sorts groups of up to " + parameters.maxChannelCount()
                    + " channels, but group "
                    + group.id() + " has " + group.getChannelCount()
                    + ". Use the default model, or divide the channels with"
                    + " --group-size or --channels.");
        }
        double valuesPerSecond = group.getChannelCount() * group.rateHz();
        float noiseSd = tiles.getPreprocessor().getOutputNoiseSd();
        int hop = group.toSampleCount(parameters.hopMs());
        SlidingWindows windows = new SlidingWindows(
                2 * hop, hop, parameters.detectionThresholdSd() * noiseSd, windowParameters.reportOffsetFraction());
        Truncation states = new Truncation(parameters.preselectedCount(), parameters.maxActiveCount(), 1)
                .withMargin(windowParameters.logJointMarginNats())
                .preselectingInTurn();

        progress.update("clustering", 0, 1);
        List<DenseTemplate> templates = initialiser.computeTemplates(
                tiles, tiles.selectTileIndices(parameters.clusteringValueCount() / valuesPerSecond), runner);
        int peakFrame = group.toSampleCount(initialiser.parameters().beforeMs());
        ShiftedTemplateBank bank = new ShiftedTemplateBank(
                removeRedundantTemplates(templates, peakFrame), peakFrame, windows, group, bankParameters);
        float[][] points = windows.sampleWindows(
                tiles, tiles.selectTileIndices(parameters.learningValueCount() / valuesPerSecond), 1, runner);
        if (bank.isEmpty() || points.length == 0) {
            return GroupSorting.withOneUnitPerTrain(new Detections(List.of(), List.of()));
        }

        DscParameters initial = bank.createInitialParameters(noiseSd);
        DscParameters learned = new Trainer(runner, progress, "learning")
                .train(
                        new RegularisedDsc(new Dsc(states, false, 0), initial, bank, parameters),
                        initial,
                        DataMatrices.splitIntoBatches(points, initial.getShape().getAtomCount()),
                        Schedule.plain(parameters.iterationCount()))
                .parameters();
        WindowSpikeDecoder decoder =
                new WindowSpikeDecoder(windows, learned, states, bank.createSpikeAssignments(), deadTimeMs);
        return GroupSorting.withOneUnitPerTrain(decoder.decodeSpikes(tiles, runner, progress));
    }

    /** Returns {@code templates} by descending spike count, without those that an earlier one explains. */
    private List<DenseTemplate> removeRedundantTemplates(List<DenseTemplate> templates, int maxLag) {
        List<DenseTemplate> retained = new ArrayList<>();
        for (DenseTemplate template : templates.stream()
                .sorted(Comparator.comparingDouble(DenseTemplate::count).reversed())
                .toList()) {
            if (retained.stream().noneMatch(frequent -> isRedundant(template, frequent, maxLag))) {
                retained.add(template);
            }
        }
        return retained;
    }

    /** A cluster that resembles a much more frequent one consists mostly of that unit's collisions. */
    private boolean isRedundant(DenseTemplate template, DenseTemplate frequent, int maxLag) {
        DenseTemplate.Fit fit = frequent.fitTo(template, maxLag, windowParameters.lagStepSamples());
        if (template.count() < parameters.collisionCountFraction() * frequent.count()) {
            return fit.residualFraction() < parameters.collisionResidualFraction()
                    && fit.scale() > parameters.collisionMinScaleFactor()
                    && fit.scale() < parameters.collisionMaxScaleFactor();
        }
        return fit.residualFraction()
                        < parameters.duplicateResidualFraction()
                                + parameters.duplicateResidualEnergySd2() / template.computeEnergy()
                && fit.scale() > parameters.duplicateMinScaleFactor()
                && fit.scale() < parameters.duplicateMaxScaleFactor();
    }
}

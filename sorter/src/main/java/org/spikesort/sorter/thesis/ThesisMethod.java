package org.spikesort.sorter.thesis;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Probe;
import org.spikesort.io.text.Text;
import org.spikesort.models.dsc.Discrete;
import org.spikesort.models.dsc.DscParameters;
import org.spikesort.models.em.Schedule;
import org.spikesort.models.em.Schedule.Ramp;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.linear.DictionaryShape;
import org.spikesort.models.sparse.Fitter;
import org.spikesort.sorter.method.GroupSorting;
import org.spikesort.sorter.method.SortingMethod;
import org.spikesort.sorter.parameters.ParameterValues;
import org.spikesort.sorter.preprocessing.ChannelGroup;
import org.spikesort.sorter.preprocessing.PassBand;
import org.spikesort.sorter.preprocessing.PreprocessedTiles;
import org.spikesort.sorter.preprocessing.TileOptions;
import org.spikesort.sorter.thesis.WindowSpikeDecoder.SpikeAssignment;

/**
 * Spike sorting on one band-passed channel, as in sections 2.3.3 (DSC) and 3.3.1 (iDSC) of the thesis.
 *
 * @param shiftInvariant whether the model is iDSC rather than DSC
 * @param seed the seed of the random initialisation
 * @param tileOptions must disable decimation, whitening and the artefact mask
 * @param deadTimeMs two detections of one unit within this time are one spike
 */
public record ThesisMethod(
        boolean shiftInvariant,
        long seed,
        TileOptions tileOptions,
        ThesisParameters parameters,
        FixedWindowParameters windowParameters,
        double deadTimeMs)
        implements SortingMethod {
    /**
     * A learned dictionary with its training history.
     *
     * @param windows the number of windows that it was learned from
     * @param signalSd the standard deviation of the signal in those windows
     */
    public record TrainingResult(
            WindowSpikeDecoder decoder, Fitter.Result<DscParameters> fit, int windows, double signalSd) {}

    /** Selects the first contact of each group, and adds a note if that excludes any. */
    @Override
    public Probe selectContacts(Probe probe, List<String> notes) {
        Set<Integer> groups = new HashSet<>();
        List<Probe.Contact> first = probe.contacts().stream()
                .filter(contact -> groups.add(contact.group()))
                .toList();
        if (first.size() < probe.contacts().size()) {
            notes.add("The thesis's method sorts one channel of each group, so it took the first: "
                    + first.stream()
                            .map(contact -> Integer.toString(contact.channel()))
                            .collect(Collectors.joining(", "))
                    + ". Choose others with --channels.");
        }
        return new Probe(first, probe.located());
    }

    @Override
    public PassBand computePassBand(double rateHz) {
        return new PassBand(
                parameters.lowHz(),
                Math.min(
                        parameters.highHz(),
                        tileOptions.band().computePassBand(rateHz).highHz()));
    }

    /** Rejects a pass band of less than one octave. */
    @Override
    public PreprocessedTiles preprocess(ChannelGroup group, Runner runner) {
        if (group.highHz() < 2 * parameters.lowHz()) {
            throw new BadInputException("At " + Text.formatNumber(group.rateHz())
                    + " Hz too little is left of the thesis's band, " + Text.formatNumber(parameters.lowHz()) + " to "
                    + Text.formatNumber(parameters.highHz()) + " Hz. Check the rate, or give the wide-band recording.");
        }
        return new PreprocessedTiles(group, tileOptions, runner);
    }

    @Override
    public GroupSorting sortGroup(PreprocessedTiles tiles, Runner runner, Progress progress) {
        return GroupSorting.withOneUnitPerTrain(
                learnDictionary(tiles, false, runner, progress).decoder().decodeSpikes(tiles, runner, progress));
    }

    /**
     * Learns a dictionary from a random initialisation, in standard deviations of the channel's noise.
     *
     * @param full whether to use every window, and all shifts in every iteration, as the thesis does
     */
    public TrainingResult learnDictionary(PreprocessedTiles tiles, boolean full, Runner runner, Progress progress) {
        int length = 2 * tiles.group().toSampleCount(parameters.windowMs() / 2);
        SlidingWindows windows = new SlidingWindows(
                length, shiftInvariant ? length : length / 2, 0, windowParameters.reportOffsetFraction());
        float[][] points = sampleLearningWindows(tiles, windows, full, runner);
        Discrete family = shiftInvariant
                ? new Discrete(
                        DictionaryShape.idsc(parameters.idscTemplateCount(), length, 2 * length), new float[] {1})
                : new Discrete(
                        DictionaryShape.idsc(parameters.dscTemplateCount(), length, length),
                        ParameterValues.toFloatArray(parameters.dscAmplitudeFactors()));
        Truncation states = createTruncation(parameters.shiftCount());
        Fitter.Result<DscParameters> early = new Fitter(
                        full ? states : createTruncation(parameters.earlyShiftCount()), seed, runner, progress)
                .follow(family, createEarlySchedule(), points);
        Fitter.Result<DscParameters> fit = new Fitter(states, seed, runner, progress)
                .resume(
                        family,
                        early,
                        Schedule.plain(parameters.finalIterationCount()).withCut(Ramp.constant(1)),
                        points);
        DscParameters dictionary = fit.model();
        double energy = Arrays.stream(points)
                .mapToDouble(point -> Kernels.BEST.dot(point, 0, point, 0, length))
                .sum();
        SlidingWindows thresholdedWindows = new SlidingWindows(
                length,
                windows.hop(),
                parameters.detectionThresholdSd() * tiles.getPreprocessor().getOutputNoiseSd(),
                windows.reportOffsetFraction());
        return new TrainingResult(
                new WindowSpikeDecoder(
                        thresholdedWindows, dictionary, states, assignUnits(dictionary, windows), deadTimeMs),
                fit,
                points.length,
                Math.sqrt(energy / points.length / length));
    }

    private float[][] sampleLearningWindows(
            PreprocessedTiles tiles, SlidingWindows windows, boolean full, Runner runner) {
        int[] tileIndices =
                tiles.selectTileIndices(full ? parameters.fullLearningSeconds() : parameters.learningSeconds());
        long availableCount = (long) tileIndices.length * tiles.getTileLength() / windows.hop();
        int stride = full ? 1 : (int) Math.max(1, availableCount / parameters.learningWindowCount());
        float[][] points = windows.sampleWindows(tiles, tileIndices, stride, runner);
        if (points.length < parameters.minWindowCount()) {
            throw new BadInputException("The thesis's method needs " + parameters.minWindowCount() + " windows of "
                    + Text.formatNumber(parameters.windowMs())
                    + " ms with a signal, but channel " + tiles.group().columns()[0] + " has " + points.length
                    + ". Give a longer recording, or another channel with --channels.");
        }
        return points;
    }

    private Truncation createTruncation(int shiftCount) {
        return new Truncation(parameters.preselectedCount(), parameters.maxActiveCount(), shiftCount)
                .withMargin(windowParameters.logJointMarginNats());
    }

    /** Creates the schedule that precedes the final iterations. Its ramps are rescaled to the total iteration count. */
    private Schedule createEarlySchedule() {
        int totalCount = shiftInvariant ? parameters.idscIterationCount() : parameters.dscIterationCount();
        int earlyCount = totalCount - parameters.finalIterationCount();
        double scale = (double) totalCount / earlyCount;
        return Schedule.plain(earlyCount)
                .withTemperature(new Ramp(
                        1, 0, parameters.annealingStartFraction() * scale, parameters.annealingEndFraction() * scale))
                .withCut(new Ramp(
                        0, 1, parameters.trimmingStartFraction() * scale, parameters.trimmingEndFraction() * scale));
    }

    /**
     * Each iDSC template is a unit. A DSC template at one level joins the largest template of which it is a shifted
     * copy.
     */
    private List<List<SpikeAssignment>> assignUnits(DscParameters dictionary, SlidingWindows windows) {
        int levels = dictionary.getValues().length;
        List<DenseTemplate> templates = IntStream.range(0, dictionary.getShape().elements() * levels)
                .mapToObj(i -> {
                    float[] values = new float[dictionary.getShape().getElementLength()];
                    Kernels.BEST.addScaled(
                            values,
                            0,
                            values.length,
                            dictionary.element(i / levels),
                            0,
                            dictionary.getValues()[i % levels]);
                    return new DenseTemplate(values, 1, Double.POSITIVE_INFINITY);
                })
                .toList();
        List<Integer> order = IntStream.range(0, templates.size())
                .boxed()
                .sorted(Comparator.comparingDouble(i -> -templates.get(i).computeEnergy()))
                .toList();
        SpikeAssignment[] assignments = new SpikeAssignment[templates.size()];
        List<Integer> representatives = new ArrayList<>();
        for (int i : order) {
            DenseTemplate template = templates.get(i);
            float norm = (float) Math.sqrt(template.computeEnergy());
            assignments[i] = new SpikeAssignment(i, template.findPeakFrame(), 0, norm);
            if (dictionary.getShape().shifts() > 1 || !windows.reportsFrame(template.findPeakFrame())) {
                continue;
            }
            for (int representative : representatives) {
                DenseTemplate.Fit fit = templates
                        .get(representative)
                        .fitTo(template, parameters.maxLagSamples(), windowParameters.lagStepSamples());
                if (fit.residualFraction() < parameters.maxResidualFraction()
                        && fit.scale() > 1 / parameters.maxScaleRatio()
                        && assignments[i].unitId() == i) {
                    assignments[i] = new SpikeAssignment(representative, template.findPeakFrame(), 0, norm);
                }
            }
            if (assignments[i].unitId() == i) {
                representatives.add(i);
            }
        }
        return IntStream.range(0, dictionary.getShape().elements())
                .mapToObj(h -> List.of(Arrays.copyOfRange(assignments, h * levels, (h + 1) * levels)))
                .toList();
    }
}

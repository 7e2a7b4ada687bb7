package org.spikesort.models.sequence;

import java.util.ArrayList;
import java.util.List;
import org.spikesort.compute.Runner;
import org.spikesort.models.em.IterationSettings;
import org.spikesort.models.em.Model;
import org.spikesort.models.sequence.dictionary.CorrelogramTests;
import org.spikesort.models.sequence.dictionary.DictionaryElement;
import org.spikesort.models.sequence.dictionary.ObservedIntervals;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.inference.ArtefactScreen;
import org.spikesort.models.sequence.inference.InferenceResult;
import org.spikesort.models.sequence.inference.ResidualSolver;
import org.spikesort.models.sequence.inference.Tile;
import org.spikesort.models.sequence.inference.TileInference;
import org.spikesort.models.sequence.learning.BirthSplitProposer;
import org.spikesort.models.sequence.learning.IdscStatistics;
import org.spikesort.models.sequence.learning.ResidualPeakDetector;
import org.spikesort.models.sequence.learning.TemplateCompleter;
import org.spikesort.models.sequence.learning.TemplateStatistics;
import org.spikesort.models.sequence.parameters.LearningParameters;
import org.spikesort.models.sequence.similarity.TemplateGrouper;
import org.spikesort.models.sequence.similarity.TemplatePruner;
import org.spikesort.models.sequence.template.TemporalBasis;

/**
 * Time-invariant discrete sparse coding (iDSC) of a continuous multichannel signal in white noise. Where the thesis
 * cuts fixed windows, a data point here is a local window around a spike, with all other spikes subtracted. Learning
 * starts with no template, and finds the template count by births, splits and pruning between iterations.
 */
public final class ConvolutionalIdsc implements Model<TemplateDictionary, Iterable<Tile>, IdscStatistics> {
    private static final long serialVersionUID = 1L;

    private final TemporalBasis basis;
    private final LearningParameters parameters;

    public ConvolutionalIdsc(TemporalBasis basis) {
        this.basis = basis;
        parameters = basis.geometry.parameters.learning();
    }

    /**
     * Infers the spikes of {@code tile}, and overwrites its signal.
     *
     * @param useRefractoryPrior whether to lower a unit's rate within the refractory period of each of its spikes
     */
    public static InferenceResult inferSpikes(TemplateDictionary dictionary, Tile tile, boolean useRefractoryPrior) {
        return InferenceResult.collectSpikes(
                dictionary, tile, TileInference.inferSpikes(dictionary, tile, useRefractoryPrior, false));
    }

    @Override
    public IdscStatistics expect(TemplateDictionary dictionary, Iterable<Tile> batch, IterationSettings iteration) {
        IdscStatistics statistics = new IdscStatistics(dictionary, basis);
        for (Tile tile : batch) {
            ArtefactScreen.restoreExplainedSpans(dictionary, tile, true);
            // The refractory prior is off, so that the correlograms can show whether two templates are one unit.
            ResidualSolver solver = TileInference.inferSpikes(dictionary, tile, false, true);
            // The statistics assume spikes of the templates' own scale.
            if (solver.amplitudeScale == 1) {
                statistics.addSpikes(dictionary, solver, tile, basis);
                ResidualPeakDetector.collectPeaks(dictionary, solver, tile, basis, statistics, iteration.isLast());
            }
        }
        return statistics;
    }

    @Override
    public IdscStatistics merge(IdscStatistics earlier, IdscStatistics later) {
        earlier.addAll(later);
        return earlier;
    }

    @Override
    public double freeEnergy(IdscStatistics statistics) {
        return statistics.freeEnergy;
    }

    @Override
    public TemplateDictionary update(
            TemplateDictionary dictionary, IdscStatistics statistics, IterationSettings iteration, Runner runner) {
        statistics.finish();
        return new TemplateDictionary(dictionary.geometry, runner.map(dictionary.size(), h -> {
            TemplateStatistics templateStatistics = statistics.byTemplate.get(h);

            return templateStatistics.computeSpikeCount() < parameters.minSpikeCount()
                            || isCollisionTemplate(dictionary, statistics, h)
                    ? DictionaryElement.of(dictionary.getWaveform(h), List.of(), statistics.observedIntervals, false)
                    : templateStatistics.fitTemplate(dictionary.geometry, statistics.observedIntervals);
        }));
    }

    /** Returns whether template {@code h} is rare and mostly overlapped, and so represents assorted collisions. */
    private boolean isCollisionTemplate(TemplateDictionary dictionary, IdscStatistics statistics, int h) {
        int channelSpikeCount = 0;
        int channelOverlappedCount = 0;
        for (int other : dictionary.templatesByChannel[dictionary.getPeakChannel(h)]) {
            channelSpikeCount += statistics.byTemplate.get(other).getSpikes().size();
            channelOverlappedCount += statistics.byTemplate.get(other).overlappedCount;
        }
        TemplateStatistics templateStatistics = statistics.byTemplate.get(h);
        double excessFraction = parameters.overlapExcessFraction();
        return !templateStatistics.isIncomplete()
                && !CorrelogramTests.isEpisode(
                        dictionary.geometry,
                        CorrelogramTests.extractTrain(templateStatistics.getSpikes()),
                        statistics.observedIntervals.getSampleCount())
                && templateStatistics.getSpikes().size() < parameters.rareSpikeFraction() * channelSpikeCount
                && templateStatistics.overlappedCount
                        > (excessFraction + (1 - excessFraction) * channelOverlappedCount / channelSpikeCount)
                                * templateStatistics.computeSpikeCount();
    }

    @Override
    public TemplateDictionary revise(
            TemplateDictionary updated, IdscStatistics statistics, IterationSettings iteration, Runner runner) {
        List<DictionaryElement> templates = proposeAndPruneTemplates(updated, statistics, iteration.isLast(), runner);
        return iteration.isLast()
                ? TemplateGrouper.groupTemplates(
                        new TemplateDictionary(updated.geometry, templates), statistics.observedIntervals)
                : new TemplateDictionary(
                        updated.geometry,
                        templates.stream().map(DictionaryElement::withoutSpikes).toList());
    }

    /**
     * Returns the templates after births, splits and pruning, with their spikes.
     * @param isFinal whether no E-step will test the proposals, so that only the clear ones are made
     */
    List<DictionaryElement> proposeAndPruneTemplates(
            TemplateDictionary updated, IdscStatistics statistics, boolean isFinal, Runner runner) {
        double minProposalSpikeCount = isFinal ? parameters.finalMinSpikeCount() : 0;
        ObservedIntervals observedIntervals = statistics.observedIntervals;
        int templateCount = updated.size();
        List<DictionaryElement> templates = new ArrayList<>();
        runner.run(
                templateCount + statistics.residualPeaks.size(),
                index -> {
                    List<DictionaryElement> proposals = proposeTemplates(updated, statistics, index, isFinal);
                    boolean unchanged =
                            proposals.size() == 1 && !proposals.getFirst().newborn();
                    return proposals.stream()
                            .filter(template -> unchanged || template.getSpikeCount() >= minProposalSpikeCount)
                            .toList();
                },
                templates::addAll);
        templates.removeIf(template -> !meetsMinimumGain(template));
        List<DictionaryElement> completed =
                TemplateCompleter.completeTemplates(new TemplateDictionary(updated.geometry, templates));
        return new TemplatePruner(new TemplateDictionary(updated.geometry, completed), observedIntervals)
                .pruneTemplates();
    }

    /**
     * Returns the successors of the template {@code index}, or beyond the templates the births from one set of peaks.
     */
    private List<DictionaryElement> proposeTemplates(
            TemplateDictionary updated, IdscStatistics statistics, int index, boolean isFinal) {
        ObservedIntervals observedIntervals = statistics.observedIntervals;
        if (index >= updated.size()) {
            int peakSet = index - updated.size();
            return BirthSplitProposer.proposeBirths(
                    basis, observedIntervals, peakSet / 2, statistics.residualPeaks.get(peakSet));
        }
        TemplateStatistics templateStatistics = statistics.byTemplate.get(index);
        return updated.templates[index].spikes().isEmpty()
                ? BirthSplitProposer.proposeSuccessors(basis, observedIntervals, templateStatistics)
                : BirthSplitProposer.proposeSplits(
                        basis, observedIntervals, templateStatistics, updated.templates[index], !isFinal);
    }

    /** Returns whether {@code template} reaches the minimum spike count, norm and free-energy gain. */
    private boolean meetsMinimumGain(DictionaryElement template) {
        double minNorm =
                basis.geometry.options.lowSnrTemplates() ? parameters.minNormSd() : parameters.minNormWithoutLowSnrSd();
        double gain = template.getSignalEnergy() / 2 + template.prior().logRate + template.waveform().logTimingWidth;
        return template.getSpikeCount() >= parameters.minSpikeCount()
                && template.getSignalEnergy() > minNorm * minNorm
                && template.getSpikeCount() * Math.max(gain, parameters.minGainPerSpikeNats())
                        > parameters.minGainNats();
    }
}

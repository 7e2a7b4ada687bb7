package org.spikesort.models.sequence;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.models.em.Batches;
import org.spikesort.models.em.IterationSettings;
import org.spikesort.models.em.Trainer;
import org.spikesort.models.sequence.dictionary.CorrelogramTests;
import org.spikesort.models.sequence.dictionary.DictionaryElement;
import org.spikesort.models.sequence.dictionary.ObservedIntervals;
import org.spikesort.models.sequence.dictionary.SpikeObservation;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.inference.Tile;
import org.spikesort.models.sequence.learning.IdscStatistics;
import org.spikesort.models.sequence.learning.TemplateStatistics;
import org.spikesort.models.sequence.parameters.AdaptationParameters;
import org.spikesort.models.sequence.similarity.TemplateMatch;
import org.spikesort.models.sequence.template.TemporalBasis;

/** Refits a dictionary's rates and amplitudes to another signal. Its waveforms and units do not change. */
public final class PriorAdaptation {
    /** An iteration that is not the last, so that the E-step collects what births and splits need. */
    private static final IterationSettings NON_FINAL_ITERATION = new IterationSettings(0, 2, 0, 0, 0);

    private PriorAdaptation() {}

    /**
     * Returns {@code dictionary} with its priors fitted to {@code tiles}. Templates of the tiles that it lacks are
     * appended, each as its own unit. The result is empty if they exceed {@link
     * AdaptationParameters#maxNewTemplateFraction}: the dictionary then no longer fits.
     */
    public static Optional<TemplateDictionary> adaptDictionary(
            TemplateDictionary dictionary, TemporalBasis basis, Batches<Iterable<Tile>> tiles, Runner runner) {
        ConvolutionalIdsc model = new ConvolutionalIdsc(basis);
        IdscStatistics statistics =
                new Trainer(runner, Progress.NONE, "").expect(model, dictionary, tiles, NON_FINAL_ITERATION);
        Runner localRunner = runner.local();
        TemplateDictionary updated = model.update(dictionary, statistics, NON_FINAL_ITERATION, localRunner);
        TemplateDictionary revised = new TemplateDictionary(
                dictionary.geometry, model.proposeAndPruneTemplates(updated, statistics, false, localRunner));
        List<DictionaryElement> added = findNewTemplates(revised, dictionary, statistics.observedIntervals);
        if (added.size() > dictionary.geometry.parameters.adaptation().maxNewTemplateFraction() * dictionary.size()) {
            return Optional.empty();
        }
        List<DictionaryElement> templates = refitPriors(dictionary, statistics);
        templates.addAll(added);
        int[] units = TemplateDictionary.createIndexRange(templates.size());
        System.arraycopy(dictionary.units, 0, units, 0, dictionary.size());
        return Optional.of(new TemplateDictionary(dictionary.geometry, templates, units));
    }

    /** Returns the templates of {@code revised} that are strong, frequent and distant from all of {@code saved}. */
    private static List<DictionaryElement> findNewTemplates(
            TemplateDictionary revised, TemplateDictionary saved, ObservedIntervals observedIntervals) {
        AdaptationParameters parameters = saved.geometry.parameters.adaptation();
        double seconds = (double) observedIntervals.getSampleCount() / saved.geometry.samplesPerMs / 1000;
        double[] minDistances = TemplateMatch.computeNearestDistances(revised, saved);
        List<DictionaryElement> added = new ArrayList<>();
        for (int h = 0; h < minDistances.length; h++) {
            DictionaryElement template = revised.templates[h];
            if (template.getSignalEnergy() > parameters.newMinSquaredNorm()
                    && template.getSpikeCount()
                            >= Math.max(
                                    parameters.newMinSpikeCount(),
                                    parameters.newMinRateHz() * seconds / minDistances[h])
                    && minDistances[h]
                            > Math.max(
                                    parameters.newMinDistanceFraction(),
                                    parameters.newMinSquaredDistance() / template.getSignalEnergy())) {
                added.add(template.withPrior(template.spikes(), template.train(), observedIntervals));
            }
        }
        return added;
    }

    private static List<DictionaryElement> refitPriors(TemplateDictionary dictionary, IdscStatistics statistics) {
        List<List<SpikeObservation>> spikesByUnit = new ArrayList<>(Collections.nCopies(dictionary.size(), List.of()));
        for (int h = 0; h < dictionary.size(); h++) {
            int unit = dictionary.units[h];
            spikesByUnit.set(
                    unit,
                    CorrelogramTests.mergeByTime(
                            spikesByUnit.get(unit), statistics.byTemplate.get(h).getSpikes()));
        }
        List<DictionaryElement> templates = new ArrayList<>();
        for (int h = 0; h < dictionary.size(); h++) {
            TemplateStatistics templateStatistics = statistics.byTemplate.get(h);
            long[] train = CorrelogramTests.extractTrain(spikesByUnit.get(dictionary.units[h]));
            DictionaryElement template = dictionary.templates[h];
            templates.add(
                    templateStatistics.computeSpikeCount()
                                    < dictionary
                                            .geometry
                                            .parameters
                                            .adaptation()
                                            .minSpikeCount()
                            ? template
                            : template.withPrior(templateStatistics.getSpikes(), train, statistics.observedIntervals));
        }
        return templates;
    }
}

package org.spikesort.models.sequence.similarity;

import java.util.List;
import java.util.function.BiPredicate;
import org.spikesort.compute.signal.Signal;
import org.spikesort.models.sequence.dictionary.DictionaryElement;
import org.spikesort.models.sequence.dictionary.SpikePrior;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.inference.LocalCandidates;
import org.spikesort.models.sequence.parameters.DistanceParameters;
import org.spikesort.models.sequence.template.Waveform;

/** Computes the distances between the templates of one dictionary. An instance serves one thread. */
public final class TemplateComparator {
    private final TemplateDictionary dictionary;
    private final DistanceParameters parameters;
    /** Zero, except while it holds the template that is being compared. */
    private final Signal scratchSignal;

    private final LocalCandidates candidates;

    TemplateComparator(TemplateDictionary dictionary) {
        this.dictionary = dictionary;
        parameters = dictionary.geometry.parameters.distance();
        scratchSignal = LocalCandidates.createScratchSignal(dictionary.geometry);
        candidates = new LocalCandidates(dictionary);
    }

    /**
     * Returns each template's distance to the nearest of its competitors, or its norm if that is less, in noise
     * standard deviations.
     *
     * @param isCompetitor tests, for two template indices, whether the second is a competitor of the first
     */
    public static double[] computeSeparations(
            TemplateDictionary dictionary, BiPredicate<Integer, Integer> isCompetitor) {
        TemplateComparator comparator = new TemplateComparator(dictionary);
        double[] separations = new double[dictionary.size()];
        for (int h = 0; h < separations.length; h++) {
            separations[h] = dictionary.getNorm(h);
            for (TemplateDistance distance : comparator.computeDistances(h)) {
                if (isCompetitor.test(h, distance.other())) {
                    separations[h] = Math.min(
                            separations[h],
                            Math.sqrt(distance.shapeSquaredDistance() + distance.amplitudeSquaredDistance()));
                }
            }
        }
        return separations;
    }

    /** Returns the distances from template {@code h} to the other templates that compete on its peak channel. */
    List<TemplateDistance> computeDistances(int h) {
        return computeDistances(h, dictionary.templates, new boolean[dictionary.size()]);
    }

    /**
     * Returns the distances from template {@code h} to the competing templates that are not {@code removed}.
     *
     * @param templates the dictionary's templates, whose priors pruning may have refitted
     */
    List<TemplateDistance> computeDistances(int h, DictionaryElement[] templates, boolean[] removed) {
        Waveform waveform = dictionary.getWaveform(h);
        int startSample = LocalCandidates.getScratchStart(dictionary.geometry);
        waveform.addTo(scratchSignal, startSample, 0, 1);
        candidates.resetWindow(startSample);
        for (int other : dictionary.templatesByChannel[waveform.peakChannel]) {
            if (other != h && !removed[other]) {
                SpikePrior prior = templates[other].prior();
                float variance = Math.max(parameters.minAmplitudeVariance(), prior.variance[SpikePrior.LAST_ISI_BIN]);
                candidates.preselectTemplate(
                        scratchSignal, other, parameters.minInnerProduct(), -parameters.spikeCostNats(), 1, variance);
            }
        }
        waveform.clearChannels(scratchSignal);
        return TemplateDistance.computeDistances(dictionary, templates[h], candidates);
    }

    /** Returns the candidates of the last comparison, scored with the compared template as the signal. */
    LocalCandidates getCandidates() {
        return candidates;
    }
}

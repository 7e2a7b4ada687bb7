package org.spikesort.sorter.idsc;

import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.inference.InferenceResult.TemplatePair;
import org.spikesort.models.sequence.similarity.TemplateComparator;
import org.spikesort.models.sequence.similarity.TemplateGrouper;
import org.spikesort.sorter.preprocessing.PreprocessedTiles;
import org.spikesort.sorter.spikes.AssignedTrain;
import org.spikesort.sorter.spikes.SpikeTrain;

/**
 * The grouping stage: assigns the train of each template to a unit, and computes its isolation from other units.
 *
 * @param trains the train of each template of {@code dictionary}
 * @param minRateFraction a template's isolation ignores templates with at most this fraction of its spike count
 */
record UnitAssigner(TemplateDictionary dictionary, List<SpikeTrain> trains, double minRateFraction) {
    /**
     * Groups the templates by their inferred trains, to which the spikes that the refractory prior suppressed are
     * added.
     */
    List<AssignedTrain> groupTemplates(PreprocessedTiles tiles, Map<TemplatePair, Integer> ambiguousCounts) {
        int decimation = tiles.getDecimation();
        int deadTime = dictionary.geometry.getDeadTimeSamples() * decimation;
        long[][] decimatedSamples = new long[trains.size()][];
        for (int h = 0; h < decimatedSamples.length; h++) {
            decimatedSamples[h] = trains.get(h).getSamplesWithoutRefractoryPrior(deadTime);
            for (int i = 0; i < decimatedSamples[h].length; i++) {
                decimatedSamples[h][i] /= decimation;
            }
        }
        TemplateGrouper grouper = new TemplateGrouper(
                dictionary, decimatedSamples, (a, b) -> ambiguousCounts.getOrDefault(TemplatePair.of(a, b), 0));
        return assignUnits(
                grouper.assignUnits((long) tiles.getTileCount() * tiles.getTileLength()), dictionary::isBackground);
    }

    /** Assigns template h to {@code unitIds[h]}. */
    List<AssignedTrain> assignUnits(int[] unitIds, IntPredicate isBackground) {
        double[] isolations = TemplateComparator.computeSeparations(
                dictionary,
                (h, other) -> unitIds[h] != unitIds[other]
                        && trains.get(other).getSpikeCount()
                                > minRateFraction * trains.get(h).getSpikeCount());
        return IntStream.range(0, trains.size())
                .mapToObj(h -> new AssignedTrain(trains.get(h), unitIds[h], isBackground.test(h), isolations[h]))
                .toList();
    }
}

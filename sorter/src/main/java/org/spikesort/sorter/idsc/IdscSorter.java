package org.spikesort.sorter.idsc;

import java.util.List;
import java.util.Optional;
import java.util.function.ObjDoubleConsumer;
import java.util.stream.IntStream;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.compute.signal.Signal;
import org.spikesort.models.em.Schedule;
import org.spikesort.models.em.Trainer;
import org.spikesort.models.sequence.ConvolutionalIdsc;
import org.spikesort.models.sequence.PriorAdaptation;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.similarity.TemplateMatch;
import org.spikesort.models.sequence.template.TemplateGeometry;
import org.spikesort.models.sequence.template.TemporalBasis;
import org.spikesort.sorter.method.GroupSorting;
import org.spikesort.sorter.method.SortingMethod;
import org.spikesort.sorter.preprocessing.PreprocessedTiles;
import org.spikesort.sorter.preprocessing.TileOptions;
import org.spikesort.sorter.spikes.AssignedTrain;
import org.spikesort.sorter.spikes.Detections;

/**
 * The default method: learns a dictionary from the whole recording, infers every tile, and groups templates into units.
 */
public record IdscSorter(TileOptions tileOptions, IdscOptions options, TileJournal journal) implements SortingMethod {
    @Override
    public GroupSorting sortGroup(PreprocessedTiles tiles, Runner runner, Progress progress) {
        TemplateDictionary dictionary = learnDictionary(tiles, runner, progress);
        InferencePass.Result result = inferSpikes(tiles, dictionary, runner, progress);
        Detections detections = result.detections();
        List<AssignedTrain> trains =
                createUnitAssigner(dictionary, detections).groupTemplates(tiles, result.ambiguousCounts());
        return new GroupSorting(trains, detections.maskedSpans(), Optional.of(dictionary), result.notes());
    }

    /** Infers every tile with known templates, whose units are {@code unitIds}; a negative id means background. */
    public GroupSorting applyDictionary(
            PreprocessedTiles tiles, TemplateDictionary dictionary, int[] unitIds, Runner runner, Progress progress) {
        InferencePass.Result result = inferSpikes(tiles, dictionary, runner, progress);
        Detections detections = result.detections();
        List<AssignedTrain> trains =
                createUnitAssigner(dictionary, detections).assignUnits(unitIds, h -> unitIds[h] < 0);
        return new GroupSorting(trains, detections.maskedSpans(), Optional.of(dictionary), result.notes());
    }

    /**
     * Refits the rates and amplitudes of {@code dictionary}. The result is empty if it lacks too many of the waveforms.
     */
    public Optional<TemplateDictionary> adaptDictionary(
            PreprocessedTiles tiles, TemplateDictionary dictionary, Runner runner, Progress progress) {
        progress.update("adapting", 0, 1);
        return PriorAdaptation.adaptDictionary(
                dictionary,
                learnBasis(tiles, dictionary.getGeometry(), runner),
                LearningSample.selectForAdaptation(tiles, options.sample()),
                runner);
    }

    private TemplateDictionary learnDictionary(PreprocessedTiles tiles, Runner runner, Progress progress) {
        TemplateGeometry geometry = options.createGeometry(tiles);
        TemporalBasis basis = learnBasis(tiles, geometry, runner);
        LearningSample sample = LearningSample.selectForLearning(tiles, basis.getPeakRateHz(), options.sample());
        Trainer trainer = new Trainer(runner, progress, "learning");
        ConvolutionalIdsc model = new ConvolutionalIdsc(basis);
        // The last two dictionaries, the earlier first.
        TemplateDictionary[] recent = {new TemplateDictionary(geometry), new TemplateDictionary(geometry)};
        ObjDoubleConsumer<TemplateDictionary> observer = (dictionary, _) -> {
            recent[0] = recent[1];
            recent[1] = dictionary;
        };
        trainer.train(model, recent[1], sample, Schedule.plain(sample.getIterationCount()), observer);
        // On few channels, a rare neuron's spikes are first taken as sums of others, so its first template is rough.
        int maxPassCount = geometry.isProbe() ? 0 : options.sample().maxExtraPassCount();
        for (int pass = 0; pass < maxPassCount && hasNewTemplate(recent[1], recent[0]); pass++) {
            trainer.train(
                    model, recent[1], LearningSample.selectAll(tiles, options.sample()), Schedule.plain(1), observer);
        }
        return recent[1];
    }

    /** Returns whether {@code last} has a template that is far from all of {@code previous}. */
    private boolean hasNewTemplate(TemplateDictionary last, TemplateDictionary previous) {
        double[] distances = TemplateMatch.computeNearestDistances(last, previous);
        return IntStream.range(0, last.size())
                .anyMatch(h -> last.getNorm(h) * Math.sqrt(distances[h])
                        > options.sample().newTemplateDistanceSd());
    }

    private TemporalBasis learnBasis(PreprocessedTiles tiles, TemplateGeometry geometry, Runner runner) {
        int[] tileIndices = tiles.selectTileIndices(
                options.sample().basisValueCount() / tiles.group().getChannelCount() / tiles.getRateHz());
        List<Signal> signals = runner.local()
                .map(
                        tileIndices.length,
                        i -> tiles.loadTile(tileIndices[i], true)
                                .tile()
                                .signal()
                                .copy());
        return new TemporalBasis(geometry, signals);
    }

    private InferencePass.Result inferSpikes(
            PreprocessedTiles tiles, TemplateDictionary dictionary, Runner runner, Progress progress) {
        return InferencePass.inferTiles(tiles, dictionary, options.refractoryPrior(), runner, progress, journal);
    }

    private UnitAssigner createUnitAssigner(TemplateDictionary dictionary, Detections detections) {
        return new UnitAssigner(dictionary, detections.trains(), options.minIsolationRateFraction());
    }
}

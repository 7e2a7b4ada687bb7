package org.spikesort.experiments.sparse;

import static org.spikesort.experiments.Preconditions.require;
import static org.spikesort.experiments.Preconditions.requireRange;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.experiments.Outcome;
import org.spikesort.io.array.Npy;
import org.spikesort.io.files.AtomicOutput;
import org.spikesort.models.causes.BestFirstSearch;
import org.spikesort.models.dsc.DscParameters;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.linear.DictionaryShape;
import org.spikesort.models.sparse.Fitter;
import org.spikesort.models.sparse.SparseModel;
import org.spikesort.report.plot.Figure;
import org.spikesort.report.plot.Plot;

/**
 * The settings for fitting a sparse model to data points. A null selects a default that depends on the other settings.
 *
 * @param values Phi, for DSC and iDSC; zero is always included, and an empty list means 0 and 1
 * @param elementLength D_w, the length of an element, for iDSC
 * @param preselected H', the number of elements preselected per data point
 * @param maxActive gamma, the maximum number of active elements per data point
 * @param shifts beta, the number of shifts preselected per element, for iDSC
 * @param restarts the maximum number of restart rounds after the schedule
 */
public record ModelFit(
        ModelType type,
        int elements,
        List<Float> values,
        @Nullable Integer elementLength,
        @Nullable Integer preselected,
        @Nullable Integer maxActive,
        @Nullable Integer shifts,
        int iterations,
        int restarts,
        long seed) {
    /** A trained model with its training history. */
    public record Fitted(SavedModel saved, Fitter.Result<?> result) {
        /** Returns a mutable map of the model file and {@code W.npy}, which has a row for each element. */
        public Map<String, AtomicOutput.ContentWriter> files() {
            Map<String, AtomicOutput.ContentWriter> files = new TreeMap<>();
            files.put("W.npy", path -> Npy.write(saved.model().elements(), path));
            files.put(Outcome.MODEL, saved.toFile()::writeInPlace);
            return files;
        }
    }

    private static final int MAX_VALUES = 64;
    private static final int MAX_ITERATIONS = 100_000;
    private static final double MAX_STATES = 5e6;
    private static final double DEFAULT_STATE_BUDGET = 2e5;
    private static final double MAX_ATOM_VALUES = 5e7;

    /** With missing values, a linear M-step can store one moment per data dimension for each pair of atoms. */
    private static final double MAX_PAIR_VALUES = 5e8;

    /** The local search of the non-discrete models visits few states, so it can preselect many elements. */
    private static final int LOCAL_PRESELECTED = 16;

    private static final double LOCAL_MARGIN = 5;

    public ModelFit {
        values = values.isEmpty()
                ? List.of(1f)
                : values.stream()
                        .filter(value -> value != 0)
                        .distinct()
                        .sorted()
                        .toList();
        require(
                !values.isEmpty()
                        && values.size() <= MAX_VALUES
                        && values.stream().allMatch(value -> Math.abs(value) >= 1e-3 && Math.abs(value) <= 1e3),
                "--values needs 1 to " + MAX_VALUES
                        + " numbers besides 0, from 0.001 to 1000 in magnitude, such as 0,1.");
        require(
                type == ModelType.DSC || type == ModelType.IDSC || values.equals(List.of(1f)),
                "--values belongs to --type dsc and idsc. Leave it out, or change the type.");
        require(
                type == ModelType.IDSC || (elementLength == null && shifts == null),
                "--element-length and --shifts belong to --type idsc. Leave them out, or change the type.");
        int maxPreselected = type.isDiscrete() ? DictionaryShape.MAX_ATOMS : BestFirstSearch.MAX_MEMBERS;
        requireRange("--elements", elements, 1, DictionaryShape.MAX_ATOMS);
        requireRange("--preselect", preselected, 1, maxPreselected);
        requireRange("--max-active", maxActive, 1, maxPreselected);
        requireRange("--shifts", shifts, 1, DictionaryShape.MAX_ATOMS);
        requireRange("--iterations", iterations, 2, MAX_ITERATIONS);
        requireRange("--restarts", restarts, 0, MAX_ITERATIONS);
    }

    /** Returns the default settings. */
    public static ModelFit of(ModelType type, int elements, List<Float> values, long seed) {
        return new ModelFit(
                type, elements, values, null, null, null, null, Fitter.DEFAULT_ITERATIONS, Fitter.DEFAULT_ROUNDS, seed);
    }

    /** Validates {@code points}, in which NaN is a missing value, and trains a model on them. */
    public Fitted fit(float[][] points, Runner runner, Progress progress) {
        require(points.length > 0 && points[0].length > 0, "The data is empty. A row must be one data point.");
        DictionaryShape shape = createShape(points[0].length);
        Truncation states = type.isDiscrete() ? createTreeTruncation(shape) : createLocalTruncation();
        DataValidator.requireValidValues(type, points);
        DataValidator.requireVariation(points);
        double pairValues = (double) shape.getAtomCount() * shape.getAtomCount() * shape.getPointLength() / 2;
        require(
                pairValues <= MAX_PAIR_VALUES
                        || !(type.isDiscrete() || type == ModelType.GSC)
                        || DataValidator.countMissing(points) == 0,
                "With missing values, the atoms squared times a point's length may be at most 1e9, but here there are "
                        + shape.getAtomCount() + " atoms of " + shape.getPointLength() + " values. Lower --elements.");
        float[] latentValues = new float[values.size()];
        IntStream.range(0, latentValues.length).forEach(k -> latentValues[k] = values.get(k));
        Fitter.Result<?> result = new Fitter(states, seed, runner, progress)
                .fit(type.createFamily(shape, latentValues), points, iterations, restarts);
        return new Fitted(new SavedModel(type, result.model(), states), result);
    }

    /** Fits the model to {@code points}, and returns its output files and metrics. */
    public Outcome run(float[][] points, Runner runner, Progress progress) {
        Fitted fitted = fit(points, runner, progress);
        SparseModel model = fitted.saved().model();
        Truncation states = fitted.saved().states();
        Map<String, Object> metrics = new LinkedHashMap<>();
        metrics.put("type", type.label());
        metrics.put("points", points.length);
        metrics.put("point_length", model.pointLength());
        metrics.put("missing_values", DataValidator.countMissing(points));
        metrics.put("elements", elements);
        metrics.put("element_length", model.element(0).length);
        if (model instanceof DscParameters dictionary) {
            metrics.put("values", values);
            metrics.put("pi", Outcome.listed(dictionary.getPriors()[0]));
        } else {
            metrics.put("pi", Outcome.listed(Plot.tabulate(elements, model::activity)));
        }
        metrics.put("crowdedness", Outcome.rounded(model.crowdedness()));
        if (!Double.isNaN(model.sigma())) {
            metrics.put("sigma", Outcome.rounded(model.sigma()));
        }
        metrics.put("free_energy", fitted.result().freeEnergy());
        metrics.put("preselect", states.preselected());
        metrics.put("max_active", states.maxActive());
        metrics.put("shifts", states.shifts());
        metrics.put("iterations", fitted.result().history().size());
        metrics.put("seed", seed);
        Figure figure =
                DictionaryPlots.addRows(new Figure().addCaption("Elements"), model.elements(), type != ModelType.IDSC);
        Map<String, AtomicOutput.ContentWriter> files = fitted.files();
        files.put("model.png", DictionaryPlots.addLearningCurves(figure, fitted.result())::writePng);
        return new Outcome(metrics, files);
    }

    private DictionaryShape createShape(int pointLength) {
        int length = type != ModelType.IDSC ? pointLength : elementLength == null ? 2 * pointLength : elementLength;
        require(
                length >= pointLength,
                "--element-length is " + length + ", but must be at least a data point's length, " + pointLength + ".");
        long atoms = (long) elements * (length - pointLength + 1);
        require(
                atoms <= DictionaryShape.MAX_ATOMS && (double) atoms * pointLength <= MAX_ATOM_VALUES,
                "The elements at all their shifts make " + atoms + " atoms of " + pointLength + " values, but the limit"
                        + " is " + DictionaryShape.MAX_ATOMS + " atoms and " + (long) MAX_ATOM_VALUES
                        + " values in all. Lower"
                        + " --elements or --element-length.");
        return type == ModelType.IDSC
                ? DictionaryShape.idsc(elements, pointLength, length)
                : DictionaryShape.dsc(elements, pointLength);
    }

    private int resolvePreselectedCount(int defaultCount) {
        int requested = preselected != null ? preselected : Math.max(defaultCount, maxActive == null ? 0 : maxActive);
        return Math.min(elements, requested);
    }

    /**
     * Returns the truncation of the local search. If {@code maxActive} is null, all preselected elements may be active.
     */
    private Truncation createLocalTruncation() {
        int maxPreselected = resolvePreselectedCount(LOCAL_PRESELECTED);
        return new Truncation(maxPreselected, maxActive == null ? maxPreselected : maxActive, 1)
                .withMargin(LOCAL_MARGIN);
    }

    /**
     * Returns the truncation of the tree search. A null {@code maxActive} becomes the largest of 2 to 6 within the
     * state budget.
     */
    private Truncation createTreeTruncation(DictionaryShape shape) {
        int selected = resolvePreselectedCount(type == ModelType.IDSC ? 6 : 10);
        int beta = Math.min(shape.shifts(), shifts == null ? 10 : shifts);
        Truncation states = new Truncation(selected, maxActive == null ? 6 : maxActive, beta);
        while (maxActive == null
                && states.maxActive() > 2
                && states.combinations(values.size()) > DEFAULT_STATE_BUDGET) {
            states = new Truncation(selected, states.maxActive() - 1, beta);
        }
        require(
                states.combinations(values.size()) <= MAX_STATES,
                String.format(
                        Locale.ROOT,
                        "These settings give %.3g states for each data point, but the limit is %.0f. Lower"
                                + " --preselect, --max-active or --shifts, or give fewer --values.",
                        states.combinations(values.size()),
                        MAX_STATES));
        return selected < elements ? states.preselectingInTurn() : states;
    }
}

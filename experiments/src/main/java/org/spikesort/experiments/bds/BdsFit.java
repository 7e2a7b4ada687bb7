package org.spikesort.experiments.bds;

import static org.spikesort.experiments.Preconditions.require;
import static org.spikesort.experiments.Preconditions.requireRange;

import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.experiments.Outcome;
import org.spikesort.experiments.Preconditions;
import org.spikesort.io.files.AtomicOutput;
import org.spikesort.models.bds.Bds;
import org.spikesort.models.bds.BdsFitter;

/** Validates sequences, fits a {@link Bds} to them and builds the output files. */
public final class BdsFit {
    private static final int MAX_STATES = 64;

    private static final int MAX_SWITCHES = 32;

    private static final int MAX_DIMENSIONS = 512;

    /** The minimum number of observed transitions per row of the learned matrices. */
    private static final int MIN_TRANSITIONS_PER_ROW = 5;

    private BdsFit() {}

    /** Fits a system to {@code sequences}, and returns its files and metrics with the inferred switches and states. */
    public static Outcome fit(BdsFitter fitter, List<double[][]> sequences, Runner runner, Progress progress) {
        requireRange("--states", fitter.states(), 1, MAX_STATES);
        requireRange("--switches", fitter.switches(), 1, MAX_SWITCHES);
        requireRange("--starts", fitter.starts(), 1, 10_000);
        requireRange("--iterations", fitter.iterations(), 1, 100_000);
        int dimensions = sequences.get(0)[0].length;
        int transitions = BdsUse.countSteps(sequences) - sequences.size();
        int minTransitions = MIN_TRANSITIONS_PER_ROW * (dimensions + fitter.states() * fitter.switches());
        require(
                dimensions <= MAX_DIMENSIONS && transitions >= minTransitions,
                "The data has " + transitions + " transitions between steps of " + dimensions + " values, but at least "
                        + minTransitions + " are needed, of at most " + MAX_DIMENSIONS
                        + " values. Check that its axes are"
                        + " sequence x time x dimension; a matrix is one sequence.");
        require(
                sequences.stream().anyMatch(rows -> Arrays.stream(rows).anyMatch(row -> !Arrays.equals(row, rows[0]))),
                "No sequence ever changes, so there is nothing to learn. Check the data.");
        BdsUse.requireWithinLimits(sequences, fitter.states(), fitter.switches(), fitter.histories());
        require(
                BdsUse.computeMaxMagnitude(sequences) > 1 / BdsUse.MAX_MAGNITUDE,
                "The data's values are all below 1e-30 in magnitude. Rescale it.");
        BdsFitter.Result fit = Preconditions.requireConvergence(() -> fitter.fit(sequences, runner, progress));
        Bds system = fit.system();
        progress.update("Inferring", 0, 1);
        Outcome inferred = BdsUse.infer(system, fitter.histories(), false, sequences, runner);
        Map<String, Object> metrics = new LinkedHashMap<>(inferred.facts());
        metrics.put("pi", Outcome.listed(system.prior()));
        metrics.put("iterations", fit.logLikelihoods().size());
        metrics.put("converged", fit.converged());
        metrics.put("seed", fitter.seed());
        Map<String, AtomicOutput.ContentWriter> files = new HashMap<>(inferred.files());
        files.put(Outcome.MODEL, SavedBds.toFile(system)::writeInPlace);
        files.put(
                "A.npy",
                PaddedArrays.padRows(
                        Arrays.asList(system.transitions()), a -> SavedBds.splitRows(a, system.getStateDimension())));
        files.put("model.png", BdsPlots.plotModel(system, fit.logLikelihoods())::writePng);
        return new Outcome(metrics, files);
    }
}

package org.spikesort.experiments.bds;

import static org.spikesort.experiments.Preconditions.require;
import static org.spikesort.experiments.Preconditions.requireRange;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.spikesort.compute.Runner;
import org.spikesort.experiments.Outcome;
import org.spikesort.experiments.Preconditions;
import org.spikesort.models.bds.Bds;
import org.spikesort.models.bds.BdsPosterior;
import org.spikesort.models.bds.Gaussian;
import org.spikesort.models.bds.Histories;
import org.spikesort.report.plot.Figure;

/** Inference and sampling with a fitted {@link Bds}, including input validation and output files. */
public final class BdsUse {
    private static final int MAX_HISTORIES = 4096;

    /** The limit on a filter step's branches times their covariance entries. Up to 1000 steps are in memory at once. */
    private static final int MAX_VALUES_PER_STEP = 150_000;

    /** The limit on the steps of all sequences, padded to the longest, times the values stored per step. */
    private static final double MAX_VALUES = 5e8;

    static final double MAX_MAGNITUDE = 1e30;

    private BdsUse() {}

    /** Returns the search that keeps up to {@code kept} switch histories; 1 is the thesis's merged Gaussian. */
    public static Histories histories(int maxHistories) {
        requireRange("--histories", maxHistories, 1, MAX_HISTORIES);
        return Histories.truncated(maxHistories);
    }

    /** Infers the switches and states of each sequence: filtered if {@code causal} is true, and otherwise smoothed. */
    public static Outcome infer(
            Bds system, Histories histories, boolean causal, List<double[][]> sequences, Runner runner) {
        require(
                sequences.get(0)[0].length == system.getObservationDimension(),
                "A step of the data has " + sequences.get(0)[0].length + " values, but the model was fitted to "
                        + system.getObservationDimension() + ". Check that its axes are sequence x time x dimension.");
        requireWithinLimits(sequences, system.getStateDimension(), system.switches(), histories);
        List<BdsPosterior> posteriors = Preconditions.requireConvergence(
                () -> BdsPosterior.inferPosteriors(system, histories, sequences, runner));
        List<BdsPosterior.Trajectory> trajectories = posteriors.stream()
                .map(causal ? BdsPosterior::filtered : BdsPosterior::smoothed)
                .toList();
        Map<String, Object> metrics = new LinkedHashMap<>();
        metrics.put("sequences", sequences.size());
        metrics.put("steps", countSteps(sequences));
        metrics.put("dimensions", system.getObservationDimension());
        metrics.put("states", system.getStateDimension());
        metrics.put("switches", system.switches());
        metrics.put("histories", histories.kept());
        metrics.put(
                "log_likelihood",
                posteriors.stream().mapToDouble(BdsPosterior::logLikelihood).sum());
        Figure figure = BdsPlots.plotTrajectory(system, sequences.get(0), trajectories.get(0));
        return new Outcome(
                metrics,
                Map.ofEntries(
                        Map.entry(
                                "switches.npy",
                                PaddedArrays.padSwitches(
                                        trajectories,
                                        trajectory -> IntStream.range(0, trajectory.states().length)
                                                .map(trajectory::findMostProbableSwitch)
                                                .toArray())),
                        Map.entry(
                                "probabilities.npy",
                                PaddedArrays.padRows(trajectories, BdsPosterior.Trajectory::switches)),
                        Map.entry(
                                "states.npy",
                                PaddedArrays.padRows(
                                        trajectories,
                                        trajectory -> Arrays.stream(trajectory.states())
                                                .map(Gaussian::mean)
                                                .toArray(double[][]::new))),
                        Map.entry("sequence.png", figure::writePng)));
    }

    /**
     * Samples {@code sequences} sequences of {@code steps} steps from {@code system}, with their states and switches.
     */
    public static Outcome sample(Bds system, int sequences, int steps, long seed) {
        require(
                sequences > 0
                        && steps > 0
                        && (double) sequences
                                        * steps
                                        * (system.getObservationDimension() + system.getStateDimension() + 8)
                                <= MAX_VALUES,
                "--sequences and --steps must be positive, and give at most 5e8 values.");
        Random random = new Random(seed);
        List<Bds.Sample> samples = IntStream.range(0, sequences)
                .mapToObj(n -> system.sampleSequence(steps, random))
                .toList();
        require(
                computeMaxMagnitude(
                                samples.stream().map(Bds.Sample::observations).toList())
                        <= MAX_MAGNITUDE,
                "The samples diverged: this system's state grows without bound. Lower --steps.");
        return new Outcome(
                Map.of("sequences", sequences),
                Map.of(
                        "observations.npy", PaddedArrays.padRows(samples, Bds.Sample::observations),
                        "states.npy", PaddedArrays.padRows(samples, Bds.Sample::states),
                        "switches.npy", PaddedArrays.padSwitches(samples, Bds.Sample::switches)));
    }

    /** Rejects a problem that would exceed the memory limits or the filter's numerical range. */
    static void requireWithinLimits(List<double[][]> sequences, int states, int switches, Histories histories) {
        require(
                (long) histories.kept() * switches * (states * states + 8) <= MAX_VALUES_PER_STEP,
                "Histories x switches x states squared may be at most " + MAX_VALUES_PER_STEP + ". Lower --histories.");
        int maxLength = sequences.stream().mapToInt(rows -> rows.length).max().orElseThrow();
        require(
                (double) maxLength * sequences.size() * (2 * states * (states + 1) + 2 * switches + 20) <= MAX_VALUES,
                "The results for " + sequences.size() + " sequences of up to " + maxLength
                        + " steps would exceed the limit" + " of 4 GB. Give fewer sequences at a time.");
        require(
                computeMaxMagnitude(sequences) <= MAX_MAGNITUDE,
                "The data has values beyond 1e30 in magnitude. Rescale it.");
    }

    static double computeMaxMagnitude(List<double[][]> sequences) {
        return sequences.stream()
                .flatMap(Arrays::stream)
                .flatMapToDouble(Arrays::stream)
                .map(Math::abs)
                .max()
                .orElseThrow();
    }

    static int countSteps(List<double[][]> sequences) {
        return sequences.stream().mapToInt(rows -> rows.length).sum();
    }
}

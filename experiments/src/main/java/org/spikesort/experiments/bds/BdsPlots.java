package org.spikesort.experiments.bds;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.spikesort.models.bds.Bds;
import org.spikesort.models.bds.BdsPosterior;
import org.spikesort.models.bds.SmallMatrixOps;
import org.spikesort.report.plot.Figure;
import org.spikesort.report.plot.HeatmapPanel;
import org.spikesort.report.plot.Plot;

/** The plots of the BDS commands and experiments. */
final class BdsPlots {
    private static final int MAX_STEPS = 200;
    private static final int MAX_LINES = 5;

    private BdsPlots() {}

    /** Plots the transition matrices, and the log likelihood per iteration of the last training stage. */
    static Figure plotModel(Bds system, List<Double> logLikelihoods) {
        Plot learningCurve = new Plot("Log likelihood of a step, in the last stage", "iteration", "");
        return new Figure()
                .addCaption("Transitions, from -1 (black) to 1 (white)")
                .addGrid(164, 8, createTransitionPanels("switch ", system.transitions()))
                .addRow(300, learningCurve.addLine("", logLikelihoods.size(), logLikelihoods::get));
    }

    static List<HeatmapPanel> createTransitionPanels(String label, double[][] transitions) {
        List<HeatmapPanel> panels = new ArrayList<>();
        for (double[] transition : transitions) {
            float[] values = new float[transition.length];
            IntStream.range(0, values.length).forEach(i -> values[i] = (float) transition[i]);
            panels.add(new HeatmapPanel(label + panels.size(), values, (int) Math.sqrt(values.length), -1, 1));
        }
        return panels;
    }

    /**
     * Plots the start of {@code sequence}: its first dimension with the reconstruction, its states and its switches.
     */
    static Figure plotTrajectory(Bds system, double[][] sequence, BdsPosterior.Trajectory trajectory) {
        int steps = Math.min(MAX_STEPS, sequence.length);
        Plot observed = new Plot("First dimension of the first sequence", "", "");
        observed.addLine("observed", steps, t -> sequence[t][0]);
        observed.addLine(
                "rebuilt from the state",
                steps,
                t -> SmallMatrixOps.multiplyVector(system.observation(), trajectory.states()[t].mean())[0]);
        Plot states = new Plot("State", "", "");
        IntStream.range(0, Math.min(MAX_LINES, system.getStateDimension()))
                .forEach(h -> states.addLine(
                        "entry " + h, steps, t -> trajectory.states()[t].mean()[h]));
        Plot switches = new Plot("Probability of each switch", "step", "").setYRange(-0.05, 1.05);
        IntStream.range(0, Math.min(MAX_LINES, system.switches()))
                .forEach(k ->
                        switches.addLine("switch " + k, steps, t -> trajectory.switches()[t][k]));
        return new Figure().addRow(250, observed).addRow(250, states).addRow(250, switches);
    }
}

package org.spikesort.models.em;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjDoubleConsumer;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;

/** Runs EM for any {@link Model}. Statistics merge in batch order, so the result does not depend on the runner. */
public final class Trainer {
    /**
     * The result of training.
     *
     * @param statistics the statistics of the last E-step, which preceded the last M-step
     * @param freeEnergies the free energy of each iteration's E-step
     */
    public record Fit<P, S>(P parameters, S statistics, List<Double> freeEnergies) {}

    private final Runner runner;
    private final Progress progress;
    private final String stage;
    private final double tolerance;

    /** A trainer that reports each finished iteration to {@code progress}, under the name {@code stage}. */
    public Trainer(Runner runner, Progress progress, String stage) {
        this(runner, progress, stage, 0);
    }

    /**
     * Creates a trainer that stops EM early once all ramps have ended and an iteration changes the free energy by less
     * than {@code tolerance}.
     */
    public Trainer(Runner runner, Progress progress, String stage, double tolerance) {
        this.tolerance = tolerance;
        this.runner = runner;
        this.progress = progress;
        this.stage = stage;
    }

    /** Runs EM from the parameters {@code start}. */
    public <P, B, S> Fit<P, S> train(Model<P, B, S> model, P start, Batches<B> batches, Schedule schedule) {
        return train(model, start, batches, schedule, (parameters, freeEnergy) -> {});
    }

    /**
     * Runs EM, and passes the updated parameters and the E-step's free energy to {@code observer} after each iteration.
     */
    public <P, B, S> Fit<P, S> train(
            Model<P, B, S> model, P start, Batches<B> batches, Schedule schedule, ObjDoubleConsumer<P> observer) {
        List<Double> freeEnergies = new ArrayList<>();
        P parameters = start;
        progress.update(stage, 0, schedule.iterations());
        for (int iteration = 0; ; iteration++) {
            IterationSettings settings = schedule.step(iteration);
            S statistics = expect(model, parameters, batches, settings);
            freeEnergies.add(model.freeEnergy(statistics));
            // // The statistics are local, and distributing them again would cost more than the M-step.
            Runner local = runner.local();
            parameters =
                    model.revise(model.update(parameters, statistics, settings, local), statistics, settings, local);
            observer.accept(parameters, freeEnergies.get(iteration));
            boolean done = settings.isLast()
                    || (iteration > 0
                            && schedule.isSteadyFrom(iteration - 1)
                            && Math.abs(freeEnergies.get(iteration) - freeEnergies.get(iteration - 1)) < tolerance);
            progress.update(stage, done ? schedule.iterations() : iteration + 1, schedule.iterations());
            if (done) {
                return new Fit<>(parameters, statistics, List.copyOf(freeEnergies));
            }
        }
    }

    /** Runs gradient descent over each iteration's batches in order, and returns the mean cost of each iteration. */
    public <B> List<Double> descend(GradientModel<B> model, Batches<B> batches, Schedule schedule) {
        List<Double> costs = new ArrayList<>();
        progress.update(stage, 0, schedule.iterations());
        for (int iteration = 0; iteration < schedule.iterations(); iteration++) {
            IterationSettings settings = schedule.step(iteration);
            double sum = 0;
            for (int index = 0; index < batches.getBatchCount(settings); index++) {
                sum += model.trainBatch(batches.getBatch(settings, index), settings, runner);
            }
            costs.add(sum / batches.getBatchCount(settings));
            progress.update(stage, iteration + 1, schedule.iterations());
        }
        return costs;
    }

    /** Runs one E-step over all batches of an iteration, and returns the merged statistics. */
    public <P, B, S> S expect(Model<P, B, S> model, P parameters, Batches<B> batches, IterationSettings settings) {
        List<S> total = new ArrayList<>(1);
        runner.run(
                batches.getBatchCount(settings),
                index -> model.expect(parameters, batches.getBatch(settings, index), settings),
                next -> total.add(total.isEmpty() ? next : model.merge(total.remove(0), next)));
        if (total.isEmpty()) {
            throw new IllegalArgumentException("batches must hold at least 1 batch, got 0");
        }
        return total.get(0);
    }
}

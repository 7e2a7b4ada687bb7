package org.spikesort.models.dgae;

import java.util.Random;
import org.spikesort.compute.Runner;
import org.spikesort.compute.matrix.Matrix;
import org.spikesort.models.em.GradientModel;
import org.spikesort.models.em.IterationSettings;

/** The training step: dropout, the gradient, and the update of a network in place. */
public final class SgdTrainer implements GradientModel<SgdTrainer.Batch> {
    /**
     * The learning rate rises over this initial fraction of the steps, stays constant, and decays to zero over the
     * second half.
     */
    private static final double WARM_UP_FRACTION = 0.05;

    /** The network's two inputs, as contiguous rows. */
    public record Batch(Matrix x, Matrix y) {}

    private final GatedAutoencoder network;
    private final DgaeTrainer trainer;
    private final Nesterov nesterov;

    /** Creates a trainer with zero initial velocity. */
    public SgdTrainer(GatedAutoencoder network, DgaeTrainer trainer) {
        this.network = network;
        this.trainer = trainer;
        nesterov = new Nesterov(trainer.momentum());
    }

    @Override
    public double trainBatch(Batch batch, IterationSettings settings, Runner runner) {
        Random random = settings.createRandom(~trainer.seed());
        Matrix dropoutMask = Matrix.zeros(batch.x().rowCount(), network.getCodeLength());
        for (int i = 0; i < dropoutMask.values().length; i++) {
            dropoutMask.values()[i] =
                    random.nextFloat() < trainer.dropout() ? 0 : (float) (1 / (1 - trainer.dropout()));
        }
        double completedFraction = (settings.iteration() + 0.5) / settings.iterations();
        double rate = trainer.rate()
                * Math.min(1, Math.min(completedFraction / WARM_UP_FRACTION, 2 * (1 - completedFraction)));
        double cost = network.computeGradients(batch.x(), batch.y(), dropoutMask, nesterov.createUpdater(rate), runner);
        if (!Double.isFinite(cost)) {
            throw DgaeTrainer.createDivergenceException();
        }
        return cost;
    }
}

package org.spikesort.models.dgae;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.compute.matrix.Matrix;
import org.spikesort.models.dgae.Gate.MatrixPair;
import org.spikesort.models.em.Batches;
import org.spikesort.models.em.IterationSettings;
import org.spikesort.models.em.Schedule;
import org.spikesort.models.em.Trainer;

/**
 * The training settings of a {@link Dgae}, and the training procedure.
 *
 * @param features the number of features (K); 0 selects one per principal component, or four if factored
 * @param codes the number of code units (H)
 * @param variance the fraction of the variance that the principal components retain
 * @param normalise whether brightness and contrast are removed from pairs of equally sized images
 * @param batch the number of randomly drawn pairs per step
 * @param dropout the probability that a code unit is zeroed in training
 */
public record DgaeTrainer(
        GatedAutoencoder.Form form,
        int features,
        int codes,
        double variance,
        boolean normalise,
        int steps,
        int batch,
        double rate,
        double momentum,
        double dropout,
        long seed) {
    /** The maximum number of principal components of an image. */
    public static final int MAX_COMPONENTS = 1024;

    private static final int MIN_FACTORS = 512;
    private static final int MAX_FACTORS = 1536;
    private static final int PCA_SAMPLE = 10_000;

    /**
     * Partial whitening: it makes the code sensitive to fine detail, while full whitening would spend weights on barely
     * visible components.
     */
    private static final double WHITENING = 0.75;

    /** An all-zero output has cost 1, since the inputs have unit variance. */
    private static final double DIVERGED_COST = 2;

    private static final int DIVERGENCE_WINDOW_STEPS = 10;

    /** A trained model, and the cost at each step. */
    public record Result(Dgae model, List<Double> costs) {}

    /** Returns the default settings of {@code dgae train}. */
    public static DgaeTrainer defaults(GatedAutoencoder.Form form, long seed) {
        return new DgaeTrainer(
                form,
                0,
                32,
                0.995,
                true,
                form == GatedAutoencoder.Form.FULL ? 4000 : 10_000,
                100,
                0.6,
                0.95,
                0.05,
                seed);
    }

    /** Returns a copy with another number of steps. */
    public DgaeTrainer withSteps(int stepCount) {
        return new DgaeTrainer(
                form, features, codes, variance, normalise, stepCount, batch, rate, momentum, dropout, seed);
    }

    /**
     * Trains on pairs: row i of {@code second} is a transformation of row i of {@code first}.
     *
     * @param runner a thread runner, since the weights are updated in place
     * @throws ArithmeticException with a message for the user, if the data has no variance or training diverges
     */
    public Result train(float[][] first, float[][] second, Runner runner, Progress progress) {
        Random random = new Random(seed);
        boolean normalised = normalise && first[0].length == second[0].length;
        progress.update("Finding principal components", 0, 1);
        int[] sample = new int[Math.min(PCA_SAMPLE, first.length)];
        Arrays.setAll(sample, i -> sample.length == first.length ? i : random.nextInt(first.length));
        MatrixPair rows = Dgae.normalisePairs(selectRows(first, sample), selectRows(second, sample), normalised);
        List<Pca> pcas =
                runner.map(2, side -> Pca.fit(rows.get(side), variance, WHITENING, MAX_COMPONENTS, new Random(seed)));
        int xSize = pcas.get(0).getComponentCount();
        int ySize = pcas.get(1).getComponentCount();
        GatedAutoencoder network =
                GatedAutoencoder.createRandom(form, xSize, ySize, features(Math.max(xSize, ySize)), codes, random);
        Dgae model = new Dgae(normalised, pcas.get(0), pcas.get(1), network);
        Batches<SgdTrainer.Batch> batches =
                new RandomBatches(model.computeInputs(first, second, runner), xSize, batch, seed);
        List<Double> costs = new Trainer(runner, progress, "Training")
                .descend(new SgdTrainer(network, this), batches, Schedule.plain(steps));
        double bound = DIVERGED_COST * Math.max(1, costs.get(0));
        if (costs.subList(Math.max(0, steps - DIVERGENCE_WINDOW_STEPS), steps).stream()
                .allMatch(cost -> cost > bound)) {
            throw createDivergenceException();
        }
        return new Result(model, costs);
    }

    /** Returns the number of features (K) for inputs of {@code components} principal components. */
    public int features(int components) {
        if (features > 0) {
            return features;
        }
        return form == GatedAutoencoder.Form.FULL ? components : Math.clamp(4L * components, MIN_FACTORS, MAX_FACTORS);
    }

    static ArithmeticException createDivergenceException() {
        return new ArithmeticException("Training diverged: its error grew without bound. Lower --rate or --momentum.");
    }

    private static float[][] selectRows(float[][] rows, int[] indices) {
        return Arrays.stream(indices).mapToObj(row -> rows[row]).toArray(float[][]::new);
    }

    /** One batch of random pairs at each step. */
    private record RandomBatches(float[][] pairs, int xSize, int size, long seed) implements Batches<SgdTrainer.Batch> {
        @Override
        public int getBatchCount(IterationSettings settings) {
            return 1;
        }

        @Override
        public SgdTrainer.Batch getBatch(IterationSettings settings, int index) {
            Random random = settings.createRandom(seed);
            Matrix x = Matrix.zeros(size, xSize);
            Matrix y = Matrix.zeros(size, pairs[0].length - xSize);
            for (int row = 0; row < size; row++) {
                float[] pair = pairs[random.nextInt(pairs.length)];
                System.arraycopy(pair, 0, x.values(), x.indexOf(row, 0), xSize);
                System.arraycopy(pair, xSize, y.values(), y.indexOf(row, 0), y.columnCount());
            }
            return new SgdTrainer.Batch(x, y);
        }
    }
}

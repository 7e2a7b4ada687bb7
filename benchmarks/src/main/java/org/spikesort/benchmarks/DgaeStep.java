package org.spikesort.benchmarks;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import org.spikesort.compute.Runner;
import org.spikesort.compute.matrix.Matrix;
import org.spikesort.io.array.MatrixReader;
import org.spikesort.models.dgae.DgaeTrainer;
import org.spikesort.models.dgae.GatedAutoencoder;
import org.spikesort.models.dgae.SgdTrainer;
import org.spikesort.models.dgae.TiedAffineLayer;
import org.spikesort.models.em.IterationSettings;

/** Prints the cost, wall time and CPU time of each training step of a full tensor. {@code dgae.py} calls it. */
public final class DgaeStep {
    /** An iteration at which the learning rate is at its maximum. */
    private static final IterationSettings PLATEAU = new IterationSettings(25, 100, 0, 0, 0);

    private DgaeStep() {}

    /** Takes a directory of arrays, the thread count, the step count, the learning rate and the momentum. */
    public static void main(String[] args) {
        Path directory = Path.of(args[0]);
        Runner runner = Runner.threads(Integer.parseInt(args[1]));
        GatedAutoencoder network = new GatedAutoencoder(
                GatedAutoencoder.Form.FULL,
                readLayer(directory, "U"),
                readLayer(directory, "V"),
                readMatrix(directory, "W"));
        SgdTrainer.Batch batch = new SgdTrainer.Batch(
                Matrix.copyOf(readMatrix(directory, "X")), Matrix.copyOf(readMatrix(directory, "Y")));
        int stepCount = Integer.parseInt(args[2]);
        SgdTrainer trainer = new SgdTrainer(
                network,
                new DgaeTrainer(
                        network.form(),
                        network.getFeatureCount(),
                        network.getCodeLength(),
                        1,
                        false,
                        stepCount,
                        batch.x().rowCount(),
                        Double.parseDouble(args[3]),
                        Double.parseDouble(args[4]),
                        0,
                        0));
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        for (int step = 0; step < stepCount; step++) {
            long cpu = system.getProcessCpuTime();
            long start = System.nanoTime();
            double cost = trainer.trainBatch(batch, PLATEAU, runner);
            System.out.println(
                    cost + " " + (System.nanoTime() - start) * 1e-9 + " " + (system.getProcessCpuTime() - cpu) * 1e-9);
        }
    }

    private static TiedAffineLayer readLayer(Path directory, String name) {
        Matrix weights = Matrix.copyOf(readMatrix(directory, name));
        return new TiedAffineLayer(weights.values(), new float[weights.rowCount()], new float[weights.columnCount()]);
    }

    private static float[][] readMatrix(Path directory, String name) {
        return MatrixReader.read(directory.resolve(name + ".npy"));
    }
}

package org.spikesort.experiments.bds;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import org.spikesort.experiments.Outcome;
import org.spikesort.io.model.ModelFile;
import org.spikesort.models.bds.Bds;
import org.spikesort.models.bds.Gaussian;
import org.spikesort.models.bds.SmallMatrixOps;

/** Converts a {@link Bds} to and from a model file, whose arrays are named by the thesis's symbols. */
public final class SavedBds {
    private static final String KIND = "bds";
    private static final int VERSION = 1;

    private SavedBds() {}

    /** Returns the model file of {@code system}. */
    public static ModelFile toFile(Bds system) {
        int states = system.getStateDimension();
        return new ModelFile(KIND, VERSION, Map.of())
                .put("pi", system.prior())
                .put("A", system.transitions())
                .put("Gamma", splitRows(system.stateNoise(), states))
                .put("W", splitRows(system.observation(), states))
                .put("Sigma", splitRows(system.observationNoise(), system.getObservationDimension()))
                .put("mu", system.initial().mean())
                .put("R", splitRows(system.initial().covariance(), states));
    }

    /** Reads the model file {@code path}, or the one in the result directory {@code path}. */
    public static Bds read(Path path) {
        ModelFile file = ModelFile.read(Outcome.modelFile(path)).requireKind(KIND, VERSION);
        try {
            Bds system = new Bds(
                    readFlatArray(file, "pi"),
                    file.getDoubles("A"),
                    readFlatArray(file, "Gamma"),
                    readFlatArray(file, "W"),
                    readFlatArray(file, "Sigma"),
                    new Gaussian(readFlatArray(file, "mu"), readFlatArray(file, "R")));
            SmallMatrixOps.computeCholesky(system.stateNoise(), system.getStateDimension());
            SmallMatrixOps.computeCholesky(system.observationNoise(), system.getObservationDimension());
            SmallMatrixOps.computeCholesky(system.initial().covariance(), system.getStateDimension());
            return system;
        } catch (IllegalArgumentException e) {
            throw file.createFormatError(String.valueOf(e.getMessage()));
        } catch (ArithmeticException e) {
            throw file.createFormatError("a covariance is not positive definite");
        }
    }

    static double[][] splitRows(double[] matrix, int columns) {
        double[][] rows = new double[matrix.length / columns][];
        Arrays.setAll(rows, row -> Arrays.copyOfRange(matrix, row * columns, (row + 1) * columns));
        return rows;
    }

    private static double[] readFlatArray(ModelFile file, String name) {
        return Arrays.stream(file.getDoubles(name))
                .flatMapToDouble(Arrays::stream)
                .toArray();
    }
}

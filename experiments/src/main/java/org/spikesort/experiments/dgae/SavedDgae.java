package org.spikesort.experiments.dgae;

import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.spikesort.experiments.Outcome;
import org.spikesort.io.model.ModelFile;
import org.spikesort.models.dgae.Dgae;
import org.spikesort.models.dgae.GatedAutoencoder;
import org.spikesort.models.dgae.Pca;
import org.spikesort.models.dgae.TiedAffineLayer;

/** Converts a {@link Dgae} to and from a model file. Each array except the full tensor is stored as one row. */
public final class SavedDgae {
    private static final String KIND = "dgae";
    private static final int VERSION = 1;

    private SavedDgae() {}

    /** Returns the model file of {@code model}. */
    public static ModelFile toFile(Dgae model) {
        GatedAutoencoder network = model.network();
        Map<String, Boolean> metadata =
                Map.of("factored", network.form() == GatedAutoencoder.Form.FACTORED, "normalised", model.normalised());
        ModelFile file = new ModelFile(KIND, VERSION, new TreeMap<>(metadata)).put("tensor", network.tensor());
        putArrays(file, "x", model.x(), network.x());
        putArrays(file, "y", model.y(), network.y());
        return file;
    }

    private static void putArrays(ModelFile file, String prefix, Pca pca, TiedAffineLayer filters) {
        file.put(prefix + "_mean", pca.mean())
                .put(prefix + "_axes", pca.axes())
                .put(prefix + "_scales", pca.scales())
                .put(prefix + "_filters", filters.weights())
                .put(prefix + "_feature_bias", filters.featureBias())
                .put(prefix + "_input_bias", filters.inputBias());
    }

    /** Reads the model file {@code path}, or the one in the result directory {@code path}. */
    public static Dgae read(Path path) {
        ModelFile file = ModelFile.read(Outcome.modelFile(path)).requireKind(KIND, VERSION);
        try {
            GatedAutoencoder.Form form =
                    readFlag(file, "factored") ? GatedAutoencoder.Form.FACTORED : GatedAutoencoder.Form.FULL;
            GatedAutoencoder network = new GatedAutoencoder(
                    form, readFilters(file, "x"), readFilters(file, "y"), file.getFloats("tensor"));
            return new Dgae(readFlag(file, "normalised"), readPca(file, "x"), readPca(file, "y"), network);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw file.createFormatError("the shapes of its arrays do not fit together");
        }
    }

    private static boolean readFlag(ModelFile file, String key) {
        return Boolean.TRUE.equals(file.getMetadata().get(key).getValue());
    }

    private static Pca readPca(ModelFile file, String prefix) {
        return new Pca(
                file.getFloats(prefix + "_mean")[0],
                file.getFloats(prefix + "_axes")[0],
                file.getFloats(prefix + "_scales")[0]);
    }

    private static TiedAffineLayer readFilters(ModelFile file, String prefix) {
        return new TiedAffineLayer(
                file.getFloats(prefix + "_filters")[0],
                file.getFloats(prefix + "_feature_bias")[0],
                file.getFloats(prefix + "_input_bias")[0]);
    }
}

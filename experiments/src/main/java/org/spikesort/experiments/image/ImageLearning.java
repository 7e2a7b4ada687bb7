package org.spikesort.experiments.image;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.experiments.Outcome;
import org.spikesort.experiments.sparse.DictionaryPlots;
import org.spikesort.experiments.sparse.ModelFit;
import org.spikesort.experiments.sparse.ModelType;
import org.spikesort.io.BadInputException;
import org.spikesort.io.array.Npy;
import org.spikesort.io.files.AtomicOutput;
import org.spikesort.media.image.ImageFiles;
import org.spikesort.media.image.Mosaic;
import org.spikesort.media.image.PatchSample;
import org.spikesort.media.image.Preprocessing;
import org.spikesort.models.sparse.SparseModel;
import org.spikesort.report.plot.Figure;

/**
 * The settings for training a sparse model on image patches.
 *
 * @param patches the number of training patches
 * @param side the side length of a patch, in pixels
 * @param colour whether to keep the colour planes; otherwise only the luminance is used
 */
public record ImageLearning(ModelFit fit, int patches, int side, boolean colour, Preprocessing preprocessing) {
    public ImageLearning {
        if (fit.type() == ModelType.IDSC || fit.type() == ModelType.NOISY_OR) {
            throw new BadInputException(
                    "--type " + fit.type().label() + " does not suit images. Choose gsc, gsc-max, dsc, mca or nmf.");
        } else if (fit.type() == ModelType.NMF && preprocessing != Preprocessing.NONE) {
            throw new BadInputException(
                    "NMF cannot take the negative values of filtered patches. Pass --preprocess none.");
        }
    }

    /**
     * Returns the default fit for patches: no restarts, and for DSC the values -1, 0 and 1 if {@code values} is empty.
     */
    public static ModelFit usualFit(ModelType type, int elements, List<Float> values, int iterations, long seed) {
        List<Float> latentValues = values.isEmpty() && type == ModelType.DSC ? List.of(-1f, 1f) : values;
        return new ModelFit(type, elements, latentValues, null, null, null, null, iterations, 0, seed);
    }

    /** Returns the default preprocessing of {@code type}: none for NMF, and otherwise ZCA whitening. */
    public static Preprocessing usualPreprocessing(ModelType type) {
        return type == ModelType.NMF ? Preprocessing.NONE : Preprocessing.ZCA;
    }

    /** Trains on {@code images}, and returns the model's output files and metrics. */
    public Outcome run(List<Path> images, Runner runner, Progress progress) {
        PatchSample sample = PatchSample.samplePatches(images, patches, side, colour, preprocessing, fit.seed());
        ModelFit.Fitted fitted = fit.fit(sample.points(), runner, progress);
        SparseModel model = fitted.saved().model();
        Map<String, Object> metrics = new LinkedHashMap<>();
        metrics.put("type", fit.type().label());
        metrics.put("images", images.size());
        metrics.put("patches", patches);
        metrics.put("patch_shape", List.of(model.pointLength() / (side * side), side, side));
        metrics.put("preprocessing", preprocessing.name().toLowerCase(Locale.ROOT));
        metrics.put("elements", model.size());
        metrics.put("crowdedness", Outcome.rounded(model.crowdedness()));
        metrics.put("sigma", Outcome.rounded(model.sigma()));
        metrics.put("free_energy", fitted.result().freeEnergy());
        Map<String, AtomicOutput.ContentWriter> files = fitted.files();
        int columns = (int) Math.ceil(Math.sqrt(model.size()));
        files.put(
                "elements.png",
                ImageFiles.createContent(Mosaic.renderElements(model.elements(), side, columns), "png"));
        files.put("learning.png", DictionaryPlots.addLearningCurves(new Figure(), fitted.result())::writePng);
        if (preprocessing == Preprocessing.ZCA) {
            files.put("whitening.npy", path -> Npy.write(sample.whitening(), path));
        }
        return new Outcome(metrics, files);
    }
}

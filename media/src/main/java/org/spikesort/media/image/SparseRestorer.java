package org.spikesort.media.image;

import java.util.List;
import java.util.Random;
import org.spikesort.compute.matrix.Matrix;
import org.spikesort.io.BadInputException;
import org.spikesort.models.sparse.DataMatrices;
import org.spikesort.models.sparse.Family;
import org.spikesort.models.sparse.Fitter;
import org.spikesort.models.sparse.SparseEncoder;
import org.spikesort.models.sparse.SparseModel;

/**
 * Restores an image as in Lücke's slides: a sparse model is trained on its mean-subtracted patches, and each pixel
 * becomes the average of the posterior means of all patches that cover it. NaN marks a missing pixel.
 *
 * @param trainingPatchCount the number of training patches
 */
public record SparseRestorer(Family<?> family, Fitter fitter, int side, int trainingPatchCount, int iterations) {
    private static final int BATCH_SIZE = 1024;

    /** A restored image, with the model that reconstructed it. */
    public record Restored(Image image, SparseModel model) {}

    /** Trains a model on {@code damaged}, and reconstructs all of its pixels. */
    public Restored restore(Image damaged) {
        GroupFilter.requireMinimumSize(damaged);
        PatchGeometry patches = PatchGeometry.of(damaged, side);
        Matrix sample = patches.extractPatches(
                damaged.planes(), patches.sampleCorners(trainingPatchCount, new Random(fitter.seed())));
        float[][] points = new float[trainingPatchCount][];
        for (int n = 0; n < trainingPatchCount; n++) {
            points[n] = sample.copyRow(n);
            PatchGeometry.removeMean(points[n], 0, points[n].length);
        }
        if (DataMatrices.findMaxAbs(points) == 0) {
            throw new BadInputException("The image is blank, so there is nothing to learn. Give a photograph.");
        }
        SparseModel model = fitter.fit(family, points, iterations, 0).model();
        List<int[]> batches = PatchGeometry.splitIntoBatches(patches.createGrid(1), BATCH_SIZE);
        PatchGeometry.Accumulator accumulator = patches.new Accumulator();
        record ReconstructedBatch(int[] corners, Matrix patches) {}
        fitter.runner()
                .local()
                .run(
                        batches.size(),
                        b -> new ReconstructedBatch(
                                batches.get(b),
                                reconstructPatches(patches.extractPatches(damaged.planes(), batches.get(b)), model)),
                        batch -> {
                            for (int i = 0; i < batch.corners.length; i++) {
                                if (!Float.isNaN(batch.patches.get(i, 0))) {
                                    accumulator.addPatch(batch.corners[i], batch.patches, i, 1);
                                }
                            }
                        });
        return new Restored(damaged.withPlanes(accumulator.computeAverage(damaged.planes())), model);
    }

    /** Replaces each row of {@code patches} by its posterior mean. A patch with no known pixel stays NaN. */
    private Matrix reconstructPatches(Matrix patches, SparseModel model) {
        SparseEncoder encoder = model.coder(fitter.states());
        for (int n = 0; n < patches.rowCount(); n++) {
            float[] point = patches.copyRow(n);
            float mean = PatchGeometry.removeMean(point, 0, point.length);
            float[] reconstruction = encoder.encode(point).reconstruction();
            for (int d = 0; d < point.length; d++) {
                patches.values()[patches.indexOf(n, d)] = mean + reconstruction[d];
            }
        }
        return patches;
    }
}

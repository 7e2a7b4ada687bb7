package org.spikesort.experiments.dgae;

import static org.spikesort.experiments.Preconditions.require;
import static org.spikesort.experiments.Preconditions.requireRange;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.spikesort.experiments.Outcome;
import org.spikesort.io.array.Npy;
import org.spikesort.io.array.NpyWriter;
import org.spikesort.media.image.Image;
import org.spikesort.media.image.TransformedPairs;
import org.spikesort.media.image.TransformedPairs.Movement;

/** Extracts training pairs from images. */
public final class DgaePairs {
    private DgaePairs() {}

    /**
     * Samples {@code count} patches, each paired with its copy under one of {@code shifts} (pixels) or {@code angles}
     * (degrees).
     */
    public static Outcome draw(
            List<Image> images, int side, List<Double> shifts, List<Double> angles, int count, long seed) {
        requireRange("--size", side, 2, (int) Math.sqrt(DgaeFit.MAX_PIXELS));
        requireRange("--count", count, 1, (int) (DgaeFit.MAX_ARRAY_VALUES / side / side));
        require(
                shifts.stream().allMatch(shift -> Math.abs(shift) < side)
                        && angles.stream().allMatch(angle -> Math.abs(angle) <= 180),
                "--shifts must be less than --size, and --angles at most 180 degrees.");
        List<Movement> transformations = Movement.listMovements(shifts, angles);
        TransformedPairs pairs = TransformedPairs.samplePairs(images, side, transformations, count, new Random(seed));
        Map<String, Object> metrics = new LinkedHashMap<>();
        metrics.put("pairs", count);
        metrics.put("labels", transformations.stream().map(Movement::getName).toList());
        return new Outcome(
                metrics,
                Map.of(
                        "X.npy", path -> Npy.write(pairs.first(), path),
                        "Y.npy", path -> Npy.write(pairs.second(), path),
                        "labels.npy",
                                path -> NpyWriter.writeVector(path, NpyWriter.Type.I4, count, i -> pairs.labels()[i])));
    }
}

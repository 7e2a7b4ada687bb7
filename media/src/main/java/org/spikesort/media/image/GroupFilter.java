package org.spikesort.media.image;

import java.util.List;
import java.util.Random;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.io.BadInputException;
import org.spikesort.models.em.Batches;
import org.spikesort.models.em.Schedule;
import org.spikesort.models.em.Trainer;
import org.spikesort.models.mixture.CentredGroups;
import org.spikesort.models.mixture.LowRankGmm;
import org.spikesort.models.mixture.LowRankGmmEm;

/**
 * One restoration round: groups similar patches, learns a {@link LowRankGmm} from the groups, and averages their
 * posterior means into an image.
 *
 * @param components the maximum number of mixture components
 */
record GroupFilter(PatchGeometry patches, int components, Random random, Runner runner) {
    /** The minimum image side in pixels, so that the largest patch has enough positions to fill a group. */
    private static final int MIN_IMAGE_SIDE = 16;

    private static final int GROUP_SIZE = 10;
    private static final int RANK = 48;
    private static final double EIGENVALUE_CORRECTION = 0.8;
    private static final int MAX_TRAINING_GROUPS = 8192;
    private static final int BATCH_SIZE = 512;

    private record DenoisedBatch(int[] corners, LowRankGmm.Estimate estimate) {}

    GroupFilter {
        runner = runner.local();
    }

    static void requireMinimumSize(Image image) {
        if (Math.min(image.width(), image.height()) < MIN_IMAGE_SIDE) {
            throw new BadInputException("The image has " + image.width() + " x " + image.height()
                    + " pixels, too few to learn from. Each side needs at least " + MIN_IMAGE_SIDE + ".");
        }
    }

    /** Removes noise of standard deviation {@code sigma} from the patches at {@code corners} and from their groups. */
    float[][] denoisePatches(float[][] imagePlanes, double sigma, int[] corners) {
        BlockMatcher matcher = new BlockMatcher(patches, imagePlanes);
        LowRankGmm mixture = learnMixture(imagePlanes, sigma, corners, matcher);
        PatchGeometry.Accumulator accumulator = patches.new Accumulator();
        List<int[]> batches = PatchGeometry.splitIntoBatches(corners, BATCH_SIZE);
        runner.run(
                batches.size(),
                b -> {
                    int[] members = matcher.findGroups(batches.get(b), GROUP_SIZE);
                    return new DenoisedBatch(
                            members,
                            mixture.denoise(CentredGroups.centreGroups(
                                    patches.extractPatches(imagePlanes, members), GROUP_SIZE)));
                },
                denoised -> {
                    for (int i = 0; i < denoised.corners.length; i++) {
                        // A group with more degrees of freedom retains more noise, so it gets less weight.
                        double weight = 1 / Math.sqrt(1 + denoised.estimate.degreesOfFreedom()[i / GROUP_SIZE]);
                        accumulator.addPatch(denoised.corners[i], denoised.estimate.points(), i, (float) weight);
                    }
                });
        return accumulator.computeAverage(imagePlanes);
    }

    private LowRankGmm learnMixture(float[][] imagePlanes, double sigma, int[] corners, BlockMatcher matcher) {
        int[] sample = corners.length <= MAX_TRAINING_GROUPS
                ? corners
                : random.ints(MAX_TRAINING_GROUPS, 0, corners.length)
                        .sorted()
                        .map(i -> corners[i])
                        .toArray();
        List<int[]> batches = PatchGeometry.splitIntoBatches(sample, BATCH_SIZE);
        List<CentredGroups> groups = runner.map(
                batches.size(),
                b -> CentredGroups.centreGroups(
                        patches.extractPatches(imagePlanes, matcher.findGroups(batches.get(b), GROUP_SIZE)),
                        GROUP_SIZE));
        LowRankGmmEm model = new LowRankGmmEm(sigma, RANK, EIGENVALUE_CORRECTION);
        LowRankGmm start =
                model.initialiseMixture(groups, Math.min(components, 1 + sample.length / 32), random, runner);
        // One iteration suffices, because the next round retrains on a better estimate.
        return new Trainer(runner, Progress.NONE, "")
                .train(model, start, Batches.of(groups), Schedule.plain(1))
                .parameters();
    }
}

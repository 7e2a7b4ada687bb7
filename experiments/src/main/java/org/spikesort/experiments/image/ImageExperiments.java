package org.spikesort.experiments.image;

import java.util.List;
import org.spikesort.experiments.Experiment;

/** The experiments on photographs. */
public final class ImageExperiments {
    /** The experiments of this package, in listing order. */
    public static final List<Experiment> ALL = List.of(
            new Experiment(
                    "dsc-images",
                    "Binary, ternary and five-valued DSC on whitened patches. Takes photographs.",
                    new DscImages()),
            new Experiment(
                    "gsc-denoising",
                    "GSC removes noise of 15, 25 and 50 levels, beside `image denoise`. Takes a clean image.",
                    new GscDenoising()),
            new Experiment(
                    "mca-images",
                    "Globular fields of MCA and of linear coding, on DoG-filtered patches. Takes photographs.",
                    new McaImages()),
            new Experiment(
                    "inpainting",
                    "Spike-and-slab MCA fills in 80% of pixels, beside `image inpaint`. Takes a clean image.",
                    new Inpainting()));

    private ImageExperiments() {}
}

package org.spikesort.experiments.sparse;

import java.util.List;
import org.spikesort.experiments.Experiment;

/** The experiments with the sparse models on bars and digits. */
public final class SparseExperiments {
    private static final String DIGITS_SUMMARY =
            "Parts of digits. Takes " + DigitsExperiment.MNIST_SOURCE + ", or an array with a row for each image.";

    /** The experiments of this package, in listing order. */
    public static final List<Experiment> ALL = List.of(
            new Experiment(
                    "recovery",
                    "How often each sparse model finds bars and random causes, in 4 runs (--full: 100).",
                    new RecoveryExperiment()),
            new Experiment(
                    "mca-bars",
                    "MCA recovers bars that combine by the maximum, beside linear models. It draws its own data.",
                    new MaxBars()),
            new Experiment("nmf-digits", DIGITS_SUMMARY, new DigitsExperiment(ModelType.NMF)),
            new Experiment("noisy-or-digits", DIGITS_SUMMARY, new DigitsExperiment(ModelType.NOISY_OR)),
            new Experiment(
                    "dsc-bars", "DSC recovers bars, their prior and the noise. It draws its own data.", new DscBars()));

    private SparseExperiments() {}
}

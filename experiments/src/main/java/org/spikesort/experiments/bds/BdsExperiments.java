package org.spikesort.experiments.bds;

import java.util.List;
import org.spikesort.experiments.Experiment;

/** The experiments with bilinear dynamical systems. */
public final class BdsExperiments {
    /** The experiments of this package, in listing order. */
    public static final List<Experiment> ALL = List.of(
            new Experiment(
                    "bds-switches",
                    "BDS infers the switches and states of sequences drawn from it.",
                    new BdsSwitches()),
            new Experiment(
                    "bds-learning",
                    "BDS learns the transitions of the thesis's system and of random ones.",
                    new BdsLearning()));

    private BdsExperiments() {}
}

package org.spikesort.experiments.dgae;

import java.util.List;
import org.spikesort.experiments.Experiment;

/** The experiments with the gated autoencoder. */
public final class DgaeExperiments {
    /** The experiments of this package, in listing order. */
    public static final List<Experiment> ALL = List.of(
            new Experiment(
                    "dgae-analogies",
                    "DGAE answers analogies on shifted and rotated patches. Takes photographs; the last quarter is the test.",
                    new DgaeAnalogies()),
            new Experiment(
                    "dgae-norb",
                    "DGAE answers analogies between poses of toys. Takes the directory of small NORB.",
                    new DgaeNorb()));

    private DgaeExperiments() {}
}

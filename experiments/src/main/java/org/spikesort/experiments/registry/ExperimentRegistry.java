package org.spikesort.experiments.registry;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.spikesort.experiments.Experiment;
import org.spikesort.experiments.audio.AudioExperiments;
import org.spikesort.experiments.bds.BdsExperiments;
import org.spikesort.experiments.dgae.DgaeExperiments;
import org.spikesort.experiments.image.ImageExperiments;
import org.spikesort.experiments.sparse.SparseExperiments;
import org.spikesort.experiments.spikes.SpikeExperiments;
import org.spikesort.io.BadInputException;
import org.spikesort.io.text.Text;

/** The experiments of all topics, by name. */
public final class ExperimentRegistry {
    /** All experiments, grouped by topic, in the order of the command's listing. */
    public static final List<Experiment> ALL = Stream.of(
                    SparseExperiments.ALL,
                    ImageExperiments.ALL,
                    SpikeExperiments.ALL,
                    AudioExperiments.ALL,
                    DgaeExperiments.ALL,
                    BdsExperiments.ALL)
            .flatMap(List::stream)
            .toList();

    private ExperimentRegistry() {}

    /** Returns the experiment called {@code name}, ignoring case and treating '_' as '-'. */
    public static Experiment getByName(String name) {
        return ALL.stream()
                .filter(experiment ->
                        experiment.name().equalsIgnoreCase(name.strip().replace('_', '-')))
                .findFirst()
                .orElseThrow(() -> new BadInputException("There is no experiment " + Text.quote(name) + ". Choose from "
                        + ALL.stream().map(Experiment::name).collect(Collectors.joining(", ")) + "."));
    }
}

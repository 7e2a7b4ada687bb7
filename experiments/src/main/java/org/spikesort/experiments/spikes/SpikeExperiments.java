package org.spikesort.experiments.spikes;

import java.util.List;
import org.spikesort.experiments.Experiment;
import org.spikesort.sorter.Settings;

/** The experiments on one extracellular channel. */
public final class SpikeExperiments {
    private static final String SUMMARY_SUFFIX =
            " reconstructs one channel. Takes a recording, such as d533101 of hc-1 from crcns.org.";

    /** The experiments of this package, in listing order. */
    public static final List<Experiment> ALL = List.of(
            new Experiment("dsc-spikes", "DSC" + SUMMARY_SUFFIX, new SingleChannelExperiment(Settings.Model.DSC)),
            new Experiment("idsc-spikes", "iDSC" + SUMMARY_SUFFIX, new SingleChannelExperiment(Settings.Model.IDSC)));

    private SpikeExperiments() {}
}

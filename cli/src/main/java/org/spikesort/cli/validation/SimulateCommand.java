package org.spikesort.cli.validation;

import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.spikesort.cli.options.EnumOptionParser;
import org.spikesort.validation.simulation.Feature;
import org.spikesort.validation.simulation.Scenario;
import org.spikesort.validation.simulation.Simulation;
import org.spikesort.validation.simulation.SimulationFiles;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code spikesort simulate}. */
@Command(
        description = "Write a simulated recording, with its probe geometry and ground-truth spikes.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class SimulateCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Parameters(
            paramLabel = "NAME.dat",
            description = "The recording. NAME.xml, NAME.probe.json and NAME.truth.csv go beside it.")
    Path dat;

    @Option(names = "--channels", paramLabel = "N", description = "1 is a wire, 4 (the default) a tetrode.")
    int channels = 4;

    @Option(names = "--shanks", paramLabel = "N", description = "Number of shanks or tetrodes. Default: 1.")
    int shanks = 1;

    @Option(names = "--seconds", paramLabel = "S", description = "Default: 60.")
    double seconds = 60;

    @Option(names = "--rate", paramLabel = "HZ", description = "Default: 20000 for wires and tetrodes, else 30000.")
    @Nullable
    Double rateHz;

    @Option(
            names = "--cells",
            paramLabel = "N",
            description = "Default: 3 on a wire, 6 on a tetrode, and one for two channels of a probe.")
    @Nullable
    Integer cells;

    @Option(
            names = "--with",
            paramLabel = "FEATURE",
            split = ",",
            description = "Any of synchrony, deep-bursts, chewing, stimuli, epochs, positive, rare-cell, late-cell,"
                    + " drift, jump, flat-channel, noisy-channel and saturated-channel.")
    List<String> features = new ArrayList<>();

    @Option(names = "--seed", paramLabel = "N", description = "Default: 1.")
    long seed = 1;

    @Option(names = "--overwrite", description = "Replace an earlier simulation of that name.")
    boolean overwrite;

    @Override
    public void run() {
        Scenario scenario = Scenario.of(channels, shanks).withSeed(seed);
        scenario = scenario.withCells(cells == null ? scenario.cells() : cells)
                .withRate(rateHz == null ? scenario.rateHz() : rateHz)
                .lasting(seconds);
        for (String feature : features) {
            scenario = scenario.with(EnumOptionParser.parseConstant("--with", feature, Feature.values()));
        }
        SimulationFiles files = new SimulationFiles(dat);
        files.write(new Simulation(scenario), overwrite);
        PrintWriter out = spec.commandLine().getOut();
        out.println("Recording    " + dat);
        out.println("Geometry     " + files.probe() + ", which `run` finds by itself");
        out.println("True spikes  " + files.truth() + ", for `validate --truth`");
    }
}

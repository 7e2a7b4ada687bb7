package org.spikesort.cli.options;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.spikesort.compute.Runner;
import org.spikesort.sorter.Settings;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that determine the sorter's {@link Settings} and {@link Runner}. */
public final class SortOptions {
    @Option(
            names = "--model",
            paramLabel = "MODEL",
            description = "idsc (the default), or dsc, whose templates do not shift in time.")
    String model = "idsc";

    @Option(
            names = "--preset",
            paramLabel = "NAME",
            description = "thesis: one channel, white noise and binary spikes.")
    String preset = "default";

    @Option(
            names = "--without",
            paramLabel = "PART",
            split = ",",
            completionCandidates = PartNames.class,
            description =
                    "Disable preprocessing stages or parts of the model (drift is motion correction): ${COMPLETION-CANDIDATES}.")
    List<String> without = new ArrayList<>();

    @Mixin
    RunnerOptions runnerOptions = new RunnerOptions();

    @Option(names = "--seed", paramLabel = "N", description = "Seed of the randomly initialised methods. Default: 0.")
    long seed;

    static final class PartNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return EnumOptionParser.listNames(Settings.Part.values()).iterator();
        }
    }

    public Settings createSettings() {
        List<Settings.Part> parts = new ArrayList<>();
        for (String part : without) {
            parts.add(EnumOptionParser.parseConstant("--without", part, Settings.Part.values()));
        }
        return Settings.DEFAULT
                .with(EnumOptionParser.parseConstant("--model", model, Settings.Model.values()))
                .with(EnumOptionParser.parseConstant("--preset", preset, Settings.Preset.values()))
                .withSeed(seed)
                .without(parts);
    }

    /** Returns the settings, with channel classification disabled if {@code --channels} lists the channels to sort. */
    public Settings createSettings(RecordingOptions recordingOptions) {
        return recordingOptions.channels == null
                ? createSettings()
                : createSettings().without(List.of(Settings.Part.CHANNEL_ROLES));
    }

    public Runner createRunner() {
        return runnerOptions.createRunner();
    }
}

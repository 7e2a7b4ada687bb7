package org.spikesort.cli.validation;

import java.nio.file.Path;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.spikesort.cli.console.ScoreReport;
import org.spikesort.cli.options.RecordingOptions;
import org.spikesort.io.BadInputException;
import org.spikesort.io.ReadOptions;
import org.spikesort.io.Recording;
import org.spikesort.io.Recordings;
import org.spikesort.validation.intracellular.IntracellularSpikes;
import org.spikesort.validation.intracellular.PairedScore;
import org.spikesort.validation.scoring.GroundTruth;
import org.spikesort.validation.scoring.Scorer;
import org.spikesort.validation.scoring.SortedSpikes;
import org.spikesort.validation.scoring.TruthFile;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code spikesort validate}. */
@Command(
        description = "Score a sorting against ground-truth spikes, or against an intracellular trace.",
        sortOptions = false,
        abbreviateSynopsis = true)
public final class ValidateCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Parameters(
            paramLabel = "SORTED",
            description =
                    "A result directory; or any sorter's phy directory, NeuroSuite files, or table of unit and sample.")
    Path path;

    @Option(names = "--truth", paramLabel = "FILE", description = "A table of unit, and sample or time_s.")
    @Nullable
    Path truth;

    @Option(
            names = "--intracellular",
            paramLabel = "RECORDING",
            description = "A recording with an intracellular channel. The flags after --json describe it.")
    @Nullable
    Path intracellular;

    @Option(
            names = "--ic-channel",
            paramLabel = "N",
            description = "The intracellular channel, from 0. Default: detected from the signals.")
    @Nullable
    Integer channel;

    @Option(names = "--json", description = "Print JSON, with more metrics.")
    boolean json;

    @Mixin
    RecordingOptions recordingOptions;

    @Override
    public void run() {
        ReadOptions options = recordingOptions.toReadOptions();
        ScoreReport report;
        if (truth != null && intracellular == null && channel == null) {
            SortedSpikes sorted = SortedSpikes.read(path, recordingOptions.rateHz);
            GroundTruth groundTruth = TruthFile.read(truth, sorted.rateHz(), sorted.samples());
            report = ScoreReport.of(Scorer.score(sorted.covered(groundTruth), sorted.spikes(), sorted.rateHz()));
        } else if (truth == null && intracellular != null) {
            Recording recording = Recordings.open(intracellular, options.anyBand(true));
            SortedSpikes sorted = SortedSpikes.read(path, recording.rateHz());
            sorted.requireSameClock(recording);
            IntracellularSpikes groundTruth = IntracellularSpikes.find(
                    recording, channel == null ? OptionalInt.empty() : OptionalInt.of(channel));
            report = ScoreReport.of(PairedScore.of(groundTruth, sorted));
        } else {
            throw new BadInputException(
                    "Give either --truth FILE, or --intracellular RECORDING and perhaps its --ic-channel N.");
        }
        report.print(spec.commandLine().getOut(), json);
    }
}

package org.spikesort.cli.sorting;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.spikesort.io.text.Text;
import org.spikesort.jobs.StreamJob;
import org.spikesort.sorter.LiveSorter;
import org.spikesort.sorter.SortModel;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code spikesort stream}. */
@Command(
        description = {
            "Sort samples as they arrive on standard input, with a saved model.",
            "They are interleaved, with the channels and sample type of the model's recording. The rows of spikes.csv"
                    + " go to standard output; the header comes first, once it is ready."
        })
public final class StreamCommand implements Runnable {
    @Spec
    CommandSpec spec;

    @Parameters(paramLabel = "MODEL", description = "A model file from `run --save-model`.")
    Path modelFile = Path.of("");

    @Option(
            names = "--latency",
            paramLabel = "MS",
            description = "The time within which spikes are printed. Many channels need more. Default: 10.")
    double latencyMs = LiveSorter.DEFAULT_LATENCY_MS;

    @Override
    public void run() {
        SortModel model = SortModel.load(modelFile);
        SortModel.Rig format = model.rig();
        PrintWriter err = spec.commandLine().getErr();
        err.println("expecting " + format.channels() + " channels of "
                + format.encoding().type() + " at " + Text.formatNumber(format.rateHz()) + " Hz");
        try {
            // System.out would suppress the IOException of a closed pipe.
            int trailingBytes = StreamJob.sort(model, latencyMs, System.in, new FileOutputStream(FileDescriptor.out));
            if (trailingBytes > 0) {
                err.println("Note: the input ends within a frame: its last " + trailingBytes + " bytes were left out.");
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Reading or writing the stream failed (" + e.getMessage() + ").", e);
        }
    }
}

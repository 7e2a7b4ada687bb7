package org.spikesort.report;

import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.io.Recording;
import org.spikesort.io.Sorting;
import org.spikesort.io.files.AtomicOutput;
import org.spikesort.io.neuroscope.NeurosuiteWriter;
import org.spikesort.io.nwb.Metadata;
import org.spikesort.io.nwb.NwbWriter;
import org.spikesort.io.phy.PhyWriter;
import org.spikesort.io.results.ResultFolder;
import org.spikesort.io.results.Snippets;
import org.spikesort.sorter.waveforms.SpikeSnippets;

/**
 * Writes a result directory as the command does: the tables, the report, and the requested formats.
 *
 * @param overwrite whether earlier results may be replaced
 */
public record Results(Set<Format> formats, Metadata metadata, boolean overwrite) implements Serializable {
    /** An output format. The CSV files are always written, since other commands read them. */
    public enum Format {
        CSV("spikes.csv"),
        NWB(NwbWriter.FILE),
        PHY("phy"),
        NEUROSUITE("neurosuite");

        private final String file;

        Format(String file) {
            this.file = file;
        }
    }

    /** Returns whether {@code directory} contains the file or subdirectory of every format. */
    public boolean areIn(Path directory) {
        return formats.stream().allMatch(format -> Files.exists(directory.resolve(format.file)));
    }

    /** Rejects the inputs that {@link #write} would reject, so that they fail before sorting. */
    public void check(Path directory, Recording recording) {
        ResultFolder.check(directory, recording, overwrite);
        metadata.check(recording.probe().channelsByGroup().size());
    }

    /**
     * Writes {@code directory} atomically.
     *
     * @param runner runs the pass over the recording that the phy and NeuroSuite formats need
     */
    public void write(Sorting sorting, Path directory, Runner runner, Progress progress) {
        write(sorting, directory, runner, progress, path -> {});
    }

    /** Writes {@code directory} atomically; {@code extra} adds files to the temporary directory before its rename. */
    public void write(
            Sorting sorting, Path directory, Runner runner, Progress progress, AtomicOutput.ContentWriter extra) {
        progress.update("writing", 0, 1);
        ResultFolder.write(sorting, directory, overwrite, path -> {
            if (formats.contains(Format.NWB)) {
                NwbWriter.write(sorting, metadata, path.resolve(NwbWriter.FILE));
            }
            Report.write(sorting, path.resolve(Report.FILE));
            if (formats.contains(Format.PHY) || formats.contains(Format.NEUROSUITE)) {
                Snippets snippets = new SpikeSnippets(sorting, runner, progress);
                if (formats.contains(Format.PHY)) {
                    PhyWriter.write(sorting, snippets, path.resolve(Format.PHY.file));
                }
                if (formats.contains(Format.NEUROSUITE)) {
                    NeurosuiteWriter.write(sorting, snippets, path.resolve(Format.NEUROSUITE.file));
                }
            }
            extra.writeTo(path);
        });
    }
}

package org.spikesort.jobs;

import java.nio.file.Path;
import org.spikesort.compute.Runner;
import org.spikesort.io.Sorting;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.nwb.Metadata;
import org.spikesort.io.nwb.NwbWriter;
import org.spikesort.io.phy.PhySpikes;
import org.spikesort.io.results.ResultFolder;
import org.spikesort.sorter.Pipeline;
import org.spikesort.sorter.Settings;
import org.spikesort.sorter.SorterParameters;
import org.spikesort.sorter.curation.PhyImporter;

/**
 * Converts a curated phy directory into a result directory with the tables and the NWB file.
 *
 * @param source the phy directory, its {@code params.py}, or a result directory that contains one
 */
public record Export(Path source) {
    public Export {
        source = PhySpikes.resolveDirectory(source).toAbsolutePath().normalize();
    }

    /** Returns the default output directory: {@code <name>.curated}, next to {@code source}. */
    public Path folder() {
        return source.resolveSibling(FileNames.getName(source).replaceFirst("\\.sorted$", "") + ".curated");
    }

    /** Recomputes the metrics of the curated units, writes them to {@code directory} and returns them. */
    public Sorting run(Path directory, Metadata metadata, boolean overwrite, Runner runner) {
        Path nestedPhyDirectory = source.resolve("phy");
        Pipeline pipeline = new Pipeline(Settings.DEFAULT, SorterParameters.DEFAULT);
        Sorting sorting = PhyImporter.read(
                !PhySpikes.existsIn(source) && PhySpikes.existsIn(nestedPhyDirectory) ? nestedPhyDirectory : source,
                pipeline.createTileOptions(),
                pipeline.createUnitOptions(),
                runner);
        metadata.check(sorting.recording().probe().channelsByGroup().size());
        ResultFolder.write(
                sorting,
                directory,
                overwrite,
                temporaryDirectory -> NwbWriter.write(sorting, metadata, temporaryDirectory.resolve(NwbWriter.FILE)));
        return sorting;
    }
}

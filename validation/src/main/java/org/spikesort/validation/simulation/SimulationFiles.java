package org.spikesort.validation.simulation;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.spikesort.io.BadInputException;
import org.spikesort.io.files.AtomicOutput;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.neuroscope.DatWriter;
import org.spikesort.io.probe.ProbeInterface;
import org.spikesort.validation.scoring.TruthFile;

/** The files of a simulation: a {@code .dat} with its NeuroScope header, probe geometry and ground truth. */
public record SimulationFiles(Path dat) {
    public SimulationFiles {
        if (!FileNames.getExtension(dat).equals("dat")) {
            throw new BadInputException(dat + " does not end in .dat. Give the recording's name, such as tetrode.dat.");
        }
    }

    /** The path of the probe geometry, in ProbeInterface format. */
    public Path probe() {
        return ProbeInterface.getSidecarPath(dat);
    }

    /** The path of the ground-truth table. */
    public Path truth() {
        return FileNames.withExtension(dat, "truth.csv");
    }

    /** Writes all files. {@code overwrite} replaces an earlier simulation, never a recording without ground truth. */
    public void write(Simulation simulation, boolean overwrite) {
        boolean simulated = Files.isRegularFile(truth()) && Files.isRegularFile(probe());
        for (Path file : List.of(dat, DatWriter.getXmlPath(dat), probe(), truth())) {
            if (Files.exists(file) && !simulated) {
                throw new BadInputException(file + " exists already and is no part of a whole simulation, so even"
                        + " --overwrite does not replace it. Choose another name.");
            } else if (!overwrite) {
                AtomicOutput.requireNew(file);
            }
        }
        requireDiskSpace(Short.BYTES * simulation.samples() * simulation.channels());
        DatWriter.write(simulation, dat);
        ProbeInterface.write(simulation.probe(), probe());
        AtomicOutput.write(truth(), path -> TruthFile.write(simulation.truth(), path));
    }

    private void requireDiskSpace(long bytes) {
        AtomicOutput.requireWritableDirectory(dat, "Choose another directory.");
        long freeBytes = FileNames.findExistingAncestor(dat).toFile().getUsableSpace();
        if (bytes > freeBytes) {
            throw new BadInputException(dat + " would take " + (bytes >> 20) + " MB, but only " + (freeBytes >> 20)
                    + " MB are free there. Give fewer --seconds or --channels.");
        }
    }
}

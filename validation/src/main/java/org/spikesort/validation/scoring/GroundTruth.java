package org.spikesort.validation.scoring;

import java.util.List;

/** The known spike times of a set of cells. */
public record GroundTruth(List<Cell> cells) {
    /**
     * One ground-truth cell. An unknown position is (0, 0), which makes all such cells neighbours.
     *
     * @param samples the sample index of each spike's extremum, ascending
     */
    public record Cell(String name, long[] samples, double xUm, double yUm) {}

    public GroundTruth {
        cells = List.copyOf(cells);
    }
}

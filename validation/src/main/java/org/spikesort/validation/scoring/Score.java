package org.spikesort.validation.scoring;

import java.util.List;
import java.util.OptionalInt;

/**
 * The comparison of a sorting with ground truth.
 *
 * @param units the number of sorted units that have spikes
 * @param calibration computed over the spikes of the units that match a cell
 */
public record Score(List<Cell> cells, int units, Calibration calibration) {
    /**
     * One ground-truth cell and the unit matched to it, if any.
     *
     * @param colliding the counts for spikes within 1 ms of a neighbouring cell's spike
     * @param bursting the counts for spikes at most 10 ms after a spike of the same cell
     */
    public record Cell(String name, OptionalInt unit, Tally all, Tally colliding, Tally bursting) {}

    /** The mean accuracy over the ground-truth cells; an unmatched cell scores 0. */
    public double accuracy() {
        return cells.stream()
                .mapToDouble(cell -> cell.all().accuracy())
                .average()
                .orElse(0);
    }

    /** The number of units that match no cell. They are spurious if the ground truth is complete. */
    public int unmatchedUnits() {
        return units
                - (int) cells.stream().filter(cell -> cell.unit().isPresent()).count();
    }

    /** The counts for colliding spikes, summed over all cells. */
    public Tally colliding() {
        return cells.stream().map(Cell::colliding).reduce(Tally.NONE, Tally::plus);
    }

    /** The counts for burst spikes, summed over all cells. */
    public Tally bursting() {
        return cells.stream().map(Cell::bursting).reduce(Tally.NONE, Tally::plus);
    }
}

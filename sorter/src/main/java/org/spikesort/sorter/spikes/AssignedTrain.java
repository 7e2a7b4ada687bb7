package org.spikesort.sorter.spikes;

/**
 * A spike train with its unit assignment.
 *
 * @param unitId trains with equal ids are merged into one unit
 * @param background whether the train is known not to be a single unit
 * @param isolationSd the distance from its template to the nearest template of another unit or to zero, in standard
 *     deviations of the noise; NaN if the method does not estimate it
 */
public record AssignedTrain(SpikeTrain train, int unitId, boolean background, double isolationSd) {
    public AssignedTrain withUnitId(int newUnitId) {
        return new AssignedTrain(train, newUnitId, background, isolationSd);
    }
}

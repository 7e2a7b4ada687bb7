package org.spikesort.io;

import java.io.Serializable;

/**
 * The estimated tissue motion along one channel group, linearly interpolated between the given times and depths.
 *
 * @param depthsUm ascending positions along the probe's y axis
 * @param displacementsUm the displacement towards larger y, indexed by time and depth
 */
@SuppressWarnings("ArrayRecordComponent")
public record Motion(int group, double[] timesS, double[] depthsUm, float[][] displacementsUm)
        implements Serializable {}

package org.spikesort.models.em;

import java.util.Arrays;

/** The priors of {@link Candidates} as flat arrays, so that all atoms are scored in a few vectorisable loops. */
public final class PriorTable {
    /** Indexed by level, then by atom. */
    private final float[][] logOdds;

    private final float[][] values;
    private final boolean discrete;

    /** Copies the current log odds and values of {@code candidates}. */
    public PriorTable(Candidates candidates) {
        int atoms = candidates.elements() * candidates.shifts();
        logOdds = new float[candidates.levels()][atoms];
        values = new float[candidates.levels()][atoms];
        boolean hasVariance = false;
        for (int level = 0; level < values.length; level++) {
            for (int atom = 0; atom < atoms; atom++) {
                int element = atom / candidates.shifts();
                logOdds[level][atom] = candidates.logOdds(element, level);
                values[level][atom] = candidates.value(element, level);
                hasVariance |= candidates.variance(element, level) > 0;
            }
        }
        discrete = !hasVariance;
    }

    /** Writes to {@code gains} the increase in the log joint of {@code path} from each atom at its best level. */
    void computeGains(Candidates candidates, StatePath path, float[] gains) {
        Arrays.fill(gains, Float.NEGATIVE_INFINITY);
        for (int level = 0; level < values.length; level++) {
            if (discrete) {
                updateMaxGains(gains, logOdds[level], values[level], path.getScores(), path.getEnergies());
                continue;
            }
            for (int atom = 0; atom < gains.length; atom++) {
                gains[atom] = Math.max(
                        gains[atom], (float) (path.computeLogJointWith(candidates, atom, level) - path.getLogJoint()));
            }
        }
    }

    private static void updateMaxGains(
            float[] gains, float[] levelLogOdds, float[] values, float[] scores, float[] energies) {
        for (int atom = 0; atom < gains.length; atom++) {
            float value = values[atom];
            gains[atom] =
                    Math.max(gains[atom], levelLogOdds[atom] + value * (scores[atom] - 0.5f * value * energies[atom]));
        }
    }
}

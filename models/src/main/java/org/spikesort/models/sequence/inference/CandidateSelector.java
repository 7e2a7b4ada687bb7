package org.spikesort.models.sequence.inference;

import java.util.Arrays;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.models.em.StatePath;
import org.spikesort.models.sequence.parameters.InferenceParameters;

/**
 * The selection function of truncated EM for a crowded window. It keeps the templates that best explain the window
 * alone, and those that best explain what the most probable known state leaves. An instance serves one thread.
 */
final class CandidateSelector {
    private final InferenceParameters parameters;
    private final StatePath path;
    private float[] atomGains = {};
    private float[] templateGains = {};
    private boolean[] selected = {};

    CandidateSelector(InferenceParameters parameters) {
        this.parameters = parameters;
        path = new StatePath(parameters.maxJointSpikeCount());
    }

    /** Removes the improbable {@code candidates}, and renumbers the first {@code atomCount} of {@code knownAtoms}. */
    void selectCandidates(LocalCandidates candidates, int[] knownAtoms, int atomCount) {
        int count = candidates.elements();
        int shiftCount = candidates.shifts();
        if (count <= parameters.maxUnselectedCount()) {
            return;
        }
        if (selected.length < count) {
            selected = new boolean[2 * count];
            templateGains = new float[2 * count];
            atomGains = new float[2 * count * shiftCount];
        }
        Arrays.fill(selected, 0, count, false);
        for (int i = 0; i < atomCount; i++) {
            selected[knownAtoms[i] / shiftCount] = true;
        }
        path.reset(candidates);
        int bestAtom = selectByGain(candidates, parameters.selectedSingleCount());
        for (int i = 0; i < Math.max(1, atomCount); i++) {
            path.push(candidates, atomCount == 0 ? bestAtom : knownAtoms[i], 0);
        }
        selectByGain(candidates, parameters.selectedPartnerCount());
        for (int i = 0; i < atomCount; i++) {
            int candidate = knownAtoms[i] / shiftCount;
            for (int k = 0; k < candidate; k++) {
                knownAtoms[i] -= selected[k] ? 0 : shiftCount;
            }
        }
        candidates.retainCandidates(selected);
    }

    /**
     * Selects the {@code selectCount} further templates that add most to the path's state, and returns the best atom.
     */
    private int selectByGain(LocalCandidates candidates, int selectCount) {
        int count = candidates.elements();
        int shiftCount = candidates.shifts();
        for (int k = 0; k < count; k++) {
            templateGains[k] = selected[k]
                    ? Float.NEGATIVE_INFINITY
                    : candidates.logOdds(k, 0)
                            + Kernels.BEST.computeGains(
                                    path.getScores(),
                                    path.getEnergies(),
                                    k * shiftCount,
                                    shiftCount,
                                    candidates.value(k, 0),
                                    candidates.variance(k, 0),
                                    atomGains);
        }
        int bestAtom = 0;
        for (int rank = 0; rank < selectCount; rank++) {
            int best = findMaximum(templateGains, 0, count);
            bestAtom = rank == 0 ? findMaximum(atomGains, best * shiftCount, shiftCount) : bestAtom;
            selected[best] = true;
            templateGains[best] = Float.NEGATIVE_INFINITY;
        }
        return bestAtom;
    }

    private static int findMaximum(float[] values, int from, int count) {
        int best = from;
        for (int i = from + 1; i < from + count; i++) {
            best = values[i] > values[best] ? i : best;
        }
        return best;
    }
}

package org.spikesort.models.em;

/** The selection function of a {@link Truncation}: ranks a data point's elements and shifts for preselection. */
final class SelectionFunction {
    /** The log joint of each single atom at its best level, relative to the silent state. */
    final float[] singleLogJoints;

    /** The preselected elements, the best first. */
    final int[] elements;

    private final int maxActive;
    private final boolean inTurn;
    private final StatePath path;
    private final float[] conditionalGains;
    private final float[] elementGains;

    SelectionFunction(Candidates candidates, Truncation truncation) {
        singleLogJoints = new float[candidates.elements() * candidates.shifts()];
        conditionalGains = new float[singleLogJoints.length];
        elementGains = new float[candidates.elements()];
        elements = new int[Math.min(truncation.preselected(), candidates.elements())];
        maxActive = Math.min(truncation.maxActive(), elements.length);
        inTurn = truncation.inTurn();
        path = new StatePath(maxActive);
    }

    /** Returns whether the buffers have the dimensions that {@code other} requires. */
    boolean hasDimensionsFor(Candidates other) {
        return elementGains.length == other.elements() && singleLogJoints.length == other.elements() * other.shifts();
    }

    /**
     * Ranks a point's elements, and returns the highest single-atom log joint. With {@link Truncation#inTurn}, each
     * round fills an equal part of the ranking, and then activates its best element if that raises the log joint.
     */
    float rankElements(Candidates candidates) {
        PriorTable priorTable = candidates.table();
        path.reset(candidates);
        float[] gains = singleLogJoints;
        float bestSingleLogJoint = 0;
        for (int round = 1, ranked = 0; ranked < elements.length; round++, gains = conditionalGains) {
            priorTable.computeGains(candidates, path, gains);
            reduceOverShifts(gains, candidates.shifts());
            for (int i = 0; i < ranked; i++) {
                elementGains[elements[i]] = Float.NaN;
            }
            selectTopIndices(elementGains, 0, elementGains.length, elements, ranked);
            int bestElement = elements[ranked];
            bestSingleLogJoint = round == 1 ? elementGains[bestElement] : bestSingleLogJoint;
            if (!inTurn || round == maxActive || !(elementGains[bestElement] > 0)) {
                break;
            }
            activateElement(candidates, bestElement);
            ranked = round * elements.length / maxActive;
        }
        return bestSingleLogJoint;
    }

    private void reduceOverShifts(float[] gains, int shifts) {
        if (shifts == 1) {
            System.arraycopy(gains, 0, elementGains, 0, gains.length);
            return;
        }
        for (int element = 0; element < elementGains.length; element++) {
            float best = Float.NEGATIVE_INFINITY;
            for (int atom = element * shifts; atom < (element + 1) * shifts; atom++) {
                best = gains[atom] > best ? gains[atom] : best;
            }
            elementGains[element] = best;
        }
    }

    private void activateElement(Candidates candidates, int element) {
        int levels = candidates.levels();
        int width = candidates.shifts() * levels;
        int best = element * width;
        double bestJoint = Double.NEGATIVE_INFINITY;
        for (int i = element * width; i < (element + 1) * width; i++) {
            double joint = path.computeLogJointWith(candidates, i / levels, i % levels);
            best = joint > bestJoint ? i : best;
            bestJoint = Math.max(joint, bestJoint);
        }
        path.push(candidates, best / levels, best % levels);
    }

    /**
     * Fills {@code topIndices} from {@code start} on with the indices of the largest of the {@code count} keys that
     * begin at {@code from}, in descending order. NaN keys are skipped.
     */
    static void selectTopIndices(float[] keys, int from, int count, int[] topIndices, int start) {
        int filled = start;
        float minKey = Float.NEGATIVE_INFINITY;
        for (int i = from; i < from + count; i++) {
            float key = keys[i];
            if (key > minKey || (filled < topIndices.length && !Float.isNaN(key))) {
                int position = filled < topIndices.length ? filled++ : filled - 1;
                for (; position > start && key > keys[topIndices[position - 1]]; position--) {
                    topIndices[position] = topIndices[position - 1];
                }
                topIndices[position] = i;
                minKey = keys[topIndices[filled - 1]];
            }
        }
    }
}

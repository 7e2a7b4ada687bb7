package org.spikesort.sorter.saved;

import java.util.List;

/**
 * The unit to which a template of a saved model belongs.
 *
 * @param unitId the unit's index within the group, or -1 for background
 * @param lagSamples the offset from the template's spike times to the unit's extremum
 * @param scale the template's norm divided by the mean norm of the unit's spikes
 */
public record TemplateAssignment(int unitId, int lagSamples, float scale) {
    static final TemplateAssignment BACKGROUND = new TemplateAssignment(-1, 0, 0);

    public boolean hasUnit() {
        return unitId >= 0;
    }

    static int countUnits(List<TemplateAssignment> assignments) {
        int unitCount = 0;
        for (TemplateAssignment assignment : assignments) {
            unitCount = Math.max(unitCount, assignment.unitId + 1);
        }
        return unitCount;
    }
}

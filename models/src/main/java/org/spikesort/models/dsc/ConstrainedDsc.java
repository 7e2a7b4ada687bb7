package org.spikesort.models.dsc;

import org.spikesort.models.em.IterationSettings;
import org.spikesort.models.em.Model;

/** A model that delegates its E-step to {@link Dsc} and defines its own M-step. */
public interface ConstrainedDsc extends Model<DscParameters, float[][], DscStatistics> {
    /** Returns the model that supplies the E-step. */
    Dsc dsc();

    @Override
    default DscStatistics expect(DscParameters dictionary, float[][] points, IterationSettings settings) {
        return dsc().expect(dictionary, points, settings);
    }

    @Override
    default DscStatistics merge(DscStatistics earlier, DscStatistics later) {
        return dsc().merge(earlier, later);
    }

    @Override
    default double freeEnergy(DscStatistics statistics) {
        return dsc().freeEnergy(statistics);
    }
}

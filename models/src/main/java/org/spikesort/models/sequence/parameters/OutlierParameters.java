package org.spikesort.models.sequence.parameters;

import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * The tests of whether the templates explain an event or a span of high power.
 *
 * @param modelErrorFraction fraction of its energy by which a true spike is expected to differ from its template
 * @param outlierCostNats negative log prior odds of an outlier against a spike
 * @param excerptMs maximum duration of a suspect span that is inferred to test it
 * @param maxUnexplainedFraction a suspect span is an artefact if more than this fraction of its energy beyond the noise
 *     remains
 */
public record OutlierParameters(
        double modelErrorFraction, double outlierCostNats, double excerptMs, double maxUnexplainedFraction)
        implements Serializable {
    public static final OutlierParameters DEFAULT = new OutlierParameters(
            /* modelErrorFraction= */ 0.05,
            /* outlierCostNats= */ 5,
            /* excerptMs= */ 25,
            /* maxUnexplainedFraction= */ 0.2);

    public OutlierParameters {
        requireFraction("modelErrorFraction", modelErrorFraction);
        requireNonNegative("outlierCostNats", outlierCostNats);
        requirePositive("excerptMs", excerptMs);
        requireFraction("maxUnexplainedFraction", maxUnexplainedFraction);
    }
}

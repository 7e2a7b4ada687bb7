package org.spikesort.models.sequence.parameters;

import static java.util.Objects.requireNonNull;
import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;
import org.spikesort.models.em.BeamSearch;

/**
 * The search for the spikes of one local window. An energy is a squared norm.
 *
 * @param beamWidth number of best first spikes that the beam search extends
 * @param maxJointSpikeCount maximum number of spikes in one state
 * @param preselectionScoreFraction a template is preselected if its score reaches this fraction of a mean spike's
 * @param preselectionScoreSd its score, divided by its norm, must also reach this
 * @param detectorCostRatio the rank-1 detector screens a template first if full scoring costs over this multiple of the
 *     detector
 * @param detectorScoreFraction fraction of the preselection threshold that the detector must reach
 * @param minStateProbability states with a lower posterior probability are left out of the marginals
 * @param minAlternativeProbability posterior probability above which a spike outside the MAP state is kept as an
 *     alternative
 * @param staleScoreSd a spike is solved again once its residual score has changed by this much
 * @param stalePassCount passes over such spikes
 * @param offCentreDivisor a spike is also solved again if its distance from the window's centre exceeds the shift
 *     window divided by this
 * @param overlapEnergyFraction a spike is overlapped by one whose energy exceeds this fraction of its own plus
 *     {@link TemplateParameters#lowSnrSquaredNorm}
 * @param onlineSlackMs online, a spike is still accepted this long before the last boundary, since its best time can
 *     move between steps
 * @param detection the detection of the windows
 * @param beamSearch the pruning thresholds of the beam search
 * @param maxUnselectedCount a window with more preselected templates keeps only the following ones
 * @param selectedSingleCount templates that are kept for the probability of their best single spike
 * @param selectedPartnerCount further templates that are kept for what they add to the best known state
 * @param variation the variation of large spikes
 * @param outliers the outlier component and the test of suspect spans
 * @param staleSquaredNorm a spike is also solved again once the residual energy around it has changed by this much
 * @param staleEnergyFraction that change must also reach this fraction of its own energy
 * @param staleCollisionSquaredNorm except on a probe, replaces both limits for a spike of a collision
 */
public record InferenceParameters(
        int beamWidth,
        int maxJointSpikeCount,
        float preselectionScoreFraction,
        float preselectionScoreSd,
        int detectorCostRatio,
        float detectorScoreFraction,
        double minStateProbability,
        double minAlternativeProbability,
        float staleScoreSd,
        int stalePassCount,
        int offCentreDivisor,
        double overlapEnergyFraction,
        double onlineSlackMs,
        DetectionParameters detection,
        BeamSearch.Parameters beamSearch,
        int maxUnselectedCount,
        int selectedSingleCount,
        int selectedPartnerCount,
        VariationParameters variation,
        OutlierParameters outliers,
        float staleSquaredNorm,
        float staleEnergyFraction,
        float staleCollisionSquaredNorm)
        implements Serializable {
    public static final InferenceParameters DEFAULT = new InferenceParameters(
            /* beamWidth= */ 6,
            /* maxJointSpikeCount= */ 5,
            /* preselectionScoreFraction= */ 0.4f,
            /* preselectionScoreSd= */ 2.5f,
            /* detectorCostRatio= */ 3,
            /* detectorScoreFraction= */ 0.9f,
            /* minStateProbability= */ 1e-4,
            /* minAlternativeProbability= */ 0.03,
            /* staleScoreSd= */ 0.7f,
            /* stalePassCount= */ 2,
            /* offCentreDivisor= */ 3,
            /* overlapEnergyFraction= */ 0.02,
            /* onlineSlackMs= */ 0.3,
            DetectionParameters.DEFAULT,
            BeamSearch.Parameters.DEFAULT,
            /* maxUnselectedCount= */ 16,
            /* selectedSingleCount= */ 7,
            /* selectedPartnerCount= */ 5,
            /* variation= */ VariationParameters.DEFAULT,
            /* outliers= */ OutlierParameters.DEFAULT,
            /* staleSquaredNorm= */ 50,
            /* staleEnergyFraction= */ 0.02f,
            /* staleCollisionSquaredNorm= */ 4);

    public InferenceParameters {
        requirePositive("beamWidth", beamWidth);
        requirePositive("maxJointSpikeCount", maxJointSpikeCount);
        requireFraction("preselectionScoreFraction", preselectionScoreFraction);
        requireNonNegative("preselectionScoreSd", preselectionScoreSd);
        requirePositive("detectorCostRatio", detectorCostRatio);
        requireFraction("detectorScoreFraction", detectorScoreFraction);
        requireFraction("minStateProbability", minStateProbability);
        requireFraction("minAlternativeProbability", minAlternativeProbability);
        requirePositive("staleScoreSd", staleScoreSd);
        requireNonNegative("stalePassCount", stalePassCount);
        requirePositive("offCentreDivisor", offCentreDivisor);
        requireFraction("overlapEnergyFraction", overlapEnergyFraction);
        requireNonNegative("onlineSlackMs", onlineSlackMs);
        requireNonNull(detection, "detection");
        requireNonNull(beamSearch, "beamSearch");
        requirePositive("maxUnselectedCount", maxUnselectedCount);
        requirePositive("selectedSingleCount", selectedSingleCount);
        requirePositive("selectedPartnerCount", selectedPartnerCount);
        requirePositive("staleSquaredNorm", staleSquaredNorm);
        requireFraction("staleEnergyFraction", staleEnergyFraction);
        requirePositive("staleCollisionSquaredNorm", staleCollisionSquaredNorm);
    }
}

package org.spikesort.sorter.thesis;

import static org.spikesort.compute.check.ParameterChecks.requireFraction;
import static org.spikesort.compute.check.ParameterChecks.requireLess;
import static org.spikesort.compute.check.ParameterChecks.requireNonNegative;
import static org.spikesort.compute.check.ParameterChecks.requirePositive;

import java.io.Serializable;

/**
 * Parameters of {@link DscSorter}. Energies are in units of the noise variance.
 *
 * @param maxChannelCount maximum number of channels in a group; every atom spans all of them, so the cost is
 *     quadratic
 * @param hopMs interval between windows, which are twice as long
 * @param detectionThresholdSd windows without a magnitude above this many standard deviations of the noise are
 *     skipped
 * @param preselectedCount number of preselected atoms (H')
 * @param maxActiveCount maximum number of active atoms in a state (gamma)
 * @param clusteringValueCount samples times channels from which the initial templates are clustered
 * @param learningValueCount samples times channels on which EM runs
 * @param iterationCount number of EM iterations
 * @param initialPseudoSpikeCount weight of an atom's initial value in the M-step
 * @param levelPseudoSpikeCount count that is added to each amplitude level of a template when its prior is estimated
 * @param duplicateResidualFraction a template is a duplicate if a more frequent one leaves less than this fraction of
 *     its energy plus {@code duplicateResidualEnergySd2}
 * @param duplicateResidualEnergySd2 constant term of that limit
 * @param duplicateMinScaleFactor lower bound on the fitted scale for a duplicate
 * @param duplicateMaxScaleFactor upper bound on the fitted scale for a duplicate
 * @param collisionCountFraction a cluster with less than this fraction of another's spikes is tested as that unit's
 *     collisions instead
 * @param collisionResidualFraction limit on the unexplained fraction of the energy in that test
 * @param collisionMinScaleFactor lower bound on the fitted scale in that test
 * @param collisionMaxScaleFactor upper bound on the fitted scale in that test
 */
public record DscSorterParameters(
        int maxChannelCount,
        double hopMs,
        float detectionThresholdSd,
        int preselectedCount,
        int maxActiveCount,
        double clusteringValueCount,
        double learningValueCount,
        int iterationCount,
        double initialPseudoSpikeCount,
        double levelPseudoSpikeCount,
        double duplicateResidualFraction,
        double duplicateResidualEnergySd2,
        double duplicateMinScaleFactor,
        double duplicateMaxScaleFactor,
        double collisionCountFraction,
        double collisionResidualFraction,
        double collisionMinScaleFactor,
        double collisionMaxScaleFactor)
        implements Serializable {
    public static final DscSorterParameters DEFAULT = new DscSorterParameters(
            /* maxChannelCount= */ 16,
            /* hopMs= */ 1,
            /* detectionThresholdSd= */ 3.5f,
            /* preselectedCount= */ 12,
            /* maxActiveCount= */ 3,
            /* clusteringValueCount= */ 4e7,
            /* learningValueCount= */ 1e7,
            /* iterationCount= */ 2,
            /* initialPseudoSpikeCount= */ 100,
            /* levelPseudoSpikeCount= */ 0.5,
            /* duplicateResidualFraction= */ 0.02,
            /* duplicateResidualEnergySd2= */ 4,
            /* duplicateMinScaleFactor= */ 0.7,
            /* duplicateMaxScaleFactor= */ 1.15,
            /* collisionCountFraction= */ 0.1,
            /* collisionResidualFraction= */ 0.5,
            /* collisionMinScaleFactor= */ 0.4,
            /* collisionMaxScaleFactor= */ 1.4);

    public DscSorterParameters {
        requirePositive("maxChannelCount", maxChannelCount);
        requirePositive("hopMs", hopMs);
        requirePositive("detectionThresholdSd", detectionThresholdSd);
        requirePositive("preselectedCount", preselectedCount);
        requirePositive("maxActiveCount", maxActiveCount);
        requirePositive("clusteringValueCount", clusteringValueCount);
        requirePositive("learningValueCount", learningValueCount);
        requirePositive("iterationCount", iterationCount);
        requirePositive("initialPseudoSpikeCount", initialPseudoSpikeCount);
        requirePositive("levelPseudoSpikeCount", levelPseudoSpikeCount);
        requireFraction("duplicateResidualFraction", duplicateResidualFraction);
        requireNonNegative("duplicateResidualEnergySd2", duplicateResidualEnergySd2);
        requirePositive("duplicateMinScaleFactor", duplicateMinScaleFactor);
        requirePositive("duplicateMaxScaleFactor", duplicateMaxScaleFactor);
        requireFraction("collisionCountFraction", collisionCountFraction);
        requireFraction("collisionResidualFraction", collisionResidualFraction);
        requirePositive("collisionMinScaleFactor", collisionMinScaleFactor);
        requirePositive("collisionMaxScaleFactor", collisionMaxScaleFactor);
        requireLess(
                "duplicateMinScaleFactor", duplicateMinScaleFactor, "duplicateMaxScaleFactor", duplicateMaxScaleFactor);
        requireLess(
                "collisionMinScaleFactor", collisionMinScaleFactor, "collisionMaxScaleFactor", collisionMaxScaleFactor);
    }
}

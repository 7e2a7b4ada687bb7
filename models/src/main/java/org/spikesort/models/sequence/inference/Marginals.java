package org.spikesort.models.sequence.inference;

import java.util.ArrayList;
import java.util.List;
import org.spikesort.models.em.Posterior;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.parameters.InferenceParameters;

/**
 * Converts a local window's posterior into probabilities for the spikes of its MAP state and for their alternatives.
 */
final class Marginals {
    private Marginals() {}

    /**
     * Adds to {@code suppressed} the penalised spikes of the state that would be the MAP state without
     * {@code penalties}.
     */
    static void addRefractorySuppressed(
            LocalCandidates candidates, Posterior posterior, float[] penalties, List<SpikeCandidate> suppressed) {
        int bestState = posterior.getBestState();
        double maxLogJoint = computeUnpenalisedLogJoint(candidates, posterior, bestState, penalties);
        for (int state = 0; state < posterior.getStateCount(); state++) {
            double logJoint = computeUnpenalisedLogJoint(candidates, posterior, state, penalties);
            if (logJoint > maxLogJoint) {
                maxLogJoint = logJoint;
                bestState = state;
            }
        }
        for (int member = 0;
                bestState != posterior.getBestState() && member < posterior.getActiveCount(bestState);
                member++) {
            int atom = posterior.getAtom(bestState, member);
            if (penalties[candidates.getTemplate(atom)] > 0) {
                ResidualSolver.insertSpike(suppressed, candidates.createSpike(atom));
            }
        }
    }

    private static double computeUnpenalisedLogJoint(
            LocalCandidates candidates, Posterior posterior, int state, float[] penalties) {
        double logJoint = posterior.getLogJoint(state);
        for (int member = 0; member < posterior.getActiveCount(state); member++) {
            logJoint += penalties[candidates.getTemplate(posterior.getAtom(state, member))];
        }
        return logJoint;
    }

    /**
     * Sets the probabilities and alternatives of {@code mapSpikes}, the spikes of the MAP state.
     *
     * @param additions receives the spikes that have some probability in addition to {@code mapSpikes}
     */
    static void assignProbabilities(
            TemplateDictionary dictionary,
            LocalCandidates candidates,
            Posterior posterior,
            SpikeCandidate[] mapSpikes,
            List<SpikeCandidate> additions) {
        InferenceParameters parameters = dictionary.geometry.parameters.inference();
        int tolerance = dictionary.geometry.getDeadTimeSamples();
        for (int state = 0; state < posterior.getStateCount(); state++) {
            float weight = (float) posterior.getWeight(state);
            if (weight < parameters.minStateProbability()) {
                continue;
            }
            int matchedMask = 0;
            int unitMatchedMask = 0;
            int newAtom = -1;
            for (int member = 0; member < posterior.getActiveCount(state); member++) {
                int atom = posterior.getAtom(state, member);
                int template = candidates.getTemplate(atom);
                int previousMask = matchedMask;
                for (int i = 0; i < mapSpikes.length; i++) {
                    if (Math.abs(mapSpikes[i].startSample - candidates.getStartSample(atom)) <= tolerance) {
                        matchedMask |= mapSpikes[i].template == template ? 1 << i : 0;
                        unitMatchedMask |=
                                dictionary.units[mapSpikes[i].template] == dictionary.units[template] ? 1 << i : 0;
                    }
                }
                newAtom = matchedMask == previousMask ? atom : newAtom;
            }
            for (int i = 0; i < mapSpikes.length; i++) {
                mapSpikes[i].probability += (matchedMask >> i & 1) * weight;
                mapSpikes[i].unitProbability += (unitMatchedMask >> i & 1) * weight;
            }
            int matchedCount = Integer.bitCount(matchedMask);
            if (weight > parameters.minAlternativeProbability()
                    && posterior.getActiveCount(state) == matchedCount + 1
                    && matchedCount >= mapSpikes.length - 1) {
                SpikeCandidate alternative = candidates.createSpike(newAtom);
                alternative.probability = weight;
                if (matchedCount == mapSpikes.length) {
                    ResidualSolver.insertSpike(additions, alternative);
                } else {
                    SpikeCandidate displaced = mapSpikes[Integer.numberOfTrailingZeros(~matchedMask)];
                    displaced.alternatives = new ArrayList<>(displaced.alternatives);
                    displaced.alternatives.add(alternative);
                }
            }
        }
    }
}

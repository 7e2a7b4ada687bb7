package org.spikesort.models.sequence.inference;

import java.util.ArrayList;
import java.util.List;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.template.TemplateGeometry;

/**
 * The result of inference on one tile.
 *
 * @param spikes the spikes of the MAP state except outliers, in time order
 * @param refractorySuppressed the spikes that only the refractory prior kept out of the MAP state, in time order
 * @param alternatives other spikes with some posterior probability, at times where the MAP state has none of their unit
 * @param ambiguities the pairs of templates between which a spike is ambiguous, once for each such spike
 */
public record InferenceResult(
        List<Activation> spikes,
        List<Activation> refractorySuppressed,
        List<Activation> alternatives,
        List<TemplatePair> ambiguities) {
    /** Two templates, in increasing order. */
    public record TemplatePair(int first, int second) {
        public static TemplatePair of(int a, int b) {
            return new TemplatePair(Math.min(a, b), Math.max(a, b));
        }
    }

    public static InferenceResult collectSpikes(TemplateDictionary dictionary, Tile tile, ResidualSolver solver) {
        List<SpikeCandidate> alternatives = new ArrayList<>(solver.additionalSpikes);
        List<TemplatePair> ambiguities = new ArrayList<>();
        double minProbability =
                dictionary.geometry.parameters.merge().continuity().ambiguousSpikeProbability();
        for (SpikeCandidate spike : solver.spikes) {
            for (SpikeCandidate alternative : spike.alternatives) {
                if (alternative.probability > minProbability
                        && tile.containsSample(spike.startSample + dictionary.geometry.peakIndex)) {
                    ambiguities.add(TemplatePair.of(spike.template, alternative.template));
                }
                if (dictionary.units[alternative.template] != dictionary.units[spike.template]) {
                    alternatives.add(alternative);
                }
            }
        }

        TemplateGeometry geometry = dictionary.geometry;
        return new InferenceResult(
                toActivations(geometry, tile, solver.spikes, solver.amplitudeScale),
                toActivations(geometry, tile, solver.refractorySuppressed, solver.amplitudeScale),
                toActivations(geometry, tile, alternatives, solver.amplitudeScale),
                ambiguities);
    }

    static List<Activation> toActivations(
            TemplateGeometry geometry, Tile tile, List<SpikeCandidate> spikes, float amplitudeScale) {
        List<Activation> activations = new ArrayList<>();
        for (SpikeCandidate spike : spikes) {
            if (tile.containsSample(spike.startSample + geometry.peakIndex) && !spike.isOutlier()) {
                double time = tile.signal().start()
                        + spike.startSample
                        + geometry.peakIndex
                        + (double) spike.phase / geometry.phaseCount;
                float probability = Math.min(1, Math.max(spike.probability, spike.unitProbability))
                        * (1 - spike.outlierProbability);
                activations.add(new Activation(spike.template, time, spike.amplitude / amplitudeScale, probability));
            }
        }
        return activations;
    }
}

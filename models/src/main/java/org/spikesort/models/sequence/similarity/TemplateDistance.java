package org.spikesort.models.sequence.similarity;

import java.util.ArrayList;
import java.util.List;
import org.spikesort.models.sequence.dictionary.DictionaryElement;
import org.spikesort.models.sequence.dictionary.SpikePrior;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.inference.LocalCandidates;
import org.spikesort.models.sequence.parameters.DistanceParameters;
import org.spikesort.models.sequence.template.Waveform;

/**
 * The distance from one template to another, at the other's best shift and amplitude.
 *
 * @param other the index of the other template
 * @param scale the least-squares multiple of the other template
 * @param shapeSquaredDistance the residual energy of that fit, minus both templates' estimation errors
 * @param amplitudeSquaredDistance the squared difference of the amplitudes, divided by its variance
 */
public record TemplateDistance(int other, float scale, float shapeSquaredDistance, float amplitudeSquaredDistance) {
    /** Returns the unexplained fraction of the energy of {@code waveform}, plus a cost for the amplitude ratio. */
    double computeRelativeDistance(Waveform waveform) {
        DistanceParameters parameters = waveform.geometry.parameters.distance();
        double logScale = StrictMath.log(Math.max(parameters.minScaleFactor(), scale));
        return shapeSquaredDistance / waveform.getEnergy() + logScale * logScale * parameters.scaleCostFactor();
    }

    /** Returns the distance to each of {@code candidates}, which were scored with {@code template} as the signal. */
    static List<TemplateDistance> computeDistances(
            TemplateDictionary dictionary, DictionaryElement template, LocalCandidates candidates) {
        List<TemplateDistance> distances = new ArrayList<>();
        float[] scores = candidates.scores();
        float[] energies = candidates.energies();
        for (int k = 0; k < candidates.elements(); k++) {
            int best = k * candidates.shifts();
            float explained = 0;
            for (int atom = best; atom < (k + 1) * candidates.shifts(); atom++) {
                float energy = scores[atom] * Math.abs(scores[atom]) / energies[atom];
                if (energy > explained) {
                    best = atom;
                    explained = energy;
                }
            }
            DictionaryElement other = dictionary.templates[candidates.getTemplate(best)];
            float scale = scores[best] / energies[best];
            float error = template.waveform().errorEnergy + scale * scale * other.waveform().errorEnergy;
            float variance = 1 / energies[best]
                    + (other.prior().variance[SpikePrior.LAST_ISI_BIN]
                                    + scale * scale * template.prior().variance[SpikePrior.LAST_ISI_BIN])
                            / 2;
            float shapeSquaredDistance = Math.max(0, template.waveform().getEnergy() - explained - error);
            distances.add(new TemplateDistance(
                    candidates.getTemplate(best), scale, shapeSquaredDistance, (scale - 1) * (scale - 1) / variance));
        }
        return distances;
    }
}

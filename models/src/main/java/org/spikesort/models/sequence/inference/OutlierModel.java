package org.spikesort.models.sequence.inference;

import java.util.Arrays;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.parameters.OutlierParameters;
import org.spikesort.models.sequence.parameters.VariationParameters;
import org.spikesort.models.sequence.template.Waveform;

/**
 * The hypothesis that an event belongs to none of the templates: on the main channels and samples of the template that
 * fits it best, it is isotropic Gaussian noise with that template's energy.
 */
final class OutlierModel {
    private OutlierModel() {}

    /**
     * Sets the outlier probability and the residual excess of {@code spike}, which is subtracted from {@code solver.residual}.
     */
    static void testFit(TemplateDictionary dictionary, ResidualSolver solver, SpikeCandidate spike) {
        Waveform waveform = dictionary.getWaveform(spike.template);
        OutlierParameters parameters = waveform.geometry.parameters.inference().outliers();
        // The noise has unit variance in each of the dimensions that its pass band spans.
        double dimensionCount =
                (double) waveform.detector.countValues() * waveform.geometry.noiseSd * waveform.geometry.noiseSd;
        double energy = spike.amplitude * spike.amplitude * waveform.getEnergy();
        double residualEnergy = waveform.detector.computeSupportEnergy(solver.residual, spike.startSample);
        double spikeVariance = 1 + parameters.modelErrorFraction() * energy / dimensionCount;
        double outlierVariance = 1 + energy / dimensionCount;
        double logOdds = residualEnergy / (2 * spikeVariance)
                - (residualEnergy + energy) / (2 * outlierVariance)
                - dimensionCount / 2 * StrictMath.log(outlierVariance / spikeVariance)
                - parameters.outlierCostNats();
        spike.outlierProbability = fitsVariationOfLargerSpike(dictionary, solver, spike)
                ? 1
                : (float) (1 / (1 + StrictMath.exp(-logOdds)));
        spike.residualExcessSd = (float) ((residualEnergy - dimensionCount) / Math.sqrt(2 * dimensionCount));
    }

    /**
     * Returns whether {@code spike} is far below its usual amplitude and overlaps a much larger spike, whose variation
     * it fits.
     */
    private static boolean fitsVariationOfLargerSpike(
            TemplateDictionary dictionary, ResidualSolver solver, SpikeCandidate spike) {
        VariationParameters variation =
                dictionary.geometry.parameters.inference().variation();
        if (spike.amplitude > variation.minPartnerAmplitudeFraction() * solver.gains[spike.template]
                || spike.amplitudeErrorSd > -variation.maxPartnerDeficitSd()) {
            return false;
        }
        int[] channelTemplates = dictionary.templatesByChannel[dictionary.getPeakChannel(spike.template)];
        float minEnergy = dictionary.getWaveform(spike.template).getEnergy() / variation.partnerEnergyFraction();
        return solver
                .spikes
                .subList(
                        solver.findFirstSpikeFrom(spike.startSample - dictionary.geometry.length / 2),
                        solver.findFirstSpikeFrom(spike.startSample + dictionary.geometry.length / 2))
                .stream()
                .anyMatch(other -> other.variation.length > 0
                        && dictionary.getWaveform(other.template).getEnergy() > minEnergy
                        && Arrays.binarySearch(channelTemplates, other.template) >= 0);
    }
}

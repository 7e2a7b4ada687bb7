package org.spikesort.models.sequence.inference;

import java.util.ArrayList;
import java.util.List;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.signal.Signal;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.inference.TileConditions.SuspectSpan;
import org.spikesort.models.sequence.parameters.OutlierParameters;
import org.spikesort.models.sequence.template.TemplateGeometry;

/** Tells very large spikes and population bursts from artefacts, by whether the templates explain them. */
public final class ArtefactScreen {
    private ArtefactScreen() {}

    /**
     * Writes the suspect spans that {@code dictionary} explains back into the signal of {@code tile}, and returns them.
     *
     * @param allowUnknownSpikes whether to restore spike-shaped pulses regardless, so that they can be learned
     */
    public static List<SuspectSpan> restoreExplainedSpans(
            TemplateDictionary dictionary, Tile tile, boolean allowUnknownSpikes) {
        List<SuspectSpan> restored = new ArrayList<>();
        Signal signal = tile.signal();
        for (SuspectSpan span : tile.conditions().suspectSpans()) {
            Signal samples = span.samples();
            if ((allowUnknownSpikes && span.spikeShaped())
                    || isExplained(dictionary.projectOut(tile.conditions().missingDirections()), samples)) {
                samples.copyTo(0, signal, (int) (samples.start() - signal.start()), samples.length());
                restored.add(span);
            }
        }
        return restored;
    }

    /** Infers a bounded excerpt from the middle of {@code samples}, since inference on an artefact is slow. */
    private static boolean isExplained(TemplateDictionary dictionary, Signal samples) {
        TemplateGeometry geometry = dictionary.geometry;
        OutlierParameters parameters = geometry.parameters.inference().outliers();
        int length = Math.min(samples.length(), geometry.toSamples(parameters.excerptMs()));
        int from = (samples.length() - length) / 2;
        int padding = geometry.getEdgeSamples();
        Signal excerpt = Signal.zeros(samples.channelCount(), length + 2 * padding, samples.start() + from - padding);
        samples.copyTo(from, excerpt, padding, length);
        // The spikes that the ends of the excerpt cut through cannot be explained.
        int trim = Math.min(length / 4, geometry.shiftWindow);
        double energy = computeExcessEnergy(geometry, excerpt, padding + trim, length - 2 * trim);
        TileInference.inferSpikes(dictionary, excerpt, false, List.of());
        return computeExcessEnergy(geometry, excerpt, padding + trim, length - 2 * trim)
                < parameters.maxUnexplainedFraction() * energy;
    }

    private static double computeExcessEnergy(TemplateGeometry geometry, Signal signal, int from, int length) {
        double energy = 0;
        for (int c = 0; c < signal.channelCount(); c++) {
            int offset = signal.indexOf(c, from);
            energy += Kernels.BEST.dot(signal.values(), offset, signal.values(), offset, length)
                    - length * geometry.noiseSd * geometry.noiseSd;
        }
        return energy;
    }
}

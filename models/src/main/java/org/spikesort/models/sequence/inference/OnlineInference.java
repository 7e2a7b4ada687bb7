package org.spikesort.models.sequence.inference;

import java.util.ArrayList;
import java.util.List;
import org.spikesort.compute.signal.Signal;
import org.spikesort.models.sequence.dictionary.SpikePrior;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.template.TemplateGeometry;

/**
 * Fixed-lag inference on a growing signal. Each step infers the newest samples given the finalised spikes, and
 * finalises the spikes before a new boundary; later spikes are inferred again in the next step.
 */
public final class OnlineInference {
    private final TemplateDictionary dictionary;
    private final TemplateGeometry geometry;
    private final boolean useRefractoryPrior;
    /** The recent finalised spikes, with start samples relative to {@link #origin}. */
    private final List<SpikeCandidate> finalised = new ArrayList<>();

    private long origin;
    private long boundary;

    public OnlineInference(TemplateDictionary dictionary, boolean useRefractoryPrior) {
        this.dictionary = dictionary;
        this.useRefractoryPrior = useRefractoryPrior;
        geometry = dictionary.geometry;
    }

    /** Returns the earliest sample at which a spike can still be finalised. */
    public long getHorizon() {
        return boundary - geometry.toSamples(geometry.parameters.inference().onlineSlackMs());
    }

    /**
     * Returns the samples that a step's signal needs before {@link #getHorizon}, and after the last detectable spike.
     */
    public int getMargin() {
        return geometry.getEdgeSamples();
    }

    /**
     * Finalises the spikes before the sample {@code newBoundary}, and returns them in time order. Modifies
     * the signal of {@code tile}.
     */
    public List<Activation> advanceBoundary(Tile tile, long newBoundary) {
        ArtefactScreen.restoreExplainedSpans(dictionary, tile, false);
        Signal signal = tile.signal();
        int shift = (int) (origin - signal.start());
        origin = signal.start();
        finalised.removeIf(spike -> spike.startSample + shift < -SpikePrior.getMaxIsiSamples(geometry));
        finalised.replaceAll(spike -> spike.finaliseAt(spike.startSample + shift));
        List<SpikeCandidate> newSpikes =
                new ArrayList<>(TileInference.inferSpikes(dictionary, signal, useRefractoryPrior, finalised).spikes);
        newSpikes.removeIf(spike -> spike.finalised || origin + spike.startSample + geometry.peakIndex >= newBoundary);
        finalised.addAll(newSpikes);
        Tile reported = new Tile(signal, (int) (getHorizon() - origin), (int) (newBoundary - origin));
        boundary = newBoundary;
        return InferenceResult.toActivations(geometry, reported, newSpikes, 1);
    }
}

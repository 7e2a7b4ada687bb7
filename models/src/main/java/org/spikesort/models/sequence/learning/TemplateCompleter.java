package org.spikesort.models.sequence.learning;

import java.util.ArrayList;
import java.util.List;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.statistics.Correlogram;
import org.spikesort.models.sequence.dictionary.DictionaryElement;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.parameters.PruningParameters;
import org.spikesort.models.sequence.template.TemplateGeometry;
import org.spikesort.models.sequence.template.Waveform;

/**
 * Adds to a template any weaker one that follows most of its spikes at a fixed lag. Both are parts of one long
 * waveform, such as a complex spike, which the M-step cannot join while the weaker part is subtracted.
 */
public final class TemplateCompleter {
    /** The lags that count as one, in samples. */
    private static final int LAG_BIN_WIDTH = 3;

    private TemplateCompleter() {}

    /**
     * Returns the templates of {@code dictionary}, which must have their spikes, each with the parts that follow it.
     */
    public static List<DictionaryElement> completeTemplates(TemplateDictionary dictionary) {
        List<DictionaryElement> completed = new ArrayList<>();
        for (DictionaryElement template : dictionary.templates) {
            Waveform waveform = template.waveform();
            for (int other : dictionary.templatesByChannel[waveform.peakChannel]) {
                DictionaryElement follower = dictionary.templates[other];
                boolean isCandidate = follower.getSignalEnergy() < template.getSignalEnergy()
                        && follower.getSignalEnergy()
                                > dictionary.geometry.parameters.template().lowSnrSquaredNorm()
                        && follower.newborn() == template.newborn();
                int lag = isCandidate ? findLockedLag(dictionary.geometry, template.train(), follower.train()) : 0;
                if (lag > 0) {
                    waveform = addDelayed(waveform, follower.waveform(), lag, template.getSpikeCount());
                }
            }
            completed.add(template.withWaveform(waveform));
        }
        return completed;
    }

    /**
     * Returns the lag beyond the shift window at which most spikes of {@code train} have one of {@code other}, or 0.
     */
    private static int findLockedLag(TemplateGeometry geometry, long[] train, long[] other) {
        PruningParameters parameters = geometry.parameters.pruning();
        int maxLag = geometry.toSamples(parameters.fragmentMaxLagMs());
        int[] counts = Correlogram.countPairsByLag(train, other, maxLag);
        double maxCount = parameters.fragmentMinSpikeCount() + parameters.fragmentSpikeFraction() * train.length;
        int lockedLag = 0;
        for (int lag = geometry.shiftWindow / 2 + 1; lag + LAG_BIN_WIDTH <= maxLag; lag++) {
            int count = 0;
            for (int i = 0; i < LAG_BIN_WIDTH; i++) {
                count += counts[maxLag + lag + i];
            }
            if (count > maxCount) {
                maxCount = count;
                lockedLag = lag + LAG_BIN_WIDTH / 2;
            }
        }
        return lockedLag;
    }

    private static Waveform addDelayed(Waveform waveform, Waveform part, int lag, double spikeCount) {
        int[] channels = waveform.supportChannels;
        int length = waveform.geometry.length;
        float[] frames = waveform.copyFrames(channels);
        float[] partFrames = part.copyFrames(channels);
        for (int offset = 0; offset < frames.length; offset += length) {
            Kernels.BEST.addScaled(frames, offset + lag, length - lag, partFrames, offset, 1);
        }
        return Waveform.fitToMean(waveform.geometry, channels, frames, spikeCount);
    }
}

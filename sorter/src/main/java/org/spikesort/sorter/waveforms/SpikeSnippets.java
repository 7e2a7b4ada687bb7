package org.spikesort.sorter.waveforms;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.compute.signal.ScratchBuffer;
import org.spikesort.compute.signal.Signal;
import org.spikesort.filters.linear.BandPass;
import org.spikesort.io.Probe.Contact;
import org.spikesort.io.Recording;
import org.spikesort.io.Sorting;
import org.spikesort.io.Spikes;
import org.spikesort.io.Unit;
import org.spikesort.io.results.Snippets;
import org.spikesort.models.linear.TruncatedSvd;
import org.spikesort.sorter.preprocessing.BandParameters;
import org.spikesort.sorter.preprocessing.ChannelGroup;
import org.spikesort.sorter.preprocessing.PassBand;

/** Extracts each spike of a sorting from the band-passed recording, in one pass over it. */
public final class SpikeSnippets implements Snippets {
    private static final int TILE_VALUES = 1 << 20;
    private static final int MIN_TILE_SAMPLES = 4096;
    private static final ScratchBuffer FILTERED = new ScratchBuffer();

    private final Recording recording;
    private final Spikes spikes;
    private final List<Unit> units;
    private final PassBand passBand;
    private final ChannelGroup electrodes;
    private final BandPass band;
    private final int before;
    private final int length;
    private final Runner runner;
    private final Progress progress;
    private final float[] components;

    /** Creates snippets with the default pass band and extent, whichever method produced {@code sorting}. */
    public SpikeSnippets(Sorting sorting, Runner runner, Progress progress) {
        this(sorting, BandParameters.DEFAULT, MeanWaveformParameters.DEFAULT, runner, progress);
    }

    private SpikeSnippets(
            Sorting sorting,
            BandParameters bandParameters,
            MeanWaveformParameters parameters,
            Runner runner,
            Progress progress) {
        this.runner = runner.local();
        this.progress = progress;
        recording = sorting.recording();
        spikes = sorting.spikes();
        units = sorting.units();
        passBand = bandParameters.computePassBand(recording.rateHz());
        electrodes = ChannelGroup.of(recording, sorting.electrodes().contacts(), false, passBand);
        band = electrodes.createBandPass(1);
        before = electrodes.toSampleCount(parameters.beforeMs());
        length = before + electrodes.toSampleCount(parameters.afterMs());
        components = learnComponents(parameters);
    }

    /** Computes principal components from evenly spaced spikes, each on its peak channel and normalised. */
    private float[] learnComponents(MeanWaveformParameters parameters) {
        int count = Math.min(parameters.componentSpikeCount(), spikes.count());
        float[] examples = new float[count * length];
        for (int i = 0; i < count; i++) {
            int spike = (int) ((long) i * spikes.count() / count);
            Signal snippet = Signal.zeros(1, length, spikes.samples()[spike] - before);
            Contact peak = new Contact(units.get(spikes.units()[spike]).peakChannel(), 0, 0, 0);
            band.apply(
                    ChannelGroup.of(recording, List.of(peak), false, passBand).fillGaps(), snippet);
            TruncatedSvd.normaliseVector(snippet.values(), 0, length);
            System.arraycopy(snippet.values(), 0, examples, i * length, length);
        }
        return TruncatedSvd.computeLeadingVectors(
                examples, count, length, COMPONENT_COUNT, parameters.componentIterationCount());
    }

    @Override
    public int length() {
        return length;
    }

    @Override
    public int samplesBeforePeak() {
        return before;
    }

    @Override
    public float[] components() {
        return components;
    }

    @Override
    public void forEach(Visitor visitor) throws IOException {
        int tileLength = Math.clamp(TILE_VALUES / electrodes.getChannelCount(), MIN_TILE_SAMPLES, 8 * MIN_TILE_SAMPLES);
        long[] samples = spikes.samples();
        int[] firstSpikeIndices = IntStream.rangeClosed(0, samples.length)
                .filter(i -> i == 0 || i == samples.length || samples[i] / tileLength != samples[i - 1] / tileLength)
                .toArray();
        int[] next = {0};
        try {
            runner.run(
                    firstSpikeIndices.length - 1,
                    tileIndex -> extractSnippets(firstSpikeIndices[tileIndex], firstSpikeIndices[tileIndex + 1]),
                    snippets -> {
                        try {
                            for (float[] values : snippets) {
                                visitor.visit(next[0]++, values);
                            }
                        } catch (IOException e) {
                            throw new UncheckedIOException(e);
                        }
                        progress.update("cutting out spikes", next[0], samples.length);
                    });
        } catch (UncheckedIOException e) {
            throw Objects.requireNonNull(e.getCause());
        }
    }

    private float[][] extractSnippets(int first, int end) {
        long[] samples = spikes.samples();
        Signal tile = FILTERED.getSignal(
                electrodes.getChannelCount(),
                (int) (samples[end - 1] - samples[first]) + length,
                samples[first] - before);
        band.apply(electrodes.fillGaps(), tile);
        float[][] snippets = new float[end - first][];
        for (int i = first; i < end; i++) {
            int[] channels = units.get(spikes.units()[i]).channels();
            snippets[i - first] = new float[channels.length * length];
            for (int c = 0; c < channels.length; c++) {
                int from = tile.indexOf(
                        Arrays.binarySearch(electrodes.columns(), channels[c]), (int) (samples[i] - samples[first]));
                System.arraycopy(tile.values(), from, snippets[i - first], c * length, length);
            }
        }
        return snippets;
    }
}

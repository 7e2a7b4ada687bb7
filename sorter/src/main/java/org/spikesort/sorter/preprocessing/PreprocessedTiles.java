package org.spikesort.sorter.preprocessing;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.spikesort.compute.Runner;
import org.spikesort.compute.signal.ScratchBuffer;
import org.spikesort.compute.signal.Signal;
import org.spikesort.filters.Preprocessor;
import org.spikesort.filters.drift.Drift;
import org.spikesort.filters.drift.Kriging;
import org.spikesort.filters.linear.SpatiotemporalFilter;
import org.spikesort.filters.noise.ArtefactDetector;
import org.spikesort.filters.noise.NoiseParameters;
import org.spikesort.io.MaskedSpan;
import org.spikesort.io.Span;
import org.spikesort.io.Spans;
import org.spikesort.models.sequence.inference.Tile;
import org.spikesort.models.sequence.inference.TileConditions;

/**
 * A group's recording as fixed, preprocessed tiles, counted from sample 0. Each tile is a pure function of its index,
 * and an instance is immutable apart from its cache.
 */
public final class PreprocessedTiles implements Serializable {
    private static final long serialVersionUID = 1L;

    private static final long MAX_CACHED_VALUES = 64_000_000;
    private static final ScratchBuffer TILE_COPY = new ScratchBuffer();

    private final ChannelGroup group;
    private final TileOptions options;
    private final int decimation;
    private final int tileLength;
    private final int margin;

    /** For each tile, its position among all tiles of the recording, including the excluded ones. */
    private final int[] tilePositions;

    private final Preprocessor preprocessor;
    private final @Nullable Kriging kriging;

    @SuppressWarnings("serial")
    private transient @Nullable Map<Integer, MaskedTile> cache;

    /**
     * A tile whose masked samples are zero.
     *
     * @param tile valid on the calling thread until that thread requests another tile
     * @param maskedSpans the artefacts and data gaps within the tile, excluding its margins
     * @param faultyChannels the channels that have been projected out of the signal
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record MaskedTile(Tile tile, List<MaskedSpan> maskedSpans, int[] faultyChannels) {}

    /** Creates tiles whose preprocessing is fitted to the noise of {@code group}. */
    public PreprocessedTiles(ChannelGroup group, TileOptions options, Runner runner) {
        this(
                group,
                options,
                (decimation, layout) -> new Preprocessor(
                        group,
                        group.createBandPass(decimation),
                        layout,
                        selectNoiseChunkStarts(
                                group, decimation, options.preprocessing().noise()),
                        options.scaling(),
                        options.preprocessing(),
                        runner));
    }

    /** Creates tiles with the preprocessing of an earlier {@code fit}. */
    public PreprocessedTiles(ChannelGroup group, TileOptions options, Preprocessor.Fit fit) {
        this(
                group,
                options,
                (decimation, layout) -> new Preprocessor(
                        group, group.createBandPass(decimation), layout, fit, options.preprocessing()));
    }

    private PreprocessedTiles(
            ChannelGroup group,
            TileOptions options,
            BiFunction<Integer, Preprocessor.ChannelLayout, Preprocessor> preprocessorFactory) {
        this.group = group;
        this.options = options;
        TileParameters parameters = options.tiles();
        decimation = options.decimate() ? options.band().computeDecimation(group.rateHz()) : 1;
        tileLength = Math.clamp(
                Integer.highestOneBit(parameters.targetValueCount() / group.getChannelCount()),
                parameters.minLengthSamples(),
                parameters.maxLengthSamples());
        margin = Math.max(
                parameters.minMarginSamples(), (group.toSampleCount(parameters.marginMs()) / decimation + 7) & -8);
        tilePositions = findIncludedTiles();
        double[] delays = Arrays.stream(group.getDelays())
                .map(delay -> delay / decimation)
                .toArray();
        preprocessor = preprocessorFactory.apply(
                decimation, new Preprocessor.ChannelLayout(getRateHz(), group.nearest(), delays));
        kriging = null;
    }

    private PreprocessedTiles(PreprocessedTiles original, Kriging kriging) {
        group = original.group;
        options = original.options;
        decimation = original.decimation;
        tileLength = original.tileLength;
        margin = original.margin;
        tilePositions = original.tilePositions;
        preprocessor = original.preprocessor;
        this.kriging = kriging;
    }

    private int[] findIncludedTiles() {
        long stride = (long) tileLength * decimation;
        int[] positions = new int[(int) Math.ceilDiv(group.getSampleCount(), stride)];
        int count = 0;
        for (int position = 0; position < positions.length; position++) {
            long start = position * stride;
            long end = Math.min(group.getSampleCount(), start + stride);
            if (Spans.covered(group.recording().excluded(), start, end) < end - start) {
                positions[count++] = position;
            }
        }
        return Arrays.copyOf(positions, count);
    }

    /** Returns the starts, after decimation, of evenly spaced chunks outside the excluded spans. */
    private static long[] selectNoiseChunkStarts(ChannelGroup group, int decimation, NoiseParameters noise) {
        long length = (long) noise.getChunkLength(group.getChannelCount()) * decimation;
        return group.selectChunkStarts(group.recording().excluded(), noise.maxChunkCount(), length)
                .map(start -> start / decimation)
                .toArray();
    }

    /** Returns tiles with the same preprocessing in which {@code motion} is corrected. Their cache is empty. */
    public PreprocessedTiles withMotion(Drift motion) {
        return new PreprocessedTiles(
                this, new Kriging(motion, group.getXUm(), group.getYUm(), group.nearest(), options.motion()));
    }

    /** Returns the motion that is corrected in these tiles. */
    public Optional<Drift> getMotion() {
        return Optional.ofNullable(kriging).map(Kriging::getDrift);
    }

    /** Returns the spatial filter that corrects the displacement at {@code timeS}, or null if there is no motion. */
    public @Nullable SpatiotemporalFilter createMotionCorrection(double timeS) {
        return kriging == null ? null : kriging.createCorrectionFilter(timeS);
    }

    /** Returns the time in seconds of the centre of a span of decimated samples. */
    double computeCentreTimeS(long start, int length) {
        return (start + length / 2.0) / getRateHz();
    }

    public ChannelGroup group() {
        return group;
    }

    TileOptions getOptions() {
        return options;
    }

    public Preprocessor getPreprocessor() {
        return preprocessor;
    }

    /** Returns whether there is at least one tile, and the noise is not zero. */
    public boolean hasSignal() {
        return getTileCount() > 0 && preprocessor.getOutputNoiseSd() > 0;
    }

    /** Returns the number of tiles that are not entirely excluded. They are indexed from 0, in time order. */
    public int getTileCount() {
        return tilePositions.length;
    }

    /** Returns the duration of all tiles. */
    public double getDurationSeconds() {
        return (double) getTileCount() * tileLength / getRateHz();
    }

    /** Returns the number of recording samples per tile sample. */
    public int getDecimation() {
        return decimation;
    }

    /** Returns the sampling rate after decimation. */
    public double getRateHz() {
        return group.rateHz() / decimation;
    }

    /** Returns the number of samples in a tile, without its margins. */
    public int getTileLength() {
        return tileLength;
    }

    /**
     * Returns the indices of evenly spaced tiles that cover {@code seconds}, a superset of those for any shorter time.
     */
    public int[] selectTileIndices(double seconds) {
        boolean[] selected = new boolean[getTileCount()];
        int[] indices = new int[(int) Math.min(getTileCount(), Math.ceil(seconds * getRateHz() / tileLength))];
        for (int i = 0, count = 0; count < indices.length; i++) {
            // Bit reversal gives the van der Corput sequence, which repeatedly halves the gaps.
            int index = (int) ((Integer.toUnsignedLong(Integer.reverse(i)) * getTileCount()) >>> 32);
            if (!selected[index]) {
                selected[index] = true;
                indices[count++] = index;
            }
        }
        Arrays.sort(indices);
        return indices;
    }

    /**
     * Returns a tile, which the caller may modify.
     *
     * @param retain whether to cache the tile, within a fixed memory budget; if false, it is evicted
     */
    public MaskedTile loadTile(int tileIndex, boolean retain) {
        Map<Integer, MaskedTile> cachedTiles = getCache();
        MaskedTile tile = retain ? cachedTiles.get(tileIndex) : cachedTiles.remove(tileIndex);
        if (tile == null) {
            tile = preprocessTile(tileIndex);
            if (retain
                    && (cachedTiles.size() + 1L) * group.getChannelCount() * (tileLength + 2 * margin)
                            <= MAX_CACHED_VALUES) {
                cachedTiles.put(
                        tileIndex, replaceSignal(tile, tile.tile().signal().copy()));
            }
            return tile;
        }
        Signal signal = tile.tile().signal();
        Signal copy = TILE_COPY.getSignal(signal.channelCount(), signal.length(), signal.start());
        System.arraycopy(signal.values(), 0, copy.values(), 0, signal.values().length);
        return replaceSignal(tile, copy);
    }

    private synchronized Map<Integer, MaskedTile> getCache() {
        if (cache == null) {
            cache = new ConcurrentHashMap<>();
        }
        return cache;
    }

    private static MaskedTile replaceSignal(MaskedTile masked, Signal signal) {
        return new MaskedTile(masked.tile().withSignal(signal), masked.maskedSpans(), masked.faultyChannels());
    }

    /** Returns the recording samples of a tile, without its margins. */
    public Span getTileSpan(int tileIndex) {
        long start = (long) tilePositions[tileIndex] * tileLength * decimation;
        return new Span(start, Math.min(group.getSampleCount(), start + (long) tileLength * decimation));
    }

    private MaskedTile preprocessTile(int tileIndex) {
        long start = getTileSpan(tileIndex).start();
        long end = getTileSpan(tileIndex).end();
        long paddedStart = start / decimation - margin;
        int paddedLength = tileLength + 2 * margin;
        MaskedTile padded = preprocessSpan(
                paddedStart, paddedLength, createMotionCorrection(computeCentreTimeS(paddedStart, paddedLength)), true);
        Tile tile = padded.tile().withRange(margin, margin + (int) (end - start + decimation - 1) / decimation);
        List<MaskedSpan> maskedSpans = padded.maskedSpans().stream()
                .filter(span -> span.start() < end && span.end() > start)
                .map(span -> new MaskedSpan(Math.max(start, span.start()), Math.min(end, span.end()), span.reason()))
                .toList();
        return new MaskedTile(tile, maskedSpans, padded.faultyChannels());
    }

    /**
     * Preprocesses any span of decimated samples, as a tile without margins.
     *
     * @param monitorNoise whether to normalise a change of the noise level, and to project out faulty channels
     */
    public MaskedTile preprocessSpan(
            long start, int length, @Nullable SpatiotemporalFilter motionCorrection, boolean monitorNoise) {
        Preprocessor.PreprocessedSpan preprocessed = preprocessor.apply(start, length, motionCorrection, monitorNoise);
        Signal signal = preprocessed.signal();
        SpanMasker masker = new SpanMasker(signal, decimation, group.recording().excluded());
        int gapMargin = group.toSampleCount(options.tiles().gapMarginMs());
        for (long[] gap : preprocessed.gaps()) {
            masker.addGap(new Span(gap[0] - gapMargin, gap[1] + gapMargin));
        }
        if (options.maskArtefacts()) {
            masker.addArtefacts(ArtefactDetector.findArtefacts(
                    signal,
                    preprocessor.getOutputNoiseSd(),
                    getRateHz(),
                    options.preprocessing().artefacts()));
        }
        TileConditions conditions = new TileConditions(
                preprocessed.noise().noiseRatio(), preprocessed.missingDirections(), masker.zeroSpans());
        return new MaskedTile(
                new Tile(signal, 0, length, conditions),
                masker.getMaskedSpans(),
                preprocessed.noise().faultyChannels());
    }
}

package org.spikesort.sorter;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.spikesort.filters.linear.SpatiotemporalFilter;
import org.spikesort.io.BadInputException;
import org.spikesort.io.text.Text;
import org.spikesort.models.sequence.inference.Activation;
import org.spikesort.models.sequence.inference.OnlineInference;
import org.spikesort.models.sequence.inference.Tile;
import org.spikesort.sorter.idsc.IdscOptions;
import org.spikesort.sorter.preprocessing.ChannelGroup;
import org.spikesort.sorter.preprocessing.PreprocessedTiles;
import org.spikesort.sorter.preprocessing.TileOptions;
import org.spikesort.sorter.saved.ChannelGroupModel;
import org.spikesort.sorter.saved.TemplateAssignment;
import org.spikesort.sorter.streaming.SlidingWindowRecording;
import org.spikesort.sorter.streaming.StreamingParameters;

/**
 * Sorts samples as they arrive, with a saved model. It advances in fixed steps of recording time, so the spikes do not
 * depend on how the input is divided into calls. An instance is not thread-safe.
 */
public final class LiveSorter {
    /** A latency that is suitable for a few channels. */
    public static final double DEFAULT_LATENCY_MS = 10;

    private static final int WARM_UP_SIGNAL_SECONDS = 4;
    private static final long WARM_UP_TIMEOUT_NANOS = 1_000_000_000;
    private static final int WARM_UP_FRAME_COUNT = 1000;

    /** A spike. The components correspond to the columns of {@code spikes.csv}. */
    public record Spike(int unit, long sample, float amplitude, float probability) {}

    private record GroupState(
            ChannelGroupModel model,
            int firstUnitId,
            PreprocessedTiles tiles,
            @Nullable SpatiotemporalFilter motionCorrection,
            OnlineInference inference) {}

    private final StreamingParameters parameters;
    private final Consumer<Spike> sink;
    private final SlidingWindowRecording input;
    private final List<GroupState> groupStates = new ArrayList<>();
    private final PriorityQueue<Spike> pending =
            new PriorityQueue<>(Comparator.comparingLong(Spike::sample).thenComparingInt(Spike::unit));
    private final long[] lastSpikeSamples;
    private final double samplesPerMs;
    private final double deadTimeSamples;
    private final int stepSamples;
    private int minLagSamples;

    /**
     * Creates a sorter that starts at sample 0.
     *
     * @param latencyMs the time within which a spike is to be reported; a longer latency needs less computation
     * @param sink receives the spikes in time order
     */
    public LiveSorter(SortModel model, double latencyMs, Consumer<Spike> sink) {
        Pipeline pipeline = model.getPipeline();
        parameters = pipeline.parameters().streaming();
        if (!(latencyMs >= parameters.minLatencyMs() && latencyMs <= parameters.maxLatencyMs())) {
            throw new BadInputException(
                    "The latency cannot be " + latencyMs + " ms. Give " + Text.formatNumber(parameters.minLatencyMs())
                            + " to " + Text.formatNumber(parameters.maxLatencyMs()) + ".");
        }
        this.sink = sink;
        double rateHz = model.rig().rateHz();
        samplesPerMs = rateHz / 1000;
        deadTimeSamples = pipeline.parameters().idsc().refractory().deadTimeMs() * samplesPerMs;
        stepSamples = (int) Math.ceil((latencyMs - parameters.reservedLatencyMs()) * samplesPerMs);
        input = new SlidingWindowRecording(
                rateHz, collectDelays(model), stepSamples + (int) (parameters.historyMs() * samplesPerMs));
        TileOptions tileOptions = pipeline.createTileOptions();
        IdscOptions idscOptions = pipeline.createIdscOptions();
        List<ChannelGroup> groups =
                ChannelGroup.of(input, model.probe(), tileOptions.band().computePassBand(rateHz));
        int unitCount = 0;
        for (int g = 0; g < groups.size(); g++) {
            ChannelGroupModel groupModel = model.getGroups().get(g);
            PreprocessedTiles uncorrected =
                    new PreprocessedTiles(groups.get(g), tileOptions, groupModel.preprocessing());
            PreprocessedTiles tiles =
                    groupModel.motion().map(uncorrected::withMotion).orElse(uncorrected);
            OnlineInference inference = new OnlineInference(
                    groupModel.decodeDictionary(idscOptions.createGeometry(tiles), 1), idscOptions.refractoryPrior());
            // The displacement stays at its last value in the model's recording.
            groupStates.add(new GroupState(
                    groupModel, unitCount, tiles, tiles.createMotionCorrection(Double.MAX_VALUE), inference));
            unitCount += groupModel.countUnits();
            for (TemplateAssignment assignment : groupModel.templateAssignments()) {
                minLagSamples = Math.min(minLagSamples, assignment.lagSamples());
            }
        }
        lastSpikeSamples = new long[unitCount];
        Arrays.fill(lastSpikeSamples, Integer.MIN_VALUE);
    }

    private static double[] collectDelays(SortModel model) {
        double[] delays = new double[model.rig().channels()];
        for (ChannelGroupModel group : model.getGroups()) {
            for (int c = 0; c < group.delays().length; c++) {
                delays[group.contacts().get(c).channel()] = group.delays()[c];
            }
        }
        return delays;
    }

    /** Sorts synthetic noise and pulses for up to a second, so that JIT compilation does not delay the first spikes. */
    public static void warmUp(SortModel model, double latencyMs) {
        int channelCount = model.rig().channels();
        float[] frames = new float[WARM_UP_FRAME_COUNT * channelCount];
        SplittableRandom random = new SplittableRandom(0);
        for (ChannelGroupModel group : model.getGroups()) {
            for (int c = 0; c < group.contacts().size(); c++) {
                for (int t = 0; t < WARM_UP_FRAME_COUNT; t++) {
                    double pulse = (t + 50 * (c / 4)) % 300 < 6 ? -4 - 4 * (c % 3) : 0;
                    frames[t * channelCount + group.contacts().get(c).channel()] =
                            (float) (group.preprocessing().channelNoiseSds()[c] * (random.nextGaussian() + pulse));
                }
            }
        }
        LiveSorter sorter = new LiveSorter(model, latencyMs, _ -> {});
        long startNanos = System.nanoTime();
        for (int t = 0;
                t < WARM_UP_SIGNAL_SECONDS * model.rig().rateHz()
                        && System.nanoTime() - startNanos < WARM_UP_TIMEOUT_NANOS;
                t += WARM_UP_FRAME_COUNT) {
            sorter.accept(frames, WARM_UP_FRAME_COUNT);
        }
    }

    /** Processes the next {@code frameCount} frames, each with one value per stored channel. */
    public void accept(float[] frames, int frameCount) {
        for (int offset = 0; offset < frameCount; ) {
            int chunkLength = Math.min(frameCount - offset, stepSamples - (int) (input.samples() % stepSamples));
            input.appendFrames(frames, offset, chunkLength);
            offset += chunkLength;
            if (input.samples() % stepSamples == 0) {
                inferUntil(
                        input.samples() - Math.round(parameters.lookaheadMs() * samplesPerMs),
                        parameters.filterSettlingMs());
            }
        }
    }

    /** Reports the remaining spikes at the end of the input. */
    public void finish() {
        inferUntil(input.samples(), 0);
        emitSpikesBefore(input.samples());
    }

    private void inferUntil(long endSample, double settlingMs) {
        long completeUntil = endSample;
        for (GroupState state : groupStates) {
            int decimation = state.tiles().getDecimation();
            OnlineInference inference = state.inference();
            if (endSample > 0) {
                long start = inference.getHorizon() - inference.getMargin();
                long end =
                        (input.samples() - Math.round(settlingMs * samplesPerMs)) / decimation + inference.getMargin();
                Tile tile = state.tiles()
                        .preprocessSpan(start, (int) (end - start + 7) & -8, state.motionCorrection(), false)
                        .tile();
                inference
                        .advanceBoundary(tile, endSample / decimation)
                        .forEach(activation -> enqueueSpike(state, activation));
            }
            completeUntil = Math.min(completeUntil, inference.getHorizon() * decimation + minLagSamples);
        }
        emitSpikesBefore(completeUntil);
    }

    private void enqueueSpike(GroupState state, Activation activation) {
        TemplateAssignment assignment = state.model().templateAssignments().get(activation.template());
        if (assignment.hasUnit()) {
            pending.add(new Spike(
                    state.firstUnitId() + assignment.unitId(),
                    Math.round(activation.time() * state.tiles().getDecimation()) + assignment.lagSamples(),
                    activation.amplitude() * assignment.scale(),
                    activation.probability()));
        }
    }

    /** Passes the spikes before {@code endSample} to the sink, except those within the dead time of the same unit. */
    private void emitSpikesBefore(long endSample) {
        while (!pending.isEmpty() && pending.element().sample() < endSample) {
            Spike spike = pending.remove();
            if (spike.sample() >= 0 && (double) (spike.sample() - lastSpikeSamples[spike.unit()]) > deadTimeSamples) {
                lastSpikeSamples[spike.unit()] = spike.sample();
                sink.accept(spike);
            }
        }
    }
}

package org.spikesort.validation.simulation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import org.spikesort.io.Probe;
import org.spikesort.io.Recording;
import org.spikesort.validation.scoring.GroundTruth;

/**
 * A simulated int16 recording with ground truth. Samples are computed on demand, and do not depend on how reads are
 * divided into chunks.
 */
public final class Simulation implements Recording {
    private static final long serialVersionUID = 1L;
    private static final double UV_PER_COUNT = 0.195;
    private static final double BACKGROUND_RATE_HZ = 5;
    private static final double SHARED_EVENTS_HZ = 12;
    /** Background spikes are sampled per segment of this many samples, each with its own seed. */
    private static final int SEGMENT_SAMPLES = 512;

    private final Scenario scenario;
    private final Probe probe;
    private final List<SimulatedNeuron> neurons;
    private final List<SimulatedSpikeTrain> trains = new ArrayList<>();
    private final List<SimulatedNeuron> backgroundNeurons;
    private final long backgroundSeed;
    private final NoiseGenerator noise;

    /** Samples the neurons and spike trains of {@code scenario}. */
    public Simulation(Scenario scenario) {
        this.scenario = scenario;
        probe = scenario.createProbe();
        SplittableRandom random = new SplittableRandom(scenario.seed());
        noise = new NoiseGenerator(scenario, random.split());
        neurons = new NeuronPlacer(scenario, random.split()).sampleSortableNeurons();
        backgroundNeurons = new NeuronPlacer(scenario, random.split()).sampleBackgroundNeurons();
        backgroundSeed = random.nextLong();
        SplittableRandom eventRandom = random.split();
        double[] events = scenario.hasFeature(Feature.SYNCHRONY)
                ? SimulatedSpikeTrain.samplePoissonTimes(SHARED_EVENTS_HZ, scenario.seconds(), eventRandom)
                : new double[0];
        for (int id = 0; id < neurons.size(); id++) {
            trains.add(SimulatedSpikeTrain.sampleTrain(scenario, id, events, random.split()));
        }
    }

    /** Returns the spikes of the sortable neurons, without those of the background neurons. */
    public GroundTruth truth() {
        List<GroundTruth.Cell> truthCells = new ArrayList<>();
        for (int id = 0; id < neurons.size(); id++) {
            long[] samples =
                    Arrays.stream(trains.get(id).times()).mapToLong(Math::round).toArray();
            truthCells.add(new GroundTruth.Cell(
                    Integer.toString(id),
                    samples,
                    neurons.get(id).xUm(),
                    neurons.get(id).yUm()));
        }
        return new GroundTruth(truthCells);
    }

    @Override
    public int channels() {
        return scenario.channels();
    }

    @Override
    public double rateHz() {
        return scenario.rateHz();
    }

    @Override
    public long samples() {
        return scenario.getSampleCount();
    }

    @Override
    public OptionalDouble uvPerCount() {
        return OptionalDouble.of(UV_PER_COUNT);
    }

    @Override
    public Probe probe() {
        return probe;
    }

    @Override
    public void read(long start, int count, int[] channels, float[] out, int outOffset) {
        Objects.checkFromIndexSize(start, count, samples());
        SampleBlock block = new SampleBlock(channels, channels());
        SpikeInjector injector = new SpikeInjector(scenario, probe.contacts(), block);
        ArtefactGenerator artefacts = new ArtefactGenerator(scenario, noise);
        for (int blockOffset = 0; blockOffset < count; blockOffset += SampleBlock.MAX_LENGTH) {
            block.resetSpan(start + blockOffset, Math.min(SampleBlock.MAX_LENGTH, count - blockOffset));
            noise.addNoise(block);
            injectSortableSpikes(injector);
            injectBackgroundSpikes(injector);
            artefacts.addArtefacts(block);
            quantiseBlock(block, channels, out, outOffset + blockOffset * channels.length);
        }
    }

    private void injectSortableSpikes(SpikeInjector injector) {
        for (int id = 0; id < neurons.size(); id++) {
            SimulatedSpikeTrain train = trains.get(id);
            int searchResult = Arrays.binarySearch(train.times(), injector.getMinSpikeTime());
            for (int i = searchResult < 0 ? -searchResult - 1 : searchResult;
                    i < train.times().length && train.times()[i] < injector.getMaxSpikeTime();
                    i++) {
                injector.injectSpike(neurons.get(id), train.times()[i], train.amplitudes()[i], train.widths()[i]);
            }
        }
    }

    private void injectBackgroundSpikes(SpikeInjector injector) {
        double interval = rateHz() / (BACKGROUND_RATE_HZ * backgroundNeurons.size());
        for (long segment = (long) Math.floor(injector.getMinSpikeTime() / SEGMENT_SAMPLES);
                segment * SEGMENT_SAMPLES < injector.getMaxSpikeTime();
                segment++) {
            SplittableRandom random = new SplittableRandom(backgroundSeed + segment);
            for (double offset = interval * random.nextExponential();
                    offset < SEGMENT_SAMPLES;
                    offset += interval * random.nextExponential()) {
                SimulatedNeuron neuron = backgroundNeurons.get(random.nextInt(backgroundNeurons.size()));
                double time = (double) (segment * SEGMENT_SAMPLES) + offset;
                if (time > injector.getMinSpikeTime() && time < injector.getMaxSpikeTime()) {
                    injector.injectSpike(neuron, time, 1, 1);
                }
            }
        }
    }

    private static void quantiseBlock(SampleBlock block, int[] channels, float[] out, int outOffset) {
        float[] values = block.values;
        for (int i = 0; i < values.length; i++) {
            float counts = Math.clamp(values[i] * (float) (1 / UV_PER_COUNT), Short.MIN_VALUE, Short.MAX_VALUE);
            // Adding and subtracting 1.5 * 2^23 rounds to an integer, in a loop that the JIT can vectorise.
            values[i] = (counts + 0x1.8p23f) - 0x1.8p23f;
        }
        int[] rowOffsets = new int[channels.length];
        Arrays.setAll(rowOffsets, c -> block.rowOffsets[channels[c]]);
        for (int t = 0; t < block.length; t++) {
            int frame = outOffset + t * rowOffsets.length;
            for (int c = 0; c < rowOffsets.length; c++) {
                out[frame + c] = values[rowOffsets[c] + t];
            }
        }
    }

    @Override
    public String toString() {
        return "simulation of " + scenario;
    }
}

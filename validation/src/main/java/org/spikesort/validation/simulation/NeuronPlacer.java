package org.spikesort.validation.simulation;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import org.spikesort.io.Probe.Contact;

/** Samples the positions, amplitudes and spike shapes of neurons around the probe's contacts. */
final class NeuronPlacer {
    private static final double MIN_AMPLITUDE_UV = 80;
    private static final double MAX_AMPLITUDE_UV = 260;
    private static final int BACKGROUND_SHAPE_COUNT = 16;
    private static final int CANDIDATE_POSITION_COUNT = 6;

    private final Scenario scenario;
    private final List<Contact> contacts;
    private final SplittableRandom random;

    NeuronPlacer(Scenario scenario, SplittableRandom random) {
        this.scenario = scenario;
        this.contacts = scenario.createProbe().contacts();
        this.random = random;
    }

    /** Samples the sortable neurons, round-robin over shanks, each at the most isolated of its candidate positions. */
    List<SimulatedNeuron> sampleSortableNeurons() {
        int count = scenario.cells();
        List<Double> amplitudeQuantiles = createShuffledGrid(count);
        List<Double> relativeWidths = createShuffledGrid(count);
        List<SimulatedNeuron> neurons = new ArrayList<>();
        for (int id = 0; id < count; id++) {
            double peakUv =
                    MIN_AMPLITUDE_UV * Math.pow(MAX_AMPLITUDE_UV / MIN_AMPLITUDE_UV, amplitudeQuantiles.get(id));
            double sign = scenario.hasFeature(Feature.POSITIVE) && id % 3 == 1 ? -1 : 1;
            SpikeShape shape = new SpikeShape(relativeWidths.get(id), random);
            SimulatedNeuron best = sampleNeuron(id % scenario.shanks(), 18, 10, 30, sign * peakUv, shape);
            double bestSquaredDistance = computeMinSquaredDistance(best, neurons);
            for (int i = 1; i < CANDIDATE_POSITION_COUNT; i++) {
                SimulatedNeuron other = sampleNeuron(best.shank(), 18, 10, 30, best.peakUv(), shape);
                double otherSquaredDistance = computeMinSquaredDistance(other, neurons);
                if (otherSquaredDistance > bestSquaredDistance) {
                    best = other;
                    bestSquaredDistance = otherSquaredDistance;
                }
            }
            neurons.add(best);
        }
        return neurons;
    }

    /** Samples the background neurons, whose spikes of 4 to 20 µV contribute to the noise. */
    List<SimulatedNeuron> sampleBackgroundNeurons() {
        List<SpikeShape> shapes = new ArrayList<>();
        for (int i = 0; i < BACKGROUND_SHAPE_COUNT; i++) {
            shapes.add(new SpikeShape(random.nextDouble(), random));
        }
        List<SimulatedNeuron> neurons = new ArrayList<>();
        for (int id = 0; id < 60 * scenario.shanks() + 2 * scenario.channels(); id++) {
            double peakUv = random.nextDouble(4, 20);
            neurons.add(
                    sampleNeuron(id % scenario.shanks(), 45, 40, 80, peakUv, shapes.get(id % BACKGROUND_SHAPE_COUNT)));
        }
        return neurons;
    }

    private List<Double> createShuffledGrid(int count) {
        List<Double> grid = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            grid.add(count == 1 ? 0.5 : i / (count - 1.0));
        }
        Collections.shuffle(grid, new Random(random.nextLong()));
        return grid;
    }

    private SimulatedNeuron sampleNeuron(
            int shank, double scatterUm, double minZUm, double maxZUm, double peakUv, SpikeShape shape) {
        int channelsPerShank = scenario.getChannelsPerShank();
        int site = random.nextInt(channelsPerShank);
        Contact anchorContact = contacts.get(shank * channelsPerShank + site);
        double x = anchorContact.xUm() + random.nextDouble(-scatterUm, scatterUm);
        double y = anchorContact.yUm() + random.nextDouble(-scatterUm, scatterUm);
        double z = random.nextDouble(minZUm, maxZUm);
        double nearest = Double.MAX_VALUE;
        for (int other = Math.max(0, site - 8); other < Math.min(channelsPerShank, site + 9); other++) {
            Contact contact = contacts.get(shank * channelsPerShank + other);
            nearest = Math.min(nearest, Math.hypot(Math.hypot(contact.xUm() - x, contact.yUm() - y), z));
        }
        return new SimulatedNeuron(
                shank, x, y, z, peakUv, nearest, random.nextDouble(18, 30), random.nextDouble(0.001), shape);
    }

    /** Returns the squared distance in the probe's plane from {@code neuron} to the nearest of {@code others}. */
    private static double computeMinSquaredDistance(SimulatedNeuron neuron, List<SimulatedNeuron> others) {
        double minSquaredDistance = Double.MAX_VALUE;
        for (SimulatedNeuron other : others) {
            double dx = neuron.xUm() - other.xUm();
            double dy = neuron.yUm() - other.yUm();
            minSquaredDistance = Math.min(minSquaredDistance, dx * dx + dy * dy);
        }
        return minSquaredDistance;
    }
}

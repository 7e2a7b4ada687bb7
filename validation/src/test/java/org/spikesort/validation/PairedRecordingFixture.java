package org.spikesort.validation;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.spikesort.io.Probe;
import org.spikesort.io.neuroscope.DatWriter;
import org.spikesort.io.neuroscope.NeuroscopeXml;
import org.spikesort.io.samples.SampleType;
import org.spikesort.validation.simulation.Scenario;
import org.spikesort.validation.simulation.Simulation;

/**
 * The signals of a paired recording in 12-bit counts, to be written in hc-1's channel layouts. A layout has one letter
 * per channel: W the next wire, H a high-passed and L a low-passed copy of a wire, V the membrane potential, I the
 * current, and - an unused input.
 *
 * @param spikes the extracellular times of the impaled cell's spikes, where they are known
 */
record PairedRecordingFixture(double rateHz, float[][] wires, float[] membrane, float[] current, long[] spikes) {
    static final double LAG_MS = 0.6;

    /** Simulates a sharp electrode in cell 0, with poor bridge balance and current steps in the first third. */
    static PairedRecordingFixture simulateRecording(Scenario scenario, boolean fires) {
        Simulation simulation = new Simulation(scenario);
        long[] spikes = fires ? simulation.truth().cells().get(0).samples() : new long[0];
        int length = (int) simulation.samples();
        double samplesPerMs = scenario.rateHz() / 1000;
        float[] current = generateSignal(length, t -> {
            int step = (int) (t / samplesPerMs / 400);
            return t < length / 3 && step % 2 == 1 ? 100 * (step / 2 % 5) - 150 : 0;
        });
        Random random = new Random(scenario.seed());
        float[] synaptic = applyLowPass(
                applyLowPass(generateSignal(length, t -> random.nextGaussian()), 15 * samplesPerMs), 3 * samplesPerMs);
        float[] charged = applyLowPass(current, 12 * samplesPerMs);
        float[] electrode = applyLowPass(current, 0.4 * samplesPerMs);
        float[] filteredCurrent = applyLowPass(current, 0.07 * samplesPerMs);
        float[] membrane = generateSignal(
                length,
                t -> -1200
                        + 300 * Math.sqrt(samplesPerMs) * synaptic[t]
                        + charged[t]
                        + 0.4 * current[t]
                        + 4 * (filteredCurrent[t] - electrode[t])
                        + 3 * random.nextGaussian());
        long previous = -length;
        for (long spike : spikes) {
            double adaptation = Math.exp((previous - spike) / samplesPerMs / 10);
            double peak = spike + LAG_MS * samplesPerMs;
            for (int t = (int) (peak - 2 * samplesPerMs); t < Math.min(length, peak + 6 * samplesPerMs); t++) {
                double widths = (t - peak) / samplesPerMs / (t < peak ? 0.2 : 0.55) / (1 + 0.5 * adaptation);
                membrane[t] += (float) (1400 * (1 - 0.7 * adaptation) * Math.exp(-widths * widths / 2));
            }
            previous = spike;
        }
        float[][] wires = Arrays.stream(InMemoryRecording.of(simulation).values())
                .map(wire -> generateSignal(length, t -> wire[t] / 3))
                .toArray(float[][]::new);
        return new PairedRecordingFixture(scenario.rateHz(), wires, membrane, current, spikes);
    }

    /** Combines the real hc-1 wires, extended by reflection, with a real whole-cell trace and its step protocol. */
    static PairedRecordingFixture assembleRealRecording(String kind, int from, int to) {
        float[] trace = InMemoryRecording.readWholeCellTrace(kind);
        float[][] wires = Arrays.stream(InMemoryRecording.readHenzeSegment().values())
                .map(wire -> generateSignal(
                        to - from, t -> wire[Math.abs(t % (2 * wire.length - 2) - wire.length + 1)] - 2048))
                .toArray(float[][]::new);
        float[] current = generateSignal(to - from, t -> {
            int inSweep = (from + t) % 30_000 - 1469;
            int part = Math.floorDiv(inSweep, 5000);
            return part == 2 ? -200 : part == 0 || part == 3 ? 50 * ((from + t) / 30_000) - 200 : 0;
        });
        return new PairedRecordingFixture(
                10_000, wires, generateSignal(to - from, t -> trace[from + t] / 6), current, new long[0]);
    }

    static int[] findChannels(String layout, char letter) {
        return IntStream.range(0, layout.length())
                .filter(c -> layout.charAt(c) == letter)
                .toArray();
    }

    /** Writes a .dat with an .xml that puts all channels in one group: 12 bits around 2048, or 16 bits around 0. */
    Path write(Path dat, String layout, boolean twelveBits) throws IOException {
        Random random = new Random(layout.hashCode());
        int length = membrane.length;
        int width = layout.length();
        ByteBuffer bytes = ByteBuffer.allocate(2 * width * length).order(ByteOrder.LITTLE_ENDIAN);
        int wire = 0;
        for (int c = 0; c < width; c++) {
            char letter = layout.charAt(c);
            float[] values = switch (letter) {
                case 'W' -> wires[wire++];
                case 'H' -> amplifySpikeBand(wires[1]);
                case 'L' ->
                    applyLowPass(applyLowPass(applyLowPass(wires[0], rateHz / 600), rateHz / 600), rateHz / 600);
                case 'V' -> membrane;
                case 'I' -> current;
                default -> new float[length];
            };
            double lineNoise = letter == 'I' || letter == '-' ? 3 : 0;
            for (int t = 0; t < length; t++) {
                double value = values[t] + 0.7 * random.nextGaussian() + lineNoise * Math.sin(377 * t / rateHz);
                long counts = Math.round(Math.max(-2048, Math.min(2047, value)) * (twelveBits ? 1 : 16));
                bytes.putShort(2 * (t * width + c), (short) (counts + (twelveBits ? 2048 : 0)));
            }
        }
        Files.createDirectories(dat.getParent());
        Files.writeString(
                DatWriter.getXmlPath(dat),
                new NeuroscopeXml(width, rateHz, SampleType.INT16, 0.3, twelveBits ? 2048 : 0, Probe.unlocated(width))
                        .toXml());
        return Files.write(dat, bytes.array());
    }

    /** Filters {@code wire} as an inverting analogue amplifier with two high-pass poles at 500 Hz. */
    private float[] amplifySpikeBand(float[] wire) {
        float[] values = wire;
        for (int pole = 0; pole < 2; pole++) {
            float[] input = values;
            float[] slow = applyLowPass(input, rateHz / (2 * Math.PI * 500));
            values = generateSignal(wire.length, t -> input[t] - slow[t]);
        }
        float[] band = applyLowPass(values, rateHz / (2 * Math.PI * 3000));
        return generateSignal(wire.length, t -> -5 * band[t]);
    }

    static float[] generateSignal(int length, IntToDoubleFunction value) {
        float[] values = new float[length];
        for (int t = 0; t < length; t++) {
            values[t] = (float) value.applyAsDouble(t);
        }
        return values;
    }

    static float[] applyLowPass(float[] values, double timeConstant) {
        float[] smooth = new float[values.length];
        double alpha = 1 - Math.exp(-1 / timeConstant);
        double state = 0;
        for (int t = 0; t < values.length; t++) {
            state += alpha * (values[t] - state);
            smooth[t] = (float) state;
        }
        return smooth;
    }
}

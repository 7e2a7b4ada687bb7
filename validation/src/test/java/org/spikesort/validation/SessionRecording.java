package org.spikesort.validation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.OptionalDouble;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.DoubleFunction;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import org.spikesort.io.Probe;
import org.spikesort.io.Recording;
import org.spikesort.validation.SessionWaveform.Shape;
import org.spikesort.validation.scoring.GroundTruth;

/**
 * A synthetic recording to which a test adds neurons, artefacts and channel faults before it sorts. Samples are
 * computed on demand, and do not depend on how reads are divided into chunks.
 */
final class SessionRecording implements Recording {
    private static final long serialVersionUID = 1L;
    private static final double UV_PER_COUNT = 0.4;
    private static final double REFRACTORY_S = 0.0025;
    /** An upper bound on the distance of any sample of a waveform from its extremum. */
    private static final double MAX_EXTENT_S = 0.015;
    /** A noise stream sums two circular buffers of these prime lengths, so its period exceeds any test's duration. */
    private static final float[] FIRST_NOISE = generateNoise(262_139);

    private static final float[] SECOND_NOISE = generateNoise(245_759);

    private final Probe probe;
    private final double rateHz;
    private final double durationS;
    private final double noiseUv;
    private final SplittableRandom random;
    private final List<GroundTruth.Cell> cells = new ArrayList<>();
    /** Keyed by the time of the extremum in fractional samples. */
    private final NavigableMap<Double, List<Event>> events = new TreeMap<>();

    private double commonNoiseUv;
    private ChannelGain noiseGain = (_, _) -> 1;
    private ChannelGain amplifierGain = (_, _) -> 1;

    /** A factor that depends on the channel and the time. */
    interface ChannelGain {
        double getFactor(int channel, double timeS);
    }

    private record Event(SessionWaveform waveform, double amplitude, double width) {}

    /** Creates a recording of noise alone, with the standard deviation {@code noiseUv} on each channel. */
    SessionRecording(Probe probe, double rateHz, double durationS, double noiseUv, long seed) {
        this.probe = probe;
        this.rateHz = rateHz;
        this.durationS = durationS;
        this.noiseUv = noiseUv;
        random = new SplittableRandom(seed);
    }

    /** Samples Poisson spike times in seconds over the whole recording, with a refractory period. */
    DoubleStream sampleTimes(double firingRateHz) {
        return sampleTimes(_ -> firingRateHz, firingRateHz);
    }

    /** Samples spike times whose rate depends on the time in seconds, by thinning a train of {@code maxRateHz}. */
    DoubleStream sampleTimes(DoubleUnaryOperator firingRateHz, double maxRateHz) {
        DoubleStream.Builder times = DoubleStream.builder();
        double timeS = MAX_EXTENT_S;
        while (true) {
            timeS += REFRACTORY_S + (1 / maxRateHz - REFRACTORY_S) * random.nextExponential();
            if (timeS >= durationS - 2 * MAX_EXTENT_S) {
                return times.build();
            }
            if (random.nextDouble(maxRateHz) < firingRateHz.applyAsDouble(timeS)) {
                times.add(timeS);
            }
        }
    }

    /** Returns one time in each period of {@code periodS}, at a uniform phase of 0.3 to 0.7. */
    DoubleStream sampleRegularTimes(double periodS) {
        double[] timesS = new double[(int) (durationS / periodS)];
        Arrays.setAll(timesS, i -> periodS * (i + random.nextDouble(0.3, 0.7)));
        return Arrays.stream(timesS);
    }

    void addNeuron(DoubleStream timesS, SessionWaveform waveform) {
        addMovingNeuron(timesS, _ -> waveform);
    }

    /** Adds a neuron whose waveform depends on the time in seconds. {@code timesS} must be ascending. */
    void addMovingNeuron(DoubleStream timesS, DoubleFunction<SessionWaveform> waveform) {
        double[] times = timesS.toArray();
        for (double timeS : times) {
            addEvent(timeS, waveform.apply(timeS));
        }
        long[] samples = Arrays.stream(times)
                .mapToLong(timeS -> Math.round(timeS * rateHz))
                .toArray();
        cells.add(new GroundTruth.Cell(Integer.toString(cells.size()), samples, 0, 0));
    }

    /** Adds one occurrence of {@code waveform} that is not in the ground truth. */
    void addEvent(double timeS, SessionWaveform waveform) {
        double amplitude = random.nextGaussian(1, waveform.amplitudeSd());
        double width = waveform.width() * random.nextGaussian(1, waveform.widthSd());
        events.computeIfAbsent(timeS * rateHz, _ -> new ArrayList<>()).add(new Event(waveform, amplitude, width));
    }

    /** Sets the standard deviation of the noise that is identical on all channels. */
    void setCommonNoiseUv(double commonNoiseUv) {
        this.commonNoiseUv = commonNoiseUv;
    }

    /** Sets the factor on each channel's independent noise. */
    void setNoiseGain(ChannelGain noiseGain) {
        this.noiseGain = noiseGain;
    }

    /** Sets the factor on the sum of noise and spikes. */
    void setAmplifierGain(ChannelGain amplifierGain) {
        this.amplifierGain = amplifierGain;
    }

    /** Returns the neurons' spikes. Each neuron's name is its index in order of addition. */
    GroundTruth getTruth() {
        return new GroundTruth(cells);
    }

    @Override
    public int channels() {
        return probe.contacts().size();
    }

    @Override
    public double rateHz() {
        return rateHz;
    }

    @Override
    public long samples() {
        return Math.round(durationS * rateHz);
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
        float[][] spikesUv = renderEvents(start, count, channels);
        float[] commonNoise = readNoise(channels(), start, count);
        double periodS = 1 / rateHz;
        for (int c = 0; c < channels.length; c++) {
            float[] noise = readNoise(channels[c], start, count);
            for (int t = 0; t < count; t++) {
                double timeS = (start + t) * periodS;
                double valueUv = spikesUv[c][t]
                        + commonNoiseUv * commonNoise[t]
                        + noiseUv * noiseGain.getFactor(channels[c], timeS) * noise[t];
                out[outOffset + t * channels.length + c] =
                        (float) Math.rint(valueUv * amplifierGain.getFactor(channels[c], timeS) * (1 / UV_PER_COUNT));
            }
        }
    }

    /** Returns the sum of the events in microvolts, indexed by position in {@code channels} and sample. */
    private float[][] renderEvents(long start, int count, int[] channels) {
        float[][] valuesUv = new float[channels.length][count];
        double margin = MAX_EXTENT_S * rateHz;
        events.subMap(start - margin, start + count + margin).forEach((sample, simultaneousEvents) -> {
            for (Event event : simultaneousEvents) {
                Shape shape = event.waveform().shape();
                double[] peaksUv = event.waveform().peaksUv();
                double samplesPerMs = event.width() * rateHz / 1000;
                int first = (int) Math.max(0, sample - start - Shape.BEFORE_MS * samplesPerMs);
                int end = (int) Math.min(count, sample - start + shape.afterMs * samplesPerMs + 1);
                for (int t = first; t < end; t++) {
                    double value = event.amplitude() * shape.interpolateValue((start + t - sample) / samplesPerMs);
                    for (int c = 0; c < channels.length; c++) {
                        valuesUv[c][t] += (float) (value * peaksUv[channels[c]]);
                    }
                }
            }
        });
        return valuesUv;
    }

    /** Reads unit-variance noise. Distinct {@code stream} indices are uncorrelated at lags below 3000 samples. */
    private static float[] readNoise(int stream, long start, int count) {
        int first = (int) ((start + 3001L * stream) % FIRST_NOISE.length);
        int second = (int) ((start + 5003L * stream) % SECOND_NOISE.length);
        float[] values = new float[count];
        for (int t = 0; t < count; t++) {
            values[t] = FIRST_NOISE[first] + SECOND_NOISE[second];
            first = first + 1 == FIRST_NOISE.length ? 0 : first + 1;
            second = second + 1 == SECOND_NOISE.length ? 0 : second + 1;
        }
        return values;
    }

    /** Generates AR(1) noise with a coefficient of 0.5 and a variance of 0.5. */
    private static float[] generateNoise(int length) {
        SplittableRandom random = new SplittableRandom(length);
        float[] values = new float[length];
        double state = 0;
        for (int i = 0; i < length; i++) {
            state = 0.5 * state + Math.sqrt(0.375) * random.nextGaussian();
            values[i] = (float) state;
        }
        return values;
    }
}

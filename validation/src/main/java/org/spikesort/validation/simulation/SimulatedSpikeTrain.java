package org.spikesort.validation.simulation;

import java.io.Serializable;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;

/**
 * One neuron's spikes, in time order.
 *
 * @param times in fractional samples
 * @param amplitudes relative to the neuron's unadapted spike
 * @param widths relative to the neuron's unadapted spike
 */
record SimulatedSpikeTrain(double[] times, float[] amplitudes, float[] widths) implements Serializable {
    static final double MAX_RELATIVE_WIDTH = 1.3;

    private static final double REFRACTORY_S = 0.003;
    private static final double RECOVERY_S = 0.025;
    private static final double RARE_RATE_HZ = 0.2;
    private static final double LOCKED_FRACTION = 0.4;
    private static final double LOCKED_JITTER_S = 0.0004;
    private static final double MARGIN_S = 0.005;

    /**
     * Samples Poisson firing with a refractory period; neurons with an even {@code id} also burst.
     *
     * @param events the times in seconds of the synchronous events that spikes may lock to
     */
    static SimulatedSpikeTrain sampleTrain(Scenario scenario, int id, double[] events, SplittableRandom random) {
        boolean rare = scenario.hasFeature(Feature.RARE_CELL) && id == scenario.cells() - 1;
        boolean late = scenario.hasFeature(Feature.LATE_CELL) && id == scenario.cells() - 2;
        boolean bursts = id % 2 == 0 && !rare;
        boolean deep = bursts && scenario.hasFeature(Feature.DEEP_BURSTS);
        double burstProbability = deep ? 0.65 : bursts ? 0.3 : 0;
        double rateHz = random.nextDouble(2, 10) * (1 - burstProbability);
        double first = Math.max(MARGIN_S, late ? scenario.seconds() / 2 : 0);
        double last = scenario.seconds() - MARGIN_S;
        // The rare cell's spike count is fixed, so that its rate is exactly RARE_RATE_HZ.
        double[] burstOnsets = rare
                ? random.doubles(Math.round(RARE_RATE_HZ * scenario.seconds()), 0, scenario.seconds())
                        .toArray()
                : samplePoissonTimes(rateHz, scenario.seconds(), random);
        DoubleStream.Builder all = DoubleStream.builder();
        for (double onset : burstOnsets) {
            boolean locked = events.length > 0 && random.nextDouble() < LOCKED_FRACTION;
            double time = locked ? random.nextGaussian(events[random.nextInt(events.length)], LOCKED_JITTER_S) : onset;
            all.add(time);
            for (int burstIndex = 0; burstIndex < 6 && random.nextDouble() < burstProbability; burstIndex++) {
                time += random.nextDouble(0.004, 0.008);
                all.add(time);
            }
        }
        double[] seconds =
                all.build().filter(time -> time > first && time < last).sorted().toArray();
        return applyAdaptation(
                scenario, seconds, deep ? 0.5 : bursts ? 0.25 : 0.05, deep ? MAX_RELATIVE_WIDTH - 1 : 0, random);
    }

    static double[] samplePoissonTimes(double rateHz, double seconds, SplittableRandom random) {
        DoubleStream.Builder times = DoubleStream.builder();
        for (double time = random.nextExponential() / rateHz;
                time < seconds;
                time += random.nextExponential() / rateHz) {
            times.add(time);
        }
        return times.build().toArray();
    }

    /**
     * Enforces the refractory period and applies spike adaptation. At full adaptation the amplitude falls by the
     * fraction {@code maxAttenuation} and the width grows by {@code maxBroadening}.
     */
    private static SimulatedSpikeTrain applyAdaptation(
            Scenario scenario, double[] seconds, double maxAttenuation, double maxBroadening, SplittableRandom random) {
        double[] times = new double[seconds.length];
        float[] amplitudes = new float[seconds.length];
        float[] widths = new float[seconds.length];
        int count = 0;
        double previous = -1;
        double adaptation = 0;
        for (double time : seconds) {
            if (time - previous < REFRACTORY_S) {
                continue;
            }
            adaptation = Math.min(1, (adaptation + 0.55) * Math.exp((previous - time) / RECOVERY_S));
            previous = time;
            double epochGain =
                    scenario.hasFeature(Feature.EPOCHS) ? Math.pow(0.8, (int) (3 * time / scenario.seconds()) - 1) : 1;
            times[count] = time * scenario.rateHz();
            amplitudes[count] = (float) (epochGain * (1 - maxAttenuation * adaptation) * random.nextGaussian(1, 0.04));
            widths[count++] = (float) (1 + maxBroadening * adaptation);
        }
        return new SimulatedSpikeTrain(
                Arrays.copyOf(times, count), Arrays.copyOf(amplitudes, count), Arrays.copyOf(widths, count));
    }
}

package org.spikesort.benchmarks;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.io.array.MatrixReader;
import org.spikesort.io.text.Json;
import org.spikesort.models.dsc.Discrete;
import org.spikesort.models.dsc.DscParameters;
import org.spikesort.models.em.Schedule;
import org.spikesort.models.em.Schedule.Ramp;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.linear.DictionaryShape;
import org.spikesort.models.sparse.Fitter;

/**
 * Trains DSC on one thread, and prints as JSON the process's CPU seconds at each iteration, the model, and the model
 * after one more iteration without annealing on the first points. {@code beside_prosper.py} calls it.
 */
public final class DscRate {
    private DscRate() {}

    /** Takes the data file, H, H', gamma, the iteration count, the number of first points, and the non-zero values. */
    public static void main(String[] args) {
        float[][] points = MatrixReader.read(Path.of(args[0]));
        int[] numbers = Arrays.stream(args, 1, 6).mapToInt(Integer::parseInt).toArray();
        float[] values = new float[args.length - 6];
        IntStream.range(0, values.length).forEach(k -> values[k] = Float.parseFloat(args[6 + k]));
        Discrete family = new Discrete(DictionaryShape.dsc(numbers[0], points[0].length), values);
        Truncation truncation = new Truncation(numbers[1], numbers[2], 1);
        Schedule schedule = Schedule.plain(numbers[3])
                .withTemperature(new Ramp(1, 0, 0.1, 0.4))
                .withCut(new Ramp(0, 1, 0.6, 0.9));
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        List<Double> cpuSeconds = new ArrayList<>();
        Progress timer = (stage, done, total) -> cpuSeconds.add(system.getProcessCpuTime() * 1e-9);
        Fitter.Result<DscParameters> fit =
                new Fitter(truncation, 0, Runner.threads(1), timer).follow(family, schedule, points);
        DscParameters next = new Fitter(truncation, 0, Runner.threads(1), Progress.NONE)
                .resume(family, fit, Schedule.plain(1), Arrays.copyOf(points, numbers[4]))
                .model();
        System.out.println(Json.write(
                Map.of("clock", cpuSeconds, "model", describeModel(fit.model()), "next", describeModel(next))));
    }

    private static Map<String, Object> describeModel(DscParameters model) {
        float[] weights = model.getWeights();
        return Map.of(
                "W",
                        IntStream.range(0, weights.length)
                                .mapToObj(i -> (double) weights[i])
                                .toList(),
                "pi", Arrays.stream(model.getPriors()[0]).boxed().toList(),
                "sigma", model.sigma());
    }
}

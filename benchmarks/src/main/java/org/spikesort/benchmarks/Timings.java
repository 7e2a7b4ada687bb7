package org.spikesort.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import org.apache.commons.io.file.PathUtils;
import org.spikesort.io.results.ResultFolder;
import org.spikesort.io.results.RunFile;
import org.spikesort.validation.scoring.Score;
import org.spikesort.validation.scoring.Scorer;
import org.spikesort.validation.simulation.Feature;
import org.spikesort.validation.simulation.Scenario;
import org.spikesort.validation.simulation.Simulation;
import org.spikesort.validation.simulation.SimulationFiles;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times {@code bin/spikesort run} on simulated recordings, and prints a Markdown table. */
@Command(name = "benchmarks/run timings", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class Timings implements Callable<Integer> {
    private static final Path ROOT = Path.of(System.getProperty("spikesort.root", "."));
    private static final String LAUNCHER = ROOT.resolve("bin/spikesort").toString();

    @Option(names = "--cases", split = ",", description = "Any of ${COMPLETION-CANDIDATES}.")
    List<Case> cases = List.of(Case.values());

    @Option(names = "--scales", split = ",", description = "Multiples of each case's default duration.")
    List<Double> scales = List.of(1.0, 10.0);

    @Option(names = "--repeats", description = "Runs of each case; the run with the median time is shown.")
    int repeats = 3;

    @Option(names = "--scratch", description = "Directory for the recording being timed. The largest takes 14 GB.")
    Path scratch = ROOT.resolve("benchmarks/target");

    enum Case {
        WIRE,
        TETRODE,
        PROBE32,
        DRIFT64,
        DENSE384;

        Scenario createScenario() {
            return switch (this) {
                case WIRE -> Scenario.of(1).lasting(240);
                case TETRODE -> Scenario.of(4).withCells(10).lasting(240);
                case PROBE32 -> Scenario.of(32).withCells(50).lasting(120);
                case DRIFT64 -> Scenario.of(64).withCells(80).lasting(180).with(Feature.DRIFT);
                case DENSE384 -> Scenario.of(384).withCells(400).lasting(60);
            };
        }
    }

    private record Run(ProcessMetrics metrics, Map<String, Double> stages) {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new Timings())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExecutionExceptionHandler((e, line, parsed) -> {
                    line.getErr().println(e.getMessage());
                    return 1;
                })
                .execute(args));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        System.out.printf(
                "%d cores, %s, Java %s%n%n",
                Runtime.getRuntime().availableProcessors(), System.getProperty("os.arch"), Runtime.version());
        System.out.println("| Case | Recording, s | Time, s | CPU, s | Peak, MB | Accuracy | Spurious | Stages, s |");
        System.out.println("|---|---|---|---|---|---|---|---|");
        for (Case benchmarkCase : cases) {
            for (double scale : scales) {
                Path directory = Files.createTempDirectory(Files.createDirectories(scratch), "timing");
                try {
                    Scenario baseScenario = benchmarkCase.createScenario();
                    timeScenario(
                            benchmarkCase.name().toLowerCase(Locale.ROOT),
                            baseScenario.lasting(scale * baseScenario.seconds()),
                            directory);
                } finally {
                    PathUtils.deleteDirectory(directory);
                }
            }
        }
        return 0;
    }

    private void timeScenario(String name, Scenario scenario, Path directory) throws IOException, InterruptedException {
        Simulation simulation = new Simulation(scenario);
        SimulationFiles files = new SimulationFiles(directory.resolve("recording.dat"));
        files.write(simulation, false);
        Path result = ResultFolder.beside(files.dat());
        Path log = directory.resolve("log.txt");
        // The launcher may have to build first, which must not be timed.
        ProcessMetrics.measureCommand(List.of(LAUNCHER, "--version"), log);
        List<String> command = List.of(
                LAUNCHER,
                "run",
                files.dat().toString(),
                "--probe",
                files.probe().toString(),
                "--overwrite");
        List<Run> runs = new ArrayList<>();
        do {
            ProcessMetrics metrics = ProcessMetrics.measureCommand(command, log);
            runs.add(new Run(metrics, readStageSeconds(result, metrics.seconds())));
        } while (runs.size() < repeats);
        runs.sort(Comparator.comparingDouble(run -> run.metrics().seconds()));
        Run median = runs.get(runs.size() / 2);
        Score score = Scorer.score(simulation.truth(), ResultFolder.readSpikes(result), simulation.rateHz());
        StringJoiner stages = new StringJoiner(", ");
        median.stages().forEach((stage, seconds) -> stages.add(String.format(Locale.ROOT, "%s %.2f", stage, seconds)));
        System.out.printf(
                Locale.ROOT,
                "| %s | %.0f | %.1f | %.1f | %d | %.3f | %d | %s |%n",
                name,
                scenario.seconds(),
                median.metrics().seconds(),
                median.metrics().cpuSeconds(),
                median.metrics().peakMegabytes(),
                score.accuracy(),
                score.unmatchedUnits(),
                stages);
    }

    /** Returns the stage times of {@code run.json}, and the remainder of {@code totalSeconds} as one more stage. */
    private static Map<String, Double> readStageSeconds(Path result, double totalSeconds) {
        Map<String, Double> stages = new LinkedHashMap<>();
        RunFile.read(result)
                .get("stage_seconds")
                .asMap()
                .forEach((stage, seconds) -> stages.put(stage, seconds.asNumber()));
        double accounted =
                stages.values().stream().mapToDouble(seconds -> seconds).sum();
        stages.put("start and exit", totalSeconds - accounted);
        return stages;
    }
}

package org.spikesort.cli;

import java.io.PrintStream;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.spikesort.cli.console.ConsoleProgress;
import org.spikesort.cli.models.AudioCommand;
import org.spikesort.cli.models.BdsCommand;
import org.spikesort.cli.models.DgaeCommand;
import org.spikesort.cli.models.ExperimentCommand;
import org.spikesort.cli.models.ImageCommand;
import org.spikesort.cli.models.ModelCommand;
import org.spikesort.cli.sorting.ApplyCommand;
import org.spikesort.cli.sorting.BatchCommand;
import org.spikesort.cli.sorting.ConvertCommand;
import org.spikesort.cli.sorting.ExportCommand;
import org.spikesort.cli.sorting.InfoCommand;
import org.spikesort.cli.sorting.RunCommand;
import org.spikesort.cli.sorting.StreamCommand;
import org.spikesort.cli.validation.DemoCommand;
import org.spikesort.cli.validation.HenzeCommand;
import org.spikesort.cli.validation.SimulateCommand;
import org.spikesort.cli.validation.ValidateCommand;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Version;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;

/** The {@code spikesort} command. Exit status 2 means bad input or usage, and 1 any other failure. */
@Command(
        name = "spikesort",
        description = "Sorts the spikes of an extracellular recording into units.",
        synopsisSubcommandLabel = "COMMAND",
        commandListHeading = "",
        footer = "%nStart with `spikesort demo`. `spikesort COMMAND --help` explains a command.")
public final class Main {
    /** The subcommands, in the order of the help. Each is a picocli command that inherits {@code --help}. */
    private static final List<CommandGroup> COMMAND_GROUPS = List.of(
            new CommandGroup(
                    "Spike sorting",
                    List.of(
                            Map.entry("run", RunCommand.class),
                            Map.entry("batch", BatchCommand.class),
                            Map.entry("apply", ApplyCommand.class),
                            Map.entry("stream", StreamCommand.class),
                            Map.entry("export", ExportCommand.class),
                            Map.entry("convert", ConvertCommand.class),
                            Map.entry("info", InfoCommand.class))),
            new CommandGroup(
                    "Validation",
                    List.of(
                            Map.entry("demo", DemoCommand.class),
                            Map.entry("simulate", SimulateCommand.class),
                            Map.entry("validate", ValidateCommand.class),
                            Map.entry("henze", HenzeCommand.class))),
            new CommandGroup(
                    "Models for other data, and the papers' experiments",
                    List.of(
                            Map.entry("model", ModelCommand.class),
                            Map.entry("image", ImageCommand.class),
                            Map.entry("audio", AudioCommand.class),
                            Map.entry("dgae", DgaeCommand.class),
                            Map.entry("bds", BdsCommand.class),
                            Map.entry("experiment", ExperimentCommand.class))),
            new CommandGroup("Shell", List.of(Map.entry("completion", CompletionCommand.class))));

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Print the version.")
    boolean version;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Print this help.")
    boolean help;

    private Main() {}

    public static void main(String[] args) {
        GcTrigger.start();
        if (args.length > 1 && List.of("run", "apply", "stream").contains(args[0])) {
            Kernels.warmUp();
        }
        System.exit(run(createWriter(System.out), createWriter(System.err), args));
    }

    private static PrintWriter createWriter(PrintStream stream) {
        return new PrintWriter(stream, true, StandardCharsets.UTF_8);
    }

    /** Runs a command line, and returns its exit status. Commands print through their {@code CommandSpec}. */
    public static int run(PrintWriter out, PrintWriter err, String... args) {
        CommandLine commandLine = new CommandLine(new Main());
        commandLine.getCommandSpec().version("spikesort " + Version.NUMBER);
        addSubcommands(commandLine, args.length > 0 ? args[0] : "");
        commandLine
                .setOut(out)
                .setErr(err)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((e, arguments) -> reportUsageError(e))
                .setExecutionExceptionHandler((e, command, parsed) -> reportFailure(e, err));
        try {
            return commandLine.execute(args.length == 0 ? new String[] {"--help"} : args);
        } catch (OutOfMemoryError e) {
            err.println(
                    "spikesort: out of memory. Allow more, as in SPIKESORT_JAVA_OPTS=-Xmx8g, or use fewer --threads.");
            return 1;
        } finally {
            out.flush();
            err.flush();
        }
    }

    /** Registers only the subcommand {@code requested} if it exists, since parsing annotations slows start-up. */
    private static void addSubcommands(CommandLine commandLine, String requested) {
        for (CommandGroup group : COMMAND_GROUPS) {
            for (Map.Entry<String, Class<?>> command : group.commands()) {
                if (command.getKey().equals(requested) && command.getValue() != CompletionCommand.class) {
                    commandLine.addSubcommand(requested, command.getValue());
                    return;
                }
            }
        }
        // The top-level help, the completion script and the suggestions for a misspelt name need every subcommand.
        for (CommandGroup group : COMMAND_GROUPS) {
            group.commands().forEach(command -> commandLine.addSubcommand(command.getKey(), command.getValue()));
        }
        commandLine.getHelpSectionMap().put(UsageMessageSpec.SECTION_KEY_COMMAND_LIST, Main::formatCommandList);
    }

    private static String formatCommandList(CommandLine.Help help) {
        return COMMAND_GROUPS.stream().map(group -> group.formatHelp(help)).collect(Collectors.joining());
    }

    private static int reportUsageError(ParameterException e) {
        PrintWriter err = e.getCommandLine().getErr();
        err.println("spikesort: " + e.getMessage());
        CommandLine.UnmatchedArgumentException.printSuggestions(e, err);
        err.println("See `" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help`.");
        return 2;
    }

    private static int reportFailure(Exception e, PrintWriter err) {
        ConsoleProgress.clear(err);
        if (e instanceof BadInputException || e instanceof UncheckedIOException) {
            err.println("spikesort: " + e.getMessage());
            return e instanceof BadInputException ? 2 : 1;
        }
        err.println("spikesort: an internal error occurred. Please report it with the lines below.");
        e.printStackTrace(err);
        return 1;
    }
}

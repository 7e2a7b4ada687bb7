package org.spikesort.experiments;

import java.nio.file.Path;
import java.util.List;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.io.BadInputException;
import org.spikesort.io.ReadOptions;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.sparse.Fitter;

/**
 * An experiment of the papers. To make it available to the command, add it to the list of its topic, such as
 * {@code SparseExperiments.ALL}.
 *
 * @param name in kebab case
 * @param summary one line for the listing: what the experiment shows, and which data it takes
 */
public record Experiment(String name, String summary, Method method) {
    /** The implementation of an experiment. */
    @FunctionalInterface
    public interface Method {
        /** Runs the experiment without writing any file. */
        Outcome run(Request request);
    }

    /**
     * The inputs and settings of one run.
     *
     * @param inputs the user's files or directories; may be empty
     * @param readOptions the options for reading an input that is a recording
     * @param full whether to run at the paper's size; otherwise a run should take at most two minutes
     */
    public record Request(
            List<Path> inputs, ReadOptions readOptions, boolean full, long seed, Runner runner, Progress progress) {
        /** A request for the default size and seed 0, without progress reports. */
        public static Request of(Runner runner, Path... inputs) {
            return new Request(List.of(inputs), new ReadOptions(), false, 0, runner, Progress.NONE);
        }

        /** Creates a fitter with this request's seed, runner and progress. */
        public Fitter createFitter(Truncation states) {
            return new Fitter(states, seed, runner, progress);
        }

        /** Rejects a request with more than {@code count} inputs. */
        public void requireMaxInputs(int count) {
            if (inputs.size() > count) {
                throw new BadInputException(
                        "This experiment " + (count == 0 ? "draws its own data" : "takes " + count + " input")
                                + ". Leave out " + inputs.get(count) + ".");
            }
        }
    }

    /** Runs the experiment without writing any file. */
    public Outcome run(Request request) {
        return method.run(request);
    }
}

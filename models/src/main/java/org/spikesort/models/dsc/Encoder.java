package org.spikesort.models.dsc;

import org.spikesort.compute.kernel.Kernels;
import org.spikesort.models.em.Posterior;
import org.spikesort.models.em.PriorTable;
import org.spikesort.models.em.StateSearch;
import org.spikesort.models.em.StateSet;
import org.spikesort.models.linear.DictionaryShape;
import org.spikesort.models.linear.Projection;
import org.spikesort.models.sparse.PosteriorSummary;
import org.spikesort.models.sparse.SparseEncoder;

/**
 * Infers the posterior of one data point at a time. Instances are not thread-safe. The temperature anneals only the
 * likelihood: an annealed prior would activate every element, increasingly so with more shifts.
 */
public final class Encoder implements SparseEncoder {
    private final DscParameters dictionary;
    private final double temperature;
    private final StateSearch search;
    private final Posterior posterior = new Posterior();
    private final PointProjection candidates;
    private double logLikelihood;

    /** Creates an encoder. At a {@code temperature} of 0 it computes the exact posterior over {@code states}. */
    public Encoder(DscParameters dictionary, StateSet states, double temperature) {
        this.dictionary = dictionary;
        this.temperature = temperature;
        search = states.newSearch(temperature);
        // // The posterior is raised to 1 / (1 + temperature); scaling the log odds cancels that for the prior.
        float[] logOdds = new float[dictionary.logOdds.length];
        Kernels.BEST.addScaled(logOdds, 0, logOdds.length, dictionary.logOdds, 0, (float) (1 + temperature));
        candidates = new PointProjection(dictionary, logOdds);
    }

    /** The posterior of the point that starts at {@code data[from]}. The next call overwrites it. */
    public Posterior encode(float[] data, int from) {
        candidates.see(data, from);
        search.search(candidates, posterior);
        logLikelihood = candidates.logSilent()
                + (1 + temperature) * (dictionary.silentLogPrior + posterior.normalise(temperature));
        return posterior;
    }

    @Override
    public PosteriorSummary encode(float[] point) {
        encode(point, 0);
        DictionaryShape shape = dictionary.getShape();
        float[] atomProbabilities = new float[shape.getAtomCount()];
        float[] means = new float[shape.getAtomCount()];
        for (int state = 0; state < posterior.getStateCount(); state++) {
            float weight = (float) posterior.getWeight(state);
            for (int i = 0; i < posterior.getActiveCount(state); i++) {
                atomProbabilities[posterior.getAtom(state, i)] += weight;
                means[posterior.getAtom(state, i)] += weight * dictionary.getValues()[posterior.getLevel(state, i)];
            }
        }
        int size = shape.elements();
        PosteriorSummary summary = new PosteriorSummary(
                new float[size], new float[size], new int[size], new float[point.length], logLikelihood);
        for (int atom = 0; atom < atomProbabilities.length; atom++) {
            if (atomProbabilities[atom] > 0) {
                int element = atom / shape.shifts();
                summary.probabilities()[element] =
                        Math.min(1, summary.probabilities()[element] + atomProbabilities[atom]);
                summary.values()[element] += means[atom];
                if (atomProbabilities[atom] > atomProbabilities[element * shape.shifts() + summary.shifts()[element]]) {
                    summary.shifts()[element] = atom % shape.shifts();
                }
                Kernels.BEST.addScaled(
                        summary.reconstruction(),
                        0,
                        point.length,
                        dictionary.getWeights(),
                        shape.getAtomOffset(atom),
                        means[atom]);
            }
        }
        return summary;
    }

    /** The last point's free energy: at temperature 0, its log likelihood summed over the states that were found. */
    public double getLogLikelihood() {
        return logLikelihood;
    }

    Posterior getPosterior() {
        return posterior;
    }

    private static final class PointProjection extends Projection {
        private final float[] values;
        private final float[] annealedLogOdds;
        private final PriorTable table;

        PointProjection(DscParameters dictionary, float[] annealedLogOdds) {
            super(dictionary.atoms);
            this.annealedLogOdds = annealedLogOdds;
            values = dictionary.getValues();
            table = new PriorTable(this);
        }

        @Override
        public int levels() {
            return values.length;
        }

        @Override
        public PriorTable table() {
            return table;
        }

        @Override
        public float logOdds(int element, int level) {
            return annealedLogOdds[element * values.length + level];
        }

        @Override
        public float value(int element, int level) {
            return values[level];
        }

        @Override
        public float variance(int element, int level) {
            return 0;
        }
    }
}

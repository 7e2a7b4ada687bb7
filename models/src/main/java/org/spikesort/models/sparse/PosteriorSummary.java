package org.spikesort.models.sparse;

/**
 * A summary of one point's posterior.
 *
 * @param probabilities the probability that each element is active
 * @param values the posterior mean value of each element, which is zero when it is inactive
 * @param shifts each element's most probable shift; zero for models without shifts
 * @param reconstruction the posterior mean of the noise-free point, including its missing dimensions
 * @param logLikelihood the log likelihood of the observed values, summed over the states that were found
 */
public record PosteriorSummary(
        float[] probabilities, float[] values, int[] shifts, float[] reconstruction, double logLikelihood) {}

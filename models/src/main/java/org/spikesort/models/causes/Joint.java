package org.spikesort.models.causes;

/**
 * Evaluates the log likelihood of one point at a time under a {@link Rule}. For each point, {@link BestFirstSearch}
 * first activates causes one by one to preselect a few <em>members</em>, and then visits their states. A state is a bit
 * mask with one bit per member.
 *
 * @param <S> the sufficient statistics of the rule's M-step
 */
public interface Joint<S> {
    /** Sets the current {@code point} with all causes inactive, and returns the log likelihood of that state. */
    double see(float[] point);

    /**
     * The selection function: fills {@code gains} with each cause's log likelihood gain, given those activated so far.
     */
    void gains(double[] gains);

    /** Activates the cause with index {@code cause} during preselection. */
    void activate(int cause);

    /** Ends preselection; bit i of a state then refers to the cause {@code members[i]}. */
    void restrict(int[] members);

    /** Makes {@code state} current, and returns its log likelihood relative to the all-inactive state. */
    double visit(long state);

    /**
     * Fills {@code changes} with the estimated change in log likelihood from toggling each member in the current state.
     */
    void flips(double[] changes);

    /** Returns the posterior mean value of an active {@code member} in the current state. */
    default double value(int member) {
        return 1;
    }

    /** Returns the posterior variance of an active {@code member}'s value in the current state. */
    default double spread(int member) {
        return 0;
    }

    /** Adds {@code weight} times the current state's mean to {@code out}, including the missing dimensions. */
    void addMean(float weight, float[] out);

    /** Adds the current state to the sufficient statistics, with the posterior probability {@code weight}. */
    void tally(double weight);

    /** Called after the last {@link #tally} of a point. */
    default void endPoint() {}

    /** Returns the sufficient statistics of all points accumulated by {@link #tally}. */
    S sums();
}

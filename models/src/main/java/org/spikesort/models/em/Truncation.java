package org.spikesort.models.em;

/**
 * The thesis's truncated state set: all states with one active element, and all combinations of preselected elements.
 *
 * @param preselected the number of elements that may combine (H')
 * @param maxActive the maximum number of active elements in a state (gamma)
 * @param shifts the number of shifts of each preselected element that may combine (beta)
 * @param margin states and branches whose log weight is this many nats below the best state's are skipped; infinity
 *     keeps all
 * @param inTurn whether elements are preselected in rounds, each conditioned on the best elements of the earlier
 *     rounds, instead of by their single-atom log joints. This finds a weak cause that overlaps a strong one to which
 *     many elements are similar
 */
public record Truncation(int preselected, int maxActive, int shifts, double margin, boolean inTurn)
        implements StateSet {
    private static final double DEFAULT_MARGIN = 10;

    public Truncation {
        requirePositive("preselected (H')", preselected);
        requirePositive("maxActive (gamma)", maxActive);
        requirePositive("shifts (beta)", shifts);
        if (!(margin > 0)) {
            throw new IllegalArgumentException("margin must be positive, got " + margin);
        }
        maxActive = Math.min(maxActive, preselected);
    }

    /** Creates a truncation with a margin of 10 nats and the thesis's preselection. */
    public Truncation(int preselected, int maxActive, int shifts) {
        this(preselected, maxActive, shifts, DEFAULT_MARGIN, false);
    }

    private static void requirePositive(String name, int value) {
        if (value < 1) {
            throw new IllegalArgumentException(name + " must be at least 1, got " + value);
        }
    }

    /** Returns a copy with another margin. */
    public Truncation withMargin(double newMargin) {
        return new Truncation(preselected, maxActive, shifts, newMargin, inTurn);
    }

    /** Returns a copy with another maximum number of active elements (gamma). */
    public Truncation withMaxActive(int newMaxActive) {
        return new Truncation(preselected, newMaxActive, shifts, margin, inTurn);
    }

    /** Returns a copy with {@link #inTurn} set. */
    public Truncation preselectingInTurn() {
        return new Truncation(preselected, maxActive, shifts, margin, true);
    }

    /** Returns the number of combinations of preselected atoms, before pruning by the margin. */
    public double combinations(int levels) {
        double term = 1;
        double sum = 1;
        for (int active = 1; active <= maxActive && sum < Double.POSITIVE_INFINITY; active++) {
            term *= (double) shifts * levels * (preselected - active + 1) / active;
            sum += term;
        }
        return sum;
    }

    @Override
    public StateSearch newSearch(double temperature) {
        return new TruncatedSearch(withMargin(margin * (1 + temperature)));
    }
}

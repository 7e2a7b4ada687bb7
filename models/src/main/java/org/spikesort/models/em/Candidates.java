package org.spikesort.models.em;

/**
 * One data point of a linear model, as the input of a {@link StateSearch}. An <em>atom</em> is an element at one shift,
 * with index {@code element * shifts() + shift}. In a state each element is either inactive, or active at one shift and
 * one <em>level</em>, a non-zero member of Phi. The <em>silent state</em> has no active element. A level may have a
 * prior variance, which is integrated out; with zero variance it is the thesis's discrete value. All inner products are
 * divided by the noise variance.
 */
public interface Candidates {
    /** Returns the number of elements (H). */
    int elements();

    /** The number of shifts of each element (tau); 1 for DSC. */
    int shifts();

    /** The number of non-zero values that an element can take. */
    int levels();

    /** Returns each atom's inner product with the data. The array is read-only, and may have trailing entries. */
    float[] scores();

    /** Returns each atom's squared norm. The array is read-only, and may have trailing entries. */
    float[] energies();

    /** Writes the inner products of {@code atom} with all atoms to {@code row}. */
    void gramRow(int atom, float[] row);

    /**
     * Returns the log prior odds of {@code element} being active at {@code level} and one given shift, against
     * inactive.
     */
    float logOdds(int element, int level);

    /** The value of a level (phi). */
    float value(int element, int level);

    /** The prior variance around {@link #value}. */
    float variance(int element, int level);

    /** Returns the priors as flat tables. Override it to cache them if they are the same for all points. */
    default PriorTable table() {
        return new PriorTable(this);
    }
}

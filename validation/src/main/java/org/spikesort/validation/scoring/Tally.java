package org.spikesort.validation.scoring;

/**
 * Confusion counts of a unit against a ground-truth cell. A metric whose denominator is zero is 0.
 *
 * @param hits true positives (TP)
 * @param misses false negatives (FN)
 * @param falseSpikes false positives (FP)
 */
public record Tally(long hits, long misses, long falseSpikes) {
    static final Tally NONE = new Tally(0, 0, 0);

    /** The number of ground-truth spikes: TP + FN. */
    public long trueSpikes() {
        return hits + misses;
    }

    /** Returns TP / (TP + FN + FP). */
    public double accuracy() {
        return computeHitFraction(hits + misses + falseSpikes);
    }

    /** The fraction of the unit's spikes that are true positives. */
    public double precision() {
        return computeHitFraction(hits + falseSpikes);
    }

    /** The fraction of the cell's spikes that the unit contains. */
    public double recall() {
        return computeHitFraction(hits + misses);
    }

    Tally plus(Tally other) {
        return new Tally(hits + other.hits, misses + other.misses, falseSpikes + other.falseSpikes);
    }

    private double computeHitFraction(long denominator) {
        return denominator == 0 ? 0 : (double) hits / denominator;
    }
}

package org.spikesort.models.bds;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The state search of BDS: which of the C^t switch histories are tracked, each with its own Kalman filter.
 *
 * @param kept the maximum number of histories after each step
 * @param merging whether the other histories are merged into those with the same recent switches, or dropped. Merging
 *     loses no probability mass and keeps no two histories that differ only in the distant past, so a few merged
 *     histories are as accurate as hundreds of unmerged ones
 */
public record Histories(int kept, boolean merging) implements Serializable {
    /** The thesis's search: a single Gaussian, into which all switches merge after each observation. */
    public static final Histories MERGED = truncated(1);

    /** Eight histories, into which the others merge. */
    public static final Histories DEFAULT = truncated(8);

    /** The cost of merging two histories is halved this many times per step since they last differed. */
    private static final int HALVINGS_PER_STEP = 2;

    /** A range of histories that are merged into one, from {@code first} (inclusive) to {@code end} (exclusive). */
    record Group(int first, int end) {}

    public Histories {
        if (kept < 1) {
            throw new IllegalArgumentException("the number of kept histories must be at least 1, got " + kept);
        }
    }

    /** Keeps {@code kept} histories, into which the others are merged. */
    public static Histories truncated(int kept) {
        return new Histories(kept, true);
    }

    /** Keeps the {@code kept} most probable histories, each with an exact filter, and drops the others. */
    public static Histories likeliest(int kept) {
        return new Histories(kept, false);
    }

    /**
     * Returns the groups to keep, in index order.
     *
     * @param weights the weights of histories that are sorted by their newest switch, then by the previous one, and so
     *     on
     * @param commonSuffixLengths for each history, the number of most recent switches that equal the preceding
     *     history's
     */
    List<Group> selectGroups(double[] weights, int[] commonSuffixLengths) {
        if (!merging) {
            return IntStream.range(0, weights.length)
                    .boxed()
                    .sorted(Comparator.comparingDouble(i -> -weights[i]))
                    .limit(kept)
                    .sorted()
                    .map(i -> new Group(i, i + 1))
                    .toList();
        }
        int count = weights.length;
        int[] next = new int[count];
        double[] masses = weights.clone();
        double[] differences = new double[count];
        for (int i = 0; i < count; i++) {
            next[i] = i + 1;
            differences[i] = Math.scalb(1.0, -HALVINGS_PER_STEP * Math.min(100, commonSuffixLengths[i]));
        }
        for (int groups = count; groups > kept; groups--) {
            int cheapest = 0;
            double minLoss = Double.POSITIVE_INFINITY;
            for (int i = 0; next[i] < count; i = next[i]) {
                double loss = Math.min(masses[i], masses[next[i]]) * differences[next[i]];
                cheapest = loss < minLoss ? i : cheapest;
                minLoss = Math.min(minLoss, loss);
            }
            masses[cheapest] += masses[next[cheapest]];
            next[cheapest] = next[next[cheapest]];
        }
        List<Group> groups = new ArrayList<>();
        for (int i = 0; i < count; i = next[i]) {
            groups.add(new Group(i, next[i]));
        }
        return Collections.unmodifiableList(groups);
    }
}

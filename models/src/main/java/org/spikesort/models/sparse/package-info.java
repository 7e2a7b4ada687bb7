/**
 * The interfaces and training stages common to all sparse models. {@link Fitter} trains any {@link Family}, with
 * pruning and restarts, and returns a {@link SparseModel}.
 */
package org.spikesort.models.sparse;

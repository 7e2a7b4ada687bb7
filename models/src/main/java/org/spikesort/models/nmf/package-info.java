/**
 * Binary non-negative matrix factorisation.
 *
 * <p>{@link Nmf} is the model family.
 */
package org.spikesort.models.nmf;

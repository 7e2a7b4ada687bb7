/**
 * The API for recordings and sortings. {@link org.spikesort.io.Recordings} opens a {@link org.spikesort.io.Recording}
 * with {@link org.spikesort.io.ReadOptions}, and {@link org.spikesort.io.Sorting} is the result that the writers take.
 *
 * <p>{@code Recordings} and the package-private classes form a facade that dispatches to the format packages. All other
 * types are values that those packages use; they depend on no subpackage but {@code samples}.
 */
package org.spikesort.io;

/**
 * The preprocessing chain. {@link org.spikesort.filters.Preprocessor} band-passes a recording and applies a list of
 * stages (alignment, common reference, whitening), configured by {@link
 * org.spikesort.filters.PreprocessingParameters}.
 */
package org.spikesort.filters;

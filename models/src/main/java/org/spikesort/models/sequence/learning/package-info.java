/**
 * Sufficient statistics and the M-step ({@link IdscStatistics}, {@link TemplateStatistics}), and the proposal of new
 * templates ({@link ResidualPeakDetector}, {@link BirthSplitProposer}).
 */
package org.spikesort.models.sequence.learning;

/**
 * Jobs that run from input to output, one for each command: {@code SortJob}, {@code Batch}, {@code ApplyJob},
 * {@code StreamJob} and {@code Export}.
 */
package org.spikesort.jobs;

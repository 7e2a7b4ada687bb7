/**
 * Output of a sorting: {@link org.spikesort.report.Report} writes the self-contained HTML page, and
 * {@link org.spikesort.report.Results} the whole result directory. The other classes compute the page's JSON data,
 * which the scripts in this package's resources plot.
 */
package org.spikesort.report;

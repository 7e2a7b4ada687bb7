/**
 * PNG figures for the experiments and the model commands. A {@link org.spikesort.report.plot.Figure} lays out
 * {@link org.spikesort.report.plot.Panel}s, such as a {@link org.spikesort.report.plot.Plot}, in rows.
 */
package org.spikesort.report.plot;

/**
 * The model-independent core of truncated EM. {@link Trainer} runs a {@link Model} under a {@link Schedule}, and a
 * {@link StateSearch} ({@link Truncation}, {@link BeamSearch}) selects the states of each point's {@link Posterior}.
 */
package org.spikesort.models.em;

/**
 * Truncated EM for models with independent binary latent causes.
 *
 * <p>A model implements {@link Rule} and {@link Joint}. {@link CauseFamily} trains it, giving a {@link CausesModel}.
 */
package org.spikesort.models.causes;

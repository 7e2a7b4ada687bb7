/**
 * Discrete sparse coding (DSC) and its shift-invariant form (iDSC) on independent data points. {@link Discrete} is the
 * model family, {@link Dsc} holds the EM steps, and {@link Encoder} infers posteriors from {@link DscParameters}.
 */
package org.spikesort.models.dsc;

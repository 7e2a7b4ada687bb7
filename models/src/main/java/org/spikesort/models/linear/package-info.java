/**
 * Linear algebra for models whose elements add up. {@link Projection} serves the E-step, and {@link Regression} and
 * {@link NormalEquations} the M-step. PCA has a dense solver, {@link SymmetricEigendecomposition} with its single-
 * precision front end {@link PrincipalAxes}, and a truncated one, {@code TruncatedSvd}.
 */
package org.spikesort.models.linear;

package org.spikesort.models.sequence.inference;

/**
 * An inferred spike: one template at one time in the whole signal.
 *
 * @param time the position of the template's extremum, in samples
 * @param amplitude the multiple of the template
 * @param probability the posterior probability that the template's unit fired at that time
 */
public record Activation(int template, double time, float amplitude, float probability) {}

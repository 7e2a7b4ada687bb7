/**
 * Simulates extracellular recordings with ground truth.
 *
 * <p>{@link Scenario} holds the parameters, {@link Simulation} is the recording, and {@link SimulationFiles} writes it.
 */
package org.spikesort.validation.simulation;

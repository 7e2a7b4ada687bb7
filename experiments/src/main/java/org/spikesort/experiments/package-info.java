/**
 * The types shared by all experiments and model fits: {@code Experiment}, its result {@code Outcome}, and input checks.
 * Each subpackage implements one topic, and {@code registry} lists them all.
 */
package org.spikesort.experiments;

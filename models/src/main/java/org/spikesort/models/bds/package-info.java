/**
 * Bilinear dynamical systems: linear dynamics with a switching transition matrix. {@link BdsFitter} learns a
 * {@link Bds}, and {@link BdsPosterior} filters and smooths sequences over a set of {@link Histories}.
 */
package org.spikesort.models.bds;

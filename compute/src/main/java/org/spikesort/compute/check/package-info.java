/**
 * Range checks that parameter records share: {@link ParameterChecks}.
 */
package org.spikesort.compute.check;

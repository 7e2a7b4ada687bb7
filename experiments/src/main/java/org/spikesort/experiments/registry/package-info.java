/** Lists the experiments of all topics. The entry point is {@code ExperimentRegistry}. */
package org.spikesort.experiments.registry;

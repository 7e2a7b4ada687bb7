/**
 * Support for parameter records: {@code ParameterValues} converts them
 * to maps.
 */
package org.spikesort.sorter.parameters;

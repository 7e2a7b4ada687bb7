/**
 * Comparison of templates. {@link TemplatePruner} removes redundant ones, {@link TemplateGrouper} groups them into
 * units, {@link TemplateComparator} measures their separation, and {@link TemplateMatch} matches two dictionaries.
 */
package org.spikesort.models.sequence.similarity;

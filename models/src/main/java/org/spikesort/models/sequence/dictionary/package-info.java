/**
 * The learned parameters: a {@link TemplateDictionary} of templates, each with a {@link SpikePrior} on its rate and
 * amplitude. {@link CorrelogramTests} tests their spike trains, and {@link DictionaryCodec} converts a dictionary to
 * stored arrays.
 */
package org.spikesort.models.sequence.dictionary;

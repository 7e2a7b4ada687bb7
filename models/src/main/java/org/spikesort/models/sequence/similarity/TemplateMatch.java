package org.spikesort.models.sequence.similarity;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.spikesort.models.sequence.dictionary.DictionaryElement;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;

/**
 * The distance from a template of one dictionary to a template of another.
 *
 * @param template the index in the first dictionary
 * @param other the index in the second dictionary
 * @param relativeDistance the fraction of the first template's energy that the second leaves unexplained, plus a cost
 *     for their amplitude ratio
 */
public record TemplateMatch(int template, int other, double relativeDistance) {
    /** Returns all pairs that compete on a channel, nearest first. The dictionaries must share their geometry. */
    public static List<TemplateMatch> matchDictionaries(TemplateDictionary first, TemplateDictionary second) {
        List<DictionaryElement> combined = new ArrayList<>(List.of(first.templates));
        combined.addAll(List.of(second.templates));
        TemplateComparator comparator = new TemplateComparator(new TemplateDictionary(first.geometry, combined));
        List<TemplateMatch> matches = new ArrayList<>();
        for (int h = 0; h < first.size(); h++) {
            for (TemplateDistance distance : comparator.computeDistances(h)) {
                if (distance.other() >= first.size()) {
                    double relativeDistance = distance.computeRelativeDistance(first.getWaveform(h));
                    matches.add(new TemplateMatch(h, distance.other() - first.size(), relativeDistance));
                }
            }
        }
        matches.sort(Comparator.comparingDouble(TemplateMatch::relativeDistance));
        return matches;
    }

    /**
     * Returns the relative distance from each template of {@code first} to the nearest of {@code second}; at most 1.
     */
    public static double[] computeNearestDistances(TemplateDictionary first, TemplateDictionary second) {
        double[] distances = new double[first.size()];
        Arrays.fill(distances, 1);
        for (TemplateMatch match : matchDictionaries(first, second)) {
            distances[match.template()] = Math.min(distances[match.template()], match.relativeDistance());
        }
        return distances;
    }
}

package org.spikesort.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.spikesort.compute.statistics.MultichannelWaveform;
import org.spikesort.io.Unit;

/** The cosine similarity of a unit's mean waveform to that of {@code unit}. */
record WaveformSimilarity(int unit, double cosine) {
    /** Returns for each unit up to {@code maxCount} units that cover its peak channel, by descending similarity. */
    static List<List<WaveformSimilarity>> findNearest(List<Unit> units, int maxCount) {
        List<MultichannelWaveform> waveforms = units.stream()
                .map(unit -> new MultichannelWaveform(unit.channels(), unit.waveform()))
                .toList();
        List<List<WaveformSimilarity>> nearest = new ArrayList<>();
        for (Unit unit : units) {
            MultichannelWaveform waveform = waveforms.get(unit.id());
            List<WaveformSimilarity> candidates = new ArrayList<>();
            for (Unit other : units) {
                MultichannelWaveform otherWaveform = waveforms.get(other.id());
                if (other.id() != unit.id()
                        && waveform.getNorm() * otherWaveform.getNorm() > 0
                        && other.row(unit.peakChannel()) >= 0) {
                    candidates.add(new WaveformSimilarity(other.id(), waveform.computeCosineSimilarity(otherWaveform)));
                }
            }
            candidates.sort(Comparator.comparingDouble(candidate -> -candidate.cosine));
            nearest.add(candidates.subList(0, Math.min(maxCount, candidates.size())));
        }
        return nearest;
    }
}

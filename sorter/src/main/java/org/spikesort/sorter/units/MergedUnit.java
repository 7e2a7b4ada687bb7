package org.spikesort.sorter.units;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.spikesort.compute.Runner;
import org.spikesort.sorter.preprocessing.ChannelGroup;
import org.spikesort.sorter.spikes.AssignedTrain;
import org.spikesort.sorter.spikes.SpikeTrain;
import org.spikesort.sorter.waveforms.MeanWaveform;

/**
 * The merged trains of one unit's templates, with each spike time at the extremum of the waveform.
 *
 * @param meanNormSd the mean norm of the spikes, in standard deviations of the noise
 * @param isolationSd the mean isolation of the member trains, weighted by spike count
 * @param memberLags for each member train, the number of samples by which its spikes were shifted
 */
public record MergedUnit(
        SpikeTrain train,
        MeanWaveform waveform,
        double meanNormSd,
        double isolationSd,
        Map<SpikeTrain, Integer> memberLags) {
    /** Merges the {@code trains} that have equal unit ids, and returns the units in order of their ids. */
    static List<MergedUnit> mergeTrains(
            ChannelGroup group, List<AssignedTrain> trains, UnitOptions options, Runner runner) {
        Map<Integer, List<Integer>> membersByUnit = new TreeMap<>();
        for (int i = 0; i < trains.size(); i++) {
            membersByUnit
                    .computeIfAbsent(trains.get(i).unitId(), _ -> new ArrayList<>())
                    .add(i);
        }
        List<SpikeTrain> spikeTrains = trains.stream().map(AssignedTrain::train).toList();
        int[] centreChannels = new int[trains.size()];
        for (List<Integer> members : membersByUnit.values()) {
            SpikeTrain largest = spikeTrains.get(members.getFirst());
            for (int member : members) {
                largest = spikeTrains.get(member).getSpikeCount() > largest.getSpikeCount()
                        ? spikeTrains.get(member)
                        : largest;
            }
            for (int member : members) {
                centreChannels[member] = largest.getPeakChannel();
            }
        }
        List<MeanWaveform> waveforms =
                MeanWaveform.computeWaveforms(group, spikeTrains, centreChannels, options.waveforms(), runner);
        int deadTime = options.computeDeadTimeSamples(group);
        List<MergedUnit> units = new ArrayList<>();
        for (List<Integer> members : membersByUnit.values()) {
            SpikeTrain merged = new SpikeTrain.Builder(centreChannels[members.getFirst()]).build(0);
            MeanWaveform waveform = waveforms.get(members.getFirst());
            double isolationSd = 0;
            Map<SpikeTrain, Integer> lags = new HashMap<>();
            for (int member : members) {
                SpikeTrain train = spikeTrains.get(member);
                int totalCount = merged.getSpikeCount() + train.getSpikeCount();
                waveform =
                        waveform.averageWith(waveforms.get(member), train.getSpikeCount() / Math.max(1f, totalCount));
                isolationSd = (merged.getSpikeCount() * isolationSd
                                + train.getSpikeCount() * trains.get(member).isolationSd())
                        / Math.max(1, totalCount);
                merged = merged.mergeWith(train, waveforms.get(member).lag(), deadTime);
                lags.put(train, waveforms.get(member).lag());
            }
            merged = merged.clipToRecording(group.getSampleCount());
            units.add(new MergedUnit(
                    merged, waveform, merged.computeMeanNorm(), isolationSd, Collections.unmodifiableMap(lags)));
        }
        return units;
    }

    /** Returns the group's channel on which the waveform is largest. */
    int findPeakChannel() {
        return train.getSpikeCount() == 0 ? train.getPeakChannel() : waveform.channels()[waveform.findPeakIndex()];
    }
}

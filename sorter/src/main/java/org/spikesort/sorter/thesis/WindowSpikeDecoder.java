package org.spikesort.sorter.thesis;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.io.MaskedSpan;
import org.spikesort.models.dsc.DscParameters;
import org.spikesort.models.dsc.Encoder;
import org.spikesort.models.em.Posterior;
import org.spikesort.models.em.StateSet;
import org.spikesort.sorter.preprocessing.PreprocessedTiles;
import org.spikesort.sorter.spikes.Detections;
import org.spikesort.sorter.spikes.SpikeTrain;

/**
 * Decodes spikes from the MAP state of each window under a learned DSC or iDSC dictionary.
 *
 * @param assignments for each dictionary element, the spike that it represents at each amplitude level
 * @param deadTimeMs two detections of one unit within this time are one spike
 */
public record WindowSpikeDecoder(
        SlidingWindows windows,
        DscParameters dictionary,
        StateSet states,
        List<List<SpikeAssignment>> assignments,
        double deadTimeMs)
        implements Serializable {
    /**
     * The spike that a dictionary element represents.
     *
     * @param frame the frame of the spike's extremum, which may lie outside the element
     * @param norm the norm of the spike, in standard deviations of the noise
     */
    public record SpikeAssignment(int unitId, int frame, int peakChannel, float norm) implements Serializable {
        static final int NO_UNIT = -1;
    }

    private record Spike(long sample, SpikeAssignment assignment, float probability) implements Serializable {}

    private record TileSpikes(List<Spike> spikes, List<MaskedSpan> maskedSpans) implements Serializable {}

    /** Returns one train for each unit that has a spike, in order of the unit ids. */
    public Detections decodeSpikes(PreprocessedTiles tiles, Runner runner, Progress progress) {
        int deadTime = tiles.group().toSampleCount(deadTimeMs);
        Map<Integer, SpikeTrain.Builder> trains = new TreeMap<>();
        List<MaskedSpan> maskedSpans = new ArrayList<>();
        int[] completedCount = {0};
        progress.update("inferring", 0, tiles.getTileCount());
        runner.run(
                tiles.getTileCount(), tileIndex -> decodeSpikes(tiles.loadTile(tileIndex, false), deadTime), result -> {
                    for (Spike spike : result.spikes()) {
                        SpikeAssignment assignment = spike.assignment();
                        trains.computeIfAbsent(
                                        assignment.unitId(), _ -> new SpikeTrain.Builder(assignment.peakChannel()))
                                .add(spike.sample(), assignment.norm(), spike.probability(), deadTime);
                    }
                    maskedSpans.addAll(result.maskedSpans());
                    progress.update("inferring", ++completedCount[0], tiles.getTileCount());
                });
        return new Detections(
                trains.values().stream().map(SpikeTrain.Builder::build).toList(), maskedSpans);
    }

    private TileSpikes decodeSpikes(PreprocessedTiles.MaskedTile tile, int deadTime) {
        Encoder encoder = new Encoder(dictionary, states, 0);
        List<Spike> spikes = new ArrayList<>();
        windows.forEach(tile.tile(), (start, values) -> {
            Posterior posterior = encoder.encode(values, 0);
            int best = posterior.getBestState();
            for (int member = 0; member < posterior.getActiveCount(best); member++) {
                int frame = getFrame(posterior, best, member);
                SpikeAssignment assignment = getAssignment(posterior, best, member);
                if (windows.reportsFrame(frame) && assignment.unitId() != SpikeAssignment.NO_UNIT) {
                    spikes.add(new Spike(
                            start + frame,
                            assignment,
                            computeProbability(posterior, assignment.unitId(), frame, deadTime)));
                }
            }
        });
        spikes.sort(Comparator.comparingLong(Spike::sample));
        return new TileSpikes(spikes, tile.maskedSpans());
    }

    /**
     * Returns the posterior mass of the states in which {@code unitId} fires within {@code deadTime} of {@code frame}.
     */
    private float computeProbability(Posterior posterior, int unitId, int frame, int deadTime) {
        double mass = 0;
        for (int state = 0; state < posterior.getStateCount(); state++) {
            for (int member = 0; member < posterior.getActiveCount(state); member++) {
                if (getAssignment(posterior, state, member).unitId() == unitId
                        && Math.abs(getFrame(posterior, state, member) - frame) <= deadTime) {
                    mass += posterior.getWeight(state);
                    break;
                }
            }
        }
        return (float) Math.min(1, mass);
    }

    private SpikeAssignment getAssignment(Posterior posterior, int state, int member) {
        int element = posterior.getAtom(state, member) / dictionary.getShape().shifts();
        return assignments.get(element).get(posterior.getLevel(state, member));
    }

    private int getFrame(Posterior posterior, int state, int member) {
        return getAssignment(posterior, state, member).frame()
                - posterior.getAtom(state, member) % dictionary.getShape().shifts();
    }
}

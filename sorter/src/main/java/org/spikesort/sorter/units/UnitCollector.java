package org.spikesort.sorter.units;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.spikesort.compute.Runner;
import org.spikesort.io.Spikes;
import org.spikesort.io.Unit;
import org.spikesort.io.text.ChannelList;
import org.spikesort.sorter.preprocessing.ChannelGroup;
import org.spikesort.sorter.quality.LabelReason;
import org.spikesort.sorter.quality.QualityInput;
import org.spikesort.sorter.quality.QualityParameters;
import org.spikesort.sorter.quality.SpatialDecay;
import org.spikesort.sorter.spikes.AssignedTrain;
import org.spikesort.sorter.spikes.SpikeTrain;

/** Collects the trains of all channel groups as units, with their metrics and labels, or as background. */
public final class UnitCollector {
    private final List<Unit> units = new ArrayList<>();
    private final List<Integer> periodicUnitIds = new ArrayList<>();
    private final List<SpikeTrain> unitTrains = new ArrayList<>();
    private final List<SpikeTrain> backgroundTrains = new ArrayList<>();
    private final UnitOptions options;
    private final Runner runner;

    UnitCollector(UnitOptions options, Runner runner) {
        this.options = options;
        this.runner = runner;
    }

    /** Adds the units that pass {@link UnitFilter}, in order of their peak channels, and returns them. */
    public List<MergedUnit> addDiscoveredUnits(QualityContext context, List<AssignedTrain> trains) {
        List<MergedUnit> candidates = mergeCandidates(
                context.group(),
                trains.stream()
                        .filter(assigned -> assigned.train().getSpikeCount() > 0)
                        .toList());
        candidates.sort(Comparator.comparingInt(MergedUnit::findPeakChannel));
        List<MergedUnit> accepted = filterCandidates(context, candidates, 0);
        addUnits(context, accepted);
        return accepted;
    }

    /**
     * Adds every unit with an id below {@code savedUnitCount}, in order, even if it has no spike.
     *
     * @return the other units that pass {@link UnitFilter}, which are not yet added
     */
    public List<MergedUnit> addSavedUnits(QualityContext context, List<AssignedTrain> trains, int savedUnitCount) {
        List<MergedUnit> candidates = mergeCandidates(context.group(), trains);
        addUnits(context, candidates.subList(0, savedUnitCount));
        return filterCandidates(context, candidates, savedUnitCount);
    }

    /** Adds {@code mergedUnits} under the next unit ids, without filtering them. */
    public void addUnits(QualityContext context, List<MergedUnit> mergedUnits) {
        if (mergedUnits.isEmpty()) {
            return;
        }
        List<SpikeTrain> groupTrains =
                new ArrayList<>(mergedUnits.stream().map(MergedUnit::train).toList());
        for (Unit earlier : units) {
            if (earlier.group() == context.group().id()) {
                groupTrains.add(unitTrains.get(earlier.id()));
            }
        }
        CoincidenceIndex coincidences =
                new CoincidenceIndex(groupTrains, context.group().rateHz());
        QualityParameters parameters = options.metrics().parameters();
        SpatialDecay spatialDecay = new SpatialDecay(parameters.spatialDecay());
        for (int i = 0; i < mergedUnits.size(); i++) {
            MergedUnit unit = mergedUnits.get(i);
            QualityInput input = context.createQualityInput(unit, options.computeDeadTimeSamples(context.group()));
            LabelReason reason = options.metrics()
                    .findLabelReason(
                            input,
                            spatialDecay.isAbsent(
                                    context.group(),
                                    unit.waveform(),
                                    input.fit().snr()),
                            coincidences.hasDuplicateSpikes(i, parameters.duplicates()));
            if (reason == LabelReason.PERIODIC) {
                periodicUnitIds.add(units.size());
            }
            Map<String, Double> metrics = options.metrics().computeMetrics(input);
            units.add(unit.waveform()
                    .createUnit(
                            context.group(),
                            unit.findPeakChannel(),
                            units.size(),
                            reason.getLabel(),
                            reason.toText(),
                            unit.train().getSpikeCount(),
                            metrics));
            unitTrains.add(unit.train());
        }
    }

    /** Returns the accepted candidates from {@code firstIndex} on, and adds the rejected ones to the background. */
    private List<MergedUnit> filterCandidates(QualityContext context, List<MergedUnit> candidates, int firstIndex) {
        UnitFilter filter = new UnitFilter(options.filter(), options.metrics());
        double seconds = context.computeSortedSeconds();
        List<MergedUnit> accepted = new ArrayList<>();
        CoincidenceIndex coincidences = new CoincidenceIndex(
                candidates.stream().map(MergedUnit::train).toList(),
                context.group().rateHz());
        for (int i = firstIndex; i < candidates.size(); i++) {
            MergedUnit candidate = candidates.get(i);
            if (filter.acceptsUnit(context.group(), i, candidates, coincidences, seconds)) {
                accepted.add(candidate);
            } else {
                addBackground(candidate.train());
            }
        }
        return accepted;
    }

    /** Adds the background trains to the background, and merges the others by unit id. */
    private List<MergedUnit> mergeCandidates(ChannelGroup group, List<AssignedTrain> trains) {
        List<AssignedTrain> foreground = new ArrayList<>();
        for (AssignedTrain assigned : trains) {
            if (assigned.background()) {
                addBackground(assigned.train().clipToRecording(group.getSampleCount()));
            } else {
                foreground.add(assigned);
            }
        }
        return MergedUnit.mergeTrains(group, foreground, options, runner);
    }

    private void addBackground(SpikeTrain train) {
        if (train.getSpikeCount() > 0) {
            backgroundTrains.add(train);
        }
    }

    List<Unit> getUnits() {
        return List.copyOf(units);
    }

    List<String> createNotes() {
        return periodicUnitIds.isEmpty()
                ? List.of()
                : List.of("These units fire periodically, and may be stimulus artefacts or mains pickup: "
                        + ChannelList.format(periodicUnitIds) + ". They are labelled noise.");
    }

    Spikes mergeUnitSpikes() {
        return SpikeTrain.mergeInTimeOrder(unitTrains);
    }

    Spikes mergeBackgroundSpikes() {
        return SpikeTrain.mergeInTimeOrder(backgroundTrains);
    }
}

package org.spikesort.io.nwb;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.spikesort.io.Recording;
import org.spikesort.io.Sorting;
import org.spikesort.io.Span;
import org.spikesort.io.Spans;
import org.spikesort.io.Spikes;
import org.spikesort.io.Timeline;
import org.spikesort.io.Unit;
import org.spikesort.io.UnitColumn;

/** Writes the NWB Units table. */
final class UnitsTable {
    private final Sorting sorting;
    private final List<Unit> units;
    private final Recording recording;
    private final Timeline timeline;
    private final NwbTable table;
    private final HdfWriter out;

    private UnitsTable(Sorting sorting, HdfWriter out) throws IOException {
        this.sorting = sorting;
        this.out = out;
        units = sorting.units();
        recording = sorting.recording();
        timeline = new Timeline(recording);
        table = new NwbTable(out, units.size());
    }

    /**
     * Writes the table and returns its address. {@code electrodesAddress} is that of the electrodes table, and
     * {@code groupAddresses} holds that of each electrode group.
     */
    static long write(Sorting sorting, HdfWriter out, long electrodesAddress, Map<Integer, Long> groupAddresses)
            throws IOException {
        UnitsTable writer = new UnitsTable(sorting, out);
        writer.writeSpikeTimes();
        writer.writeMetrics();
        if (!sorting.units().isEmpty()) {
            writer.writeObservedIntervals();
            writer.writeElectrodes(electrodesAddress, groupAddresses);
            if (sorting.units().get(0).waveform()[0].length > 0) {
                writer.writeWaveforms();
            }
        }
        return writer.table.finish(
                "Units", "Units sorted by " + getSorterName(sorting) + ". The row's id is the unit of spikes.csv.");
    }

    /** Returns the name of the program that sorted the spikes, which in an export may not be spikesort. */
    static Object getSorterName(Sorting sorting) {
        return sorting.settings().getOrDefault("sorted_by", "spikesort");
    }

    private void writeSpikeTimes() throws IOException {
        Spikes spikes = sorting.spikes();
        long[] nextIndex = new long[units.size() + 1];
        for (int unit : spikes.units()) {
            nextIndex[unit + 1]++;
        }
        for (int unit = 1; unit < nextIndex.length; unit++) {
            nextIndex[unit] += nextIndex[unit - 1];
        }
        double[] times = new double[spikes.count()];
        for (int i = 0; i < times.length; i++) {
            times[(int) nextIndex[spikes.units()[i]]++] = timeline.seconds(spikes.samples()[i]);
        }
        table.writeColumn(
                "spike_times",
                "The time of each spike's extremum, in seconds since the recording's first sample.",
                HdfValue.ofDoubles(times),
                Map.of("resolution", HdfValue.ofDoubles(1 / recording.rateHz()).withShape()));
        table.writeIndex("spike_times", Arrays.copyOf(nextIndex, units.size()));
    }

    private void writeMetrics() throws IOException {
        List<String> labels = new ArrayList<>();
        for (Unit unit : units) {
            labels.add(unit.label());
        }
        table.writeColumn(
                "label",
                "good for a single cell, mua for a mixture of cells, noise for an artefact, or what a curator chose.",
                out.encodeStrings(labels));
        for (UnitColumn column : sorting.columns()) {
            double[] values = new double[units.size()];
            long[] integers = new long[values.length];
            for (int u = 0; u < values.length; u++) {
                values[u] = column.value().applyAsDouble(units.get(u));
                integers[u] = (long) values[u];
            }
            if (values.length == 0 || !Arrays.stream(values).allMatch(Double::isNaN)) {
                HdfValue encoded = column.decimals() == 0 ? HdfValue.ofLongs(integers) : HdfValue.ofDoubles(values);
                table.writeColumn(column.name(), column.description(), encoded);
            }
        }
        table.writeColumn(
                Unit.LABEL_REASON_COLUMN,
                "The first check that the unit failed; empty if its label is good.",
                out.encodeStrings(units.stream().map(Unit::labelReason).toList()));
    }

    private void writeObservedIntervals() throws IOException {
        DoubleStream.Builder times = DoubleStream.builder();
        long[] ends = new long[units.size()];
        int count = 0;
        for (Unit unit : units) {
            for (Span span : Spans.complement(sorting.unsorted(unit.group()), recording.samples())) {
                times.add(timeline.seconds(span.start())).add(timeline.endSeconds(span));
                count++;
            }
            ends[unit.id()] = count;
        }
        table.writeColumn(
                "obs_intervals",
                "The times that were sorted: all but gaps, artefacts and excluded spans.",
                HdfValue.ofDoubles(times.build().toArray()).withShape(count, 2));
        table.writeIndex("obs_intervals", ends);
    }

    private void writeElectrodes(long electrodesAddress, Map<Integer, Long> groupAddresses) throws IOException {
        long[] rowByChannel = new long[recording.channels()];
        int[] sortedChannels = sorting.probe().channels();
        for (int row = 0; row < sortedChannels.length; row++) {
            rowByChannel[sortedChannels[row]] = row;
        }
        LongStream.Builder rows = LongStream.builder();
        long[] ends = new long[units.size()];
        long[] references = new long[units.size()];
        int count = 0;
        for (Unit unit : units) {
            for (int channel : unit.channels()) {
                rows.add(rowByChannel[channel]);
            }
            count += unit.channels().length;
            ends[unit.id()] = count;
            references[unit.id()] = Objects.requireNonNull(groupAddresses.get(unit.group()));
        }
        table.writeColumn(
                "electrodes",
                "The electrodes that waveform_mean covers, in its order.",
                HdfValue.ofLongs(rows.build().toArray()),
                Map.of("table", HdfValue.ofReferences(electrodesAddress).withShape()));
        table.writeIndex("electrodes", ends);
        table.writeColumn("electrode_group", "The unit's shank or tetrode.", HdfValue.ofReferences(references));
    }

    private void writeWaveforms() throws IOException {
        int length = units.get(0).waveform()[0].length;
        int width = 0;
        for (Unit unit : units) {
            width = Math.max(width, unit.channels().length);
        }
        boolean inVolts = recording.uvPerCount().isPresent();
        double scale = inVolts ? recording.uvPerCount().getAsDouble() * 1e-6 : 1;
        float[] values = new float[units.size() * length * width];
        for (Unit unit : units) {
            for (int c = 0; c < unit.channels().length; c++) {
                for (int t = 0; t < length; t++) {
                    values[(unit.id() * length + t) * width + c] = (float) (scale * unit.waveform()[c][t]);
                }
            }
        }
        table.writeColumn(
                "waveform_mean",
                "The mean band-passed waveform, sample by electrode. Columns past the unit's electrodes are zero.",
                HdfValue.ofFloats(values).withShape(units.size(), length, width),
                Map.of(
                        "unit", out.encodeString(inVolts ? "volts" : "counts"),
                        "sampling_rate",
                                HdfValue.ofFloats((float) recording.rateHz()).withShape()));
    }
}

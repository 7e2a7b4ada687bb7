package org.spikesort.io.phy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.BadInputException;
import org.spikesort.io.MaskedSpan;
import org.spikesort.io.Probe;
import org.spikesort.io.Recording;
import org.spikesort.io.Span;
import org.spikesort.io.UnitColumn;
import org.spikesort.io.array.NpyArray;
import org.spikesort.io.files.Limits;
import org.spikesort.io.source.Samples;
import org.spikesort.io.source.StoredRecording;
import org.spikesort.io.source.ZeroSamples;

/** A read-only view of any sorter's phy directory, with the recording that it describes. */
public final class PhyDirectory {
    private final PhySpikes spikes;
    private final @Nullable PhyProvenance provenance;
    private final List<Probe.Contact> contacts;
    private final NpyArray templates;
    private final @Nullable NpyArray templateChannels;
    private final StoredRecording recording;
    private @Nullable String missingSamplesReason;

    /** Reads {@code directory}, and checks that the shapes of its arrays are consistent. */
    public PhyDirectory(Path directory) {
        if (!PhySpikes.existsIn(directory)) {
            throw new BadInputException(directory + " is not a phy directory: it has no " + PhySpikes.SPIKE_TIMES_FILE
                    + ". Give the directory that phy opened, which `run --format phy` writes as phy/.");
        }
        PhyParams params = new PhyParams(directory);
        spikes = PhySpikes.read(directory);
        provenance = PhyProvenance.existsIn(directory) ? new PhyProvenance(directory) : null;
        contacts = readContacts(directory, params.getChannelCount());
        templates = new NpyArray(directory.resolve("templates.npy"), 3);
        Path indexFile = directory.resolve("template_ind.npy");
        templateChannels = Files.exists(indexFile)
                ? new NpyArray(indexFile, 2).requireSize(0, templates.getSize(0), "templates")
                : null;
        templates.requireSize(2, templateChannels == null ? contacts.size() : templateChannels.getSize(1), "channels");
        for (int template : spikes.templates()) {
            if (template >= templates.getSize(0)) {
                throw BadInputException.broken(directory.resolve("templates.npy"), "it lacks template " + template);
            }
        }
        recording = openRecording(directory, params).withHeader(directory.resolve(PhySpikes.SPIKE_TIMES_FILE), null);
    }

    private static List<Probe.Contact> readContacts(Path directory, int channelCount) {
        Path file = directory.resolve("channel_map.npy");
        NpyArray channelMap = new NpyArray(file, 1);
        int count = Limits.checkChannelCount(file, channelMap.getSize(0));
        NpyArray positions = new NpyArray(directory.resolve("channel_positions.npy"), 2)
                .requireSize(0, count, "channels")
                .requireSize(1, 2, "coordinates");
        Path shanksFile = directory.resolve("channel_shanks.npy");
        NpyArray shanks =
                Files.exists(shanksFile) ? new NpyArray(shanksFile, 1).requireSize(0, count, "channels") : null;
        List<Probe.Contact> contacts = new ArrayList<>();
        for (int c = 0; c < count; c++) {
            int group = shanks == null ? 0 : shanks.getIndex(c, Limits.MAX_CHANNELS);
            contacts.add(new Probe.Contact(
                    channelMap.getIndex(c, channelCount), group, positions.get(c, 0), positions.get(c, 1)));
        }
        if (contacts.stream().map(Probe.Contact::channel).distinct().count() < count
                || !contacts.stream().allMatch(contact -> Double.isFinite(contact.xUm() + contact.yUm()))) {
            throw BadInputException.broken(file, "it lists a channel twice, or a channel whose position is not finite");
        }
        return contacts;
    }

    private StoredRecording openRecording(Path directory, PhyParams params) {
        long[] times = spikes.spikes().samples();
        long requiredSamples = provenance != null
                ? provenance.getSampleCount()
                : times.length == 0 ? 0 : Math.max(0, times[times.length - 1] + 1);
        Probe probe = new Probe(
                contacts.stream()
                        .sorted(Comparator.comparingInt(Probe.Contact::channel))
                        .toList(),
                true);
        Samples zeros = new ZeroSamples(params.getChannelCount(), requiredSamples);
        StoredRecording opened =
                StoredRecording.of("phy", directory.resolve(PhyParams.FILE), zeros, params.getRateHz());
        try {
            StoredRecording source = (StoredRecording) params.openRecording();
            // Kilosort can report a spike slightly after the last sample, so one second is tolerated.
            if (provenance != null
                    ? source.samples() == requiredSamples
                    : source.samples() + source.rateHz() >= requiredSamples) {
                opened = source;
            } else {
                missingSamplesReason = "The recording that " + PhyParams.FILE + " names has " + source.samples()
                        + " samples, but the sorting needs " + requiredSamples + ".";
            }
        } catch (BadInputException e) {
            missingSamplesReason = e.getMessage();
        }
        return provenance == null
                ? opened.withProbe(probe)
                : provenance.restoreRecording(opened.source(), params.getRateHz(), probe);
    }

    /** Reads the spans that the user excluded from sorting; empty if spikesort did not write {@code directory}. */
    public static List<Span> readExcludedSpans(Path directory) {
        return PhyProvenance.existsIn(directory) ? new PhyProvenance(directory).getExcludedSpans() : List.of();
    }

    /** Returns the curated spikes. */
    public PhySpikes getSpikes() {
        return spikes;
    }

    /**
     * Returns the recording, whose probe holds the sorted channels. It reads as zeros if its samples are unavailable.
     */
    public Recording getRecording() {
        return recording;
    }

    /** Returns a sentence on why the recording's samples cannot be read, or null if they can. */
    public @Nullable String getMissingSamplesReason() {
        return missingSamplesReason;
    }

    /**
     * Returns whether spikesort wrote the directory. If so, templates are mean waveforms in counts, and amplitudes
     * scale them.
     */
    public boolean isWrittenBySpikesort() {
        return provenance != null;
    }

    /** Returns the spans that spikesort masked, for each group with artefacts. */
    public Map<Integer, List<Span>> getMaskedSpans() {
        return provenance == null ? Map.of() : provenance.getMaskedSpans();
    }

    /** Returns the masked spans with their reasons, for each group for which the directory stores them. */
    public Map<Integer, List<MaskedSpan>> getMaskReasons() {
        return provenance == null ? Map.of() : provenance.getMaskReasons();
    }

    /** Reads the metrics in {@code columns} by template ID; empty if spikesort did not write the directory. */
    public Map<Integer, Map<String, Double>> readMetrics(List<UnitColumn> columns) {
        return provenance == null ? Map.of() : provenance.readMetrics(columns);
    }

    /** Reads the label reasons by template ID; empty if the directory stores none. */
    public Map<Integer, String> readLabelReasons() {
        return provenance == null ? Map.of() : provenance.readLabelReasons();
    }

    /**
     * Returns the waveform of {@code template}, indexed by recording channel and sample. Non-finite values become zero.
     */
    public float[][] getTemplate(int template) {
        float[][] values = new float[recording.channels()][templates.getSize(1)];
        for (int c = 0; c < templates.getSize(2); c++) {
            double contactIndex = templateChannels == null ? c : templateChannels.get(template, c);
            for (int t = 0; contactIndex >= 0 && contactIndex < contacts.size() && t < templates.getSize(1); t++) {
                float value = (float) templates.get(template, t, c);
                values[contacts.get((int) contactIndex).channel()][t] = Float.isFinite(value) ? value : 0;
            }
        }
        return values;
    }
}

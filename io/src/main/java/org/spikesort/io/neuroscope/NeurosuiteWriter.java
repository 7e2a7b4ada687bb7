package org.spikesort.io.neuroscope;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Writer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.io.IOUtils;
import org.spikesort.io.Recording;
import org.spikesort.io.Sorting;
import org.spikesort.io.Unit;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.results.Snippets;
import org.spikesort.io.samples.SampleType;

/**
 * Writes a sorting as NeuroSuite's {@code .res} and {@code .clu} files, with the {@code .fet} and {@code .spk} files
 * that Klusters needs. Group numbers in the file names start at 1.
 */
public final class NeurosuiteWriter {
    /** The offset from unit ID to cluster number: clusters 0 and 1 are reserved for noise and unsorted spikes. */
    static final int FIRST_CLUSTER = 2;

    private final Sorting sorting;
    private final Snippets snippets;
    private final String base;
    private final List<Closeable> openFiles = new ArrayList<>();
    private final double scale;

    private NeurosuiteWriter(Sorting sorting, Snippets snippets, Path directory) {
        this.sorting = sorting;
        this.snippets = snippets;
        List<String> files = sorting.recording().origin().files();
        base = directory
                .resolve(files.isEmpty() ? "sorting" : FileNames.getStem(Path.of(files.get(0))))
                .toString();
        double maxAmplitude = 0;
        for (Unit unit : sorting.units()) {
            for (float[] channel : unit.waveform()) {
                maxAmplitude = Math.max(maxAmplitude, Math.abs(channel[snippets.samplesBeforePeak()]));
            }
        }
        // Waveforms outside the usual range of 16-bit ADC counts, such as volts, are scaled to a peak of 4000.
        scale = maxAmplitude == 0 || (maxAmplitude >= 16 && maxAmplitude <= 16_000) ? 1 : 4000 / maxAmplitude;
    }

    /** Creates {@code directory} and writes the files of {@code sorting} into it. */
    public static void write(Sorting sorting, Snippets snippets, Path directory) throws IOException {
        Files.createDirectory(directory);
        NeurosuiteWriter writer = new NeurosuiteWriter(sorting, snippets, directory);
        try {
            writer.write();
        } finally {
            IOUtils.close(writer.openFiles.toArray(new Closeable[0]));
        }
    }

    private void write() throws IOException {
        Map<Integer, GroupFiles> groups = new HashMap<>();
        StringBuilder description = new StringBuilder();
        for (Map.Entry<Integer, List<Integer>> group :
                sorting.electrodes().channelsByGroup().entrySet()) {
            groups.put(
                    group.getKey(),
                    new GroupFiles(
                            group.getKey(), groups.size() + 1, group.getValue().size()));
            description.append(formatGroupXml(group.getValue()));
        }
        Recording recording = sorting.recording();
        double gain = recording.uvPerCount().orElse(Double.NaN) / scale;
        NeuroscopeXml xml = new NeuroscopeXml(
                recording.channels(), recording.rateHz(), SampleType.INT16, gain, 0, sorting.electrodes());
        Files.writeString(Path.of(base + ".xml"), xml.toXml(description.toString()));
        snippets.forEach((spike, values) -> {
            Unit unit = sorting.units().get(sorting.spikes().units()[spike]);
            Objects.requireNonNull(groups.get(unit.group()))
                    .writeSpike(unit, sorting.spikes().samples()[spike], values);
        });
    }

    private String formatGroupXml(List<Integer> channels) {
        StringBuilder channelElements = new StringBuilder();
        channels.forEach(
                channel -> channelElements.append("<channel>").append(channel).append("</channel>"));
        return """
                   <group>
                    <channels>%s</channels>
                    <nSamples>%s</nSamples>
                    <peakSampleIndex>%s</peakSampleIndex>
                    <nFeatures>%s</nFeatures>
                   </group>
                """.formatted(
                        channelElements, snippets.length(), snippets.samplesBeforePeak(), Snippets.COMPONENT_COUNT);
    }

    /**
     * The files of one group. {@code .spk} and {@code .fet} are written only if every unit covers all of its channels.
     */
    private final class GroupFiles {
        private final int channelCount;
        private final Writer times;
        private final Writer clusters;
        private final boolean coversAllChannels;
        private final Writer features;
        private final OutputStream waveforms;

        GroupFiles(int group, int fileNumber, int channelCount) throws IOException {
            this.channelCount = channelCount;
            List<Unit> units = sorting.units().stream()
                    .filter(unit -> unit.group() == group && unit.spikes() > 0)
                    .toList();
            coversAllChannels = units.stream().allMatch(unit -> unit.channels().length == channelCount);
            times = registerForClose(Files.newBufferedWriter(Path.of(base + ".res." + fileNumber)));
            clusters = registerForClose(Files.newBufferedWriter(Path.of(base + ".clu." + fileNumber)));
            features = registerForClose(
                    coversAllChannels
                            ? Files.newBufferedWriter(Path.of(base + ".fet." + fileNumber))
                            : Writer.nullWriter());
            waveforms = registerForClose(
                    coversAllChannels
                            ? new BufferedOutputStream(Files.newOutputStream(Path.of(base + ".spk." + fileNumber)))
                            : OutputStream.nullOutputStream());
            clusters.write(units.size() + "\n");
            features.write((channelCount * Snippets.COMPONENT_COUNT + 1) + "\n");
        }

        private <T extends Closeable> T registerForClose(T file) {
            openFiles.add(file);
            return file;
        }

        void writeSpike(Unit unit, long sample, float[] values) throws IOException {
            times.write(sample + "\n");
            clusters.write((unit.id() + FIRST_CLUSTER) + "\n");
            if (!coversAllChannels) {
                return;
            }
            int length = snippets.length();
            ByteBuffer frames = ByteBuffer.allocate(2 * length * channelCount).order(ByteOrder.LITTLE_ENDIAN);
            for (int c = 0; c < channelCount; c++) {
                for (int k = 0; k < Snippets.COMPONENT_COUNT; k++) {
                    features.write(Math.round(scale * snippets.computeFeature(values, c, k)) + " ");
                }
                for (int t = 0; t < length; t++) {
                    long count = Math.round(scale * values[c * length + t]);
                    frames.putShort(2 * (t * channelCount + c), (short) Math.clamp(count, -32_768, 32_767));
                }
            }
            features.write(sample + "\n");
            waveforms.write(frames.array());
        }
    }
}

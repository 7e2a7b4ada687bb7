package org.spikesort.io;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.neuroscope.NeuroscopeXml;
import org.spikesort.io.samples.Encoding;
import org.spikesort.io.samples.SampleType;
import org.spikesort.io.source.StoredRecording;
import org.spikesort.io.text.ChannelList;
import org.spikesort.io.text.Text;

/** Opens headerless interleaved samples, described by a NeuroScope {@code .xml} or by the user. */
final class RawReader {
    private RawReader() {}

    /** Returns whether this reader opened {@code recording}, whose layout is then user-supplied and may be wrong. */
    static boolean isRawRecording(Recording recording) {
        return List.of("raw", "neuroscope").contains(recording.origin().format());
    }

    static StoredRecording open(Path file, ReadOptions options) {
        Optional<Path> header = FileNames.findSibling(file, "xml");
        List<String> notes = List.of();
        if (header.isPresent()) {
            try {
                return openWithHeader(file, header.get(), options);
            } catch (BadInputException e) {
                if (options.rateHz == null || options.channelCount == null) {
                    throw new BadInputException(
                            e.getMessage() + " Or describe the samples with --rate and --n-channels.", e);
                }
                notes = List.of(
                        header.get().getFileName() + " cannot be read, so the flags alone describe the samples.");
            }
        }
        if (options.rateHz == null || options.channelCount == null) {
            String missingFlags = options.rateHz != null
                    ? "--n-channels N"
                    : options.channelCount != null ? "--rate HZ" : "--rate HZ and --n-channels N";
            throw new BadInputException("No header found for " + file + ": expected " + FileNames.getStem(file)
                    + ".xml or .meta in its directory. Put that header there, or give " + missingFlags
                    + ", and --dtype unless the samples are int16.");
        }
        Encoding encoding = Encoding.of(options.sampleType == null ? SampleType.INT16 : options.sampleType);
        return StoredRecording.openInterleaved(
                        "raw", file, encoding, options.channelCount, options.rateHz, options.headerBytes)
                .withNotes(notes);
    }

    private static StoredRecording openWithHeader(Path file, Path header, ReadOptions options) {
        NeuroscopeXml xml = NeuroscopeXml.read(header);
        SampleType type = options.sampleType == null ? xml.type() : options.sampleType;
        int channelCount = options.channelCount == null ? xml.channelCount() : options.channelCount;
        double headerRateHz =
                FileNames.getExtension(file).matches("lfp|eeg") ? NeuroscopeXml.readLfpRateHz(header) : xml.rateHz();
        double rateHz = options.rateHz == null ? headerRateHz : options.rateHz;
        List<String> notes = new ArrayList<>();
        if (channelCount != xml.channelCount() || rateHz != headerRateHz) {
            notes.add("The flags override " + header.getFileName() + ", which gives " + xml.channelCount()
                    + " channels at " + Text.formatNumber(headerRateHz) + " Hz.");
        }
        Probe probe = channelCount == xml.channelCount() ? xml.probe() : Probe.unlocated(channelCount);
        if (probe.contacts().size() < channelCount && options.channels == null && options.probe == null) {
            int[] listed = probe.channels();
            List<Integer> unlisted = IntStream.range(0, channelCount)
                    .filter(c -> Arrays.binarySearch(listed, c) < 0)
                    .boxed()
                    .toList();
            notes.add(header.getFileName() + " skips these channels, or has them in no group: "
                    + ChannelList.format(unlisted) + ".");
        }
        Encoding encoding = new Encoding(type, false, xml.offset() == 0 ? type.middle() : xml.offset());
        StoredRecording recording = StoredRecording.openInterleaved(
                "neuroscope", file, encoding, channelCount, rateHz, options.headerBytes);
        return recording
                .withGain(xml.uvPerCount())
                .withProbe(probe)
                .withHeader(header, null)
                .withNotes(notes);
    }
}

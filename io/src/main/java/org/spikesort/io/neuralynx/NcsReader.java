package org.spikesort.io.neuralynx;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.BadInputException;
import org.spikesort.io.files.BinaryFile;
import org.spikesort.io.files.Limits;
import org.spikesort.io.source.ChannelFiles;
import org.spikesort.io.source.StoredRecording;
import org.spikesort.io.source.StreamChoice;
import org.spikesort.io.text.Text;

/**
 * Opens Neuralynx {@code .ncs} files as the channels of one recording. The files of each sampling rate are a stream.
 */
public final class NcsReader {
    private NcsReader() {}

    /** Opens the stream named {@code stream} among {@code files}. {@code path} identifies the input in messages. */
    public static StoredRecording open(Path path, List<Path> files, @Nullable String stream) {
        Map<Double, List<NcsFile>> filesByRate = new TreeMap<>(Comparator.reverseOrder());
        for (Path file : files) {
            NcsFile ncs = new NcsFile(file);
            filesByRate
                    .computeIfAbsent(ncs.getNominalRateHz(), rate -> new ArrayList<>())
                    .add(ncs);
        }
        List<StreamChoice> choices = new ArrayList<>();
        filesByRate.forEach((rate, streamFiles) -> choices.add(new StreamChoice(
                Text.formatNumber(rate) + " Hz (" + streamFiles.get(0).getChannelName()
                        + (streamFiles.size() > 1 ? ", ...)" : ")"),
                rate >= Limits.MIN_SPIKE_RATE_HZ,
                () -> combineChannels(streamFiles))));
        return StreamChoice.open(path, choices, stream);
    }

    private static StoredRecording combineChannels(List<NcsFile> files) {
        double rateHz = Collections.max(files, Comparator.comparingLong(file -> BinaryFile.getSize(file.path)))
                .estimateRateHz();
        Map<String, ChannelFiles.Channel> channels = new LinkedHashMap<>();
        List<String> notes = new ArrayList<>();
        for (NcsFile file : files) {
            ChannelFiles.Channel channel = channels.computeIfAbsent(
                    file.getChannelName(),
                    name -> new ChannelFiles.Channel(name, true, file.getGainUv(), new ArrayList<>()));
            if (Double.compare(channel.gainUv(), file.getGainUv()) != 0) {
                throw new BadInputException(file.path + " has another gain or sign than the earlier files of "
                        + channel.name() + ". Put each part in its own directory, and pass the directories in order.");
            }
            channel.runs().addAll(file.readRuns(rateHz));
            notes.addAll(file.getTruncationNotes());
        }
        return ChannelFiles.combineChannels(
                        "neuralynx",
                        files.stream().map(file -> file.path).toList(),
                        List.copyOf(channels.values()),
                        rateHz)
                .withHeader(files.get(0).path, files.get(0).parseStartTime())
                .withNotes(notes);
    }
}

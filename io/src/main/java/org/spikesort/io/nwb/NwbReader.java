package org.spikesort.io.nwb;

import io.jhdf.HdfFile;
import io.jhdf.api.Attribute;
import io.jhdf.api.Dataset;
import io.jhdf.api.Group;
import io.jhdf.api.Link;
import io.jhdf.api.Node;
import io.jhdf.api.dataset.ChunkedDataset;
import io.jhdf.api.dataset.ContiguousDataset;
import io.jhdf.object.datatype.DataType;
import io.jhdf.object.datatype.FixedPoint;
import io.jhdf.object.datatype.FloatingPoint;
import io.jhdf.object.datatype.OrderedDataType;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Origin;
import org.spikesort.io.Probe;
import org.spikesort.io.Segment;
import org.spikesort.io.files.BinaryFile;
import org.spikesort.io.files.Limits;
import org.spikesort.io.samples.Encoding;
import org.spikesort.io.samples.SampleType;
import org.spikesort.io.source.FileSamples;
import org.spikesort.io.source.GapDetector;
import org.spikesort.io.source.Samples;
import org.spikesort.io.source.StoredRecording;
import org.spikesort.io.source.StreamChoice;

/** Opens an ElectricalSeries of an NWB file. Each electrode group is a channel group. */
public final class NwbReader {
    private static final int MAX_DEPTH = 4;
    private static final int RATE_ESTIMATION_TIMESTAMPS = 10_000;

    private final Path file;
    private final HdfFile hdf;

    private NwbReader(Path file, HdfFile hdf) {
        this.file = file;
        this.hdf = hdf;
    }

    /**
     * Opens the series named {@code stream} or, if that is null, the only series whose rate is high enough for spikes.
     */
    public static StoredRecording open(Path file, @Nullable String stream) {
        return translateErrors(file, () -> {
            try (HdfFile hdf = new HdfFile(file)) {
                NwbReader reader = new NwbReader(file, hdf);
                List<StreamChoice> choices = new ArrayList<>();
                for (String groupName : List.of("acquisition", "processing")) {
                    reader.findSeries(hdf.getChild(groupName), 0, choices);
                }
                if (choices.isEmpty()) {
                    throw new BadInputException(
                            file
                                    + " holds no ElectricalSeries, so it has no samples. Give the file with the raw recording.");
                }
                choices.sort(Comparator.comparing(StreamChoice::name));
                return StreamChoice.open(file, choices, stream);
            }
        });
    }

    /**
     * Runs {@code operation}, and converts its failures to BadInputException. jhdf trusts the sizes and offsets in a
     * corrupt file, and so throws many types of exception.
     */
    static <T> T translateErrors(Path file, Supplier<T> operation) {
        try {
            return operation.get();
        } catch (BadInputException e) {
            throw e;
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
            Throwable cause = e;
            while (cause.getCause() != null) {
                cause = cause.getCause();
            }
            throw new BadInputException(
                    file + " cannot be read as NWB (" + cause.getMessage() + "). It may be damaged, or compressed"
                            + " by another filter than gzip, LZF or LZ4; if so, repack it with h5repack -f GZIP=4.",
                    e);
        }
    }

    private void findSeries(@Nullable Node node, int depth, List<StreamChoice> choices) {
        if (!(node instanceof Group group) || depth > MAX_DEPTH) {
            return;
        }
        Attribute type = group.getAttribute("neurodata_type");
        if (type != null && "ElectricalSeries".equals(getFirstElement(type.getData()))) {
            boolean lowRate = group.getChild("starting_time") != null
                    && readNumberAttribute(getDataset(group, "starting_time"), "rate", 0) < Limits.MIN_SPIKE_RATE_HZ;
            String name = group.getPath().replaceAll("^/|/$", "");
            choices.add(new StreamChoice(name, !lowRate, () -> readSeries(group)));
        } else {
            group.getChildren().values().forEach(child -> findSeries(child, depth + 1, choices));
        }
    }

    private StoredRecording readSeries(Group series) {
        Dataset data = getDataset(series, "data");
        long[] shape = data.getDimensionsAsLong();
        if (shape.length < 1 || shape.length > 2) {
            throw BadInputException.broken(file, data.getPath() + " is not an array of samples by channels");
        }
        int channelCount = Limits.checkChannelCount(file, shape.length == 1 ? 1 : shape[1]);
        double[] gains = new double[channelCount];
        double[] channelConversions = series.getChild("channel_conversion") == null
                ? null
                : readNumbers(getDataset(series, "channel_conversion"), channelCount);
        Arrays.setAll(
                gains,
                c -> 1e6
                        * readNumberAttribute(data, "conversion", 1)
                        * (channelConversions == null ? 1 : channelConversions[c]));
        double zeroOffset = -1e6 * readNumberAttribute(data, "offset", 0) / gains[0];
        Samples samples = openSamples(
                data,
                channelCount,
                Math.abs(zeroOffset - Math.rint(zeroOffset)) < 0.01 && Math.abs(zeroOffset) >= 1
                        ? Math.rint(zeroOffset)
                        : zeroOffset);
        StoredRecording recording = applyTiming(series, samples);
        double clock = recording.origin().segments().get(0).clockSeconds();
        return recording
                .withProbe(readProbe(series, channelCount))
                .withGains(gains)
                .withHeader(file, Origin.after(readReferenceTime(), clock));
    }

    private Encoding getEncoding(Dataset data, double zeroOffset) {
        DataType type = data.getDataType();
        char kind = switch (type) {
            case FixedPoint fixed -> fixed.isSigned() ? 'i' : 'u';
            case FloatingPoint _ -> 'f';
            default -> '?';
        };
        SampleType sampleType = SampleType.of(kind, type.getSize())
                .orElseThrow(() -> BadInputException.broken(file, data.getPath() + " does not hold plain numbers"));
        return new Encoding(
                sampleType, ((OrderedDataType) type).getByteOrder().equals(ByteOrder.BIG_ENDIAN), zeroOffset);
    }

    private Samples openSamples(Dataset data, int channelCount, double zeroOffset) {
        long length = data.getDimensionsAsLong()[0];
        Encoding encoding = getEncoding(data, zeroOffset);
        if (data instanceof ChunkedDataset chunked) {
            return new ChunkedSamples(data.getFileAsPath(), chunked, encoding, channelCount, length);
        }
        long dataOffset = getDataAddress(data);
        if (length < 0
                || dataOffset + (double) length * channelCount * encoding.type().bytes()
                        > BinaryFile.getSize(data.getFileAsPath())) {
            throw BadInputException.broken(file, "it is truncated within " + data.getPath());
        }
        return FileSamples.ofInterleaved(data.getFileAsPath(), encoding, channelCount, length, dataOffset);
    }

    private long getDataAddress(Dataset data) {
        if (!(data instanceof ContiguousDataset contiguous) || contiguous.getDataAddress() < 0) {
            throw BadInputException.broken(
                    file, data.getPath() + " is empty, or its layout is neither contiguous nor chunked");
        }
        return contiguous.getDataAddress() + data.getHdfFile().getUserBlockSize();
    }

    private StoredRecording applyTiming(Group series, Samples samples) {
        if (series.getChild("starting_time") != null) {
            Dataset start = getDataset(series, "starting_time");
            Segment segment = new Segment(Origin.name(file), 0, samples.length(), 0, readNumbers(start, 1)[0]);
            return StoredRecording.of(
                            "nwb", file, samples, Limits.checkRateHz(file, readNumberAttribute(start, "rate", 0)))
                    .withSegments(List.of(segment));
        }
        Dataset timestamps = getDataset(series, "timestamps");
        Samples timestampSamples = openSamples(timestamps, 1, 0);
        Encoding encoding = getEncoding(timestamps, 0);
        int bytes = encoding.type().bytes();
        try (BinaryFile in = new BinaryFile(timestamps.getFileAsPath())) {
            LongToDoubleFunction clock = timestampSamples instanceof ChunkedSamples chunked
                    ? chunked::readValue
                    : t -> encoding.type()
                            .get(
                                    in.read(getDataAddress(timestamps) + t * bytes, bytes)
                                            .order(encoding.order()),
                                    0);
            long timestampCount = Math.min(timestampSamples.length(), samples.length());
            List<Segment> segments = GapDetector.findSegments(
                    file,
                    samples.length(),
                    timestampCount,
                    Limits.checkRateHz(file, estimateRateHz(clock, timestampCount)),
                    clock);
            double intervals = 0;
            double seconds = 0;
            for (Segment segment : segments) {
                long last = Math.min(timestampCount, segment.end()) - 1;
                intervals += (double) (last - segment.start());
                seconds += clock.applyAsDouble(last) - segment.clockSeconds();
            }
            double rateHz = new BigDecimal(Limits.checkRateHz(file, intervals / seconds))
                    .round(new MathContext(10))
                    .doubleValue();
            return StoredRecording.of("nwb", file, samples, rateHz).withSegments(segments);
        }
    }

    /** Estimates the rate from the mean of those initial timestamp intervals that are close to their median. */
    private static double estimateRateHz(LongToDoubleFunction clock, long timestampCount) {
        double[] times = LongStream.range(0, Math.min(timestampCount, RATE_ESTIMATION_TIMESTAMPS))
                .mapToDouble(clock)
                .toArray();
        double[] intervals = IntStream.range(1, times.length)
                .mapToDouble(i -> times[i] - times[i - 1])
                .sorted()
                .toArray();
        return 1
                / Arrays.stream(intervals)
                        .filter(interval -> Math.abs(interval / intervals[intervals.length / 2] - 1)
                                <= GapDetector.TOLERANCE_SAMPLES)
                        .average()
                        .orElse(Double.NaN);
    }

    private Probe readProbe(Group series, int channelCount) {
        Group table = (Group) hdf.getByPath("general/extracellular_ephys/electrodes");
        double[] rows = readNumbers(getDataset(series, "electrodes"), channelCount);
        int count = Limits.checkChannelCount(file, getDataset(table, "id").getSize());
        Object names = table.getChild("group_name") == null
                ? new String[count]
                : readValues(getDataset(table, "group_name"), count);
        boolean located = table.getChild("rel_x") != null && table.getChild("rel_y") != null;
        double[] x = located ? readNumbers(getDataset(table, "rel_x"), count) : new double[count];
        double[] y = located ? readNumbers(getDataset(table, "rel_y"), count) : new double[count];
        Set<List<Double>> positions = new HashSet<>();
        for (double row : rows) {
            located &= Double.isFinite(x[(int) row] + y[(int) row]);
            positions.add(List.of(x[(int) row], y[(int) row]));
        }
        located &= positions.size() > 1 || channelCount == 1;
        Map<String, Integer> groups = new HashMap<>();
        List<Probe.Contact> contacts = new ArrayList<>();
        for (int c = 0; c < channelCount; c++) {
            int row = (int) rows[c];
            int group = groups.computeIfAbsent(String.valueOf(Array.get(names, row)), name -> groups.size());
            contacts.add(new Probe.Contact(c, group, located ? x[row] : 0, located ? y[row] : 0));
        }
        return new Probe(contacts, located);
    }

    private @Nullable OffsetDateTime readReferenceTime() {
        String name =
                hdf.getChild("timestamps_reference_time") == null ? "session_start_time" : "timestamps_reference_time";
        try {
            return OffsetDateTime.parse(String.valueOf(getFirstElement(readValues(getDataset(hdf, name), 1))));
        } catch (DateTimeParseException e) {
            return null;
        }
    }

    /** Returns the dataset {@code name} of {@code group}, following a link. */
    private Dataset getDataset(Group group, String name) {
        Node node = group.getChild(name);
        if ((node instanceof Link link ? link.getTarget() : node) instanceof Dataset dataset) {
            return dataset;
        }
        throw BadInputException.broken(file, group.getPath() + " has no " + name);
    }

    private Object readValues(Dataset dataset, int count) {
        if (dataset.getSize() != count) {
            throw BadInputException.broken(
                    file, dataset.getPath() + " has " + dataset.getSize() + " values, expected " + count);
        }
        return dataset.getData();
    }

    private double[] readNumbers(Dataset dataset, int count) {
        Object data = readValues(dataset, count);
        return IntStream.range(0, count)
                .mapToDouble(i -> toDouble(data.getClass().isArray() ? Array.get(data, i) : data))
                .toArray();
    }

    private static double readNumberAttribute(Node node, String name, double defaultValue) {
        Attribute attribute = node.getAttribute(name);
        return attribute == null ? defaultValue : toDouble(getFirstElement(attribute.getData()));
    }

    /** Converts {@code number} through its shortest decimal representation, so that the float32 0.195 stays 0.195. */
    private static double toDouble(Object number) {
        return Double.parseDouble(number.toString());
    }

    private static Object getFirstElement(Object data) {
        return data.getClass().isArray() ? Array.get(data, 0) : data;
    }
}

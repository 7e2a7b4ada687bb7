package org.spikesort.io.neuralynx;

import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.BadInputException;
import org.spikesort.io.files.BinaryFile;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.files.Limits;
import org.spikesort.io.samples.Encoding;
import org.spikesort.io.samples.SampleType;
import org.spikesort.io.source.ChannelFiles;
import org.spikesort.io.source.FileSamples;
import org.spikesort.io.source.StoredRecording;
import org.spikesort.io.text.HeaderFields;

/** One Neuralynx {@code .ncs} file: a text header, then records of one channel. */
final class NcsFile {
    private static final int HEADER_BYTES = 16_384;
    private static final int RECORD_SAMPLES = 512;

    /** A record's header holds its timestamp in microseconds, channel number, sampling rate and valid sample count. */
    private static final int RECORD_HEADER_BYTES = 20;

    private static final int RECORD_BYTES = RECORD_HEADER_BYTES + 2 * RECORD_SAMPLES;
    private static final int RATE_ESTIMATION_RECORDS = 64;
    private static final Pattern FIELD = Pattern.compile("(?m)^[ \\t]*+-([A-Za-z]++)\\S*+[ \\t]++(.*)$");
    private static final Pattern OPENED = Pattern.compile("Opened.{0,20}?: (\\d+/\\d+/\\d+).{1,20}?(\\d+:\\d+:\\d+)");

    final Path path;
    private final String header;
    private final HeaderFields fields;

    NcsFile(Path path) {
        this.path = path;
        header = BinaryFile.decodeText(BinaryFile.readHead(path, HEADER_BYTES), 0, HEADER_BYTES);
        fields = new HeaderFields(path, header, FIELD);
        if (fields.getNumber("RecordSize", RECORD_BYTES) != RECORD_BYTES) {
            throw BadInputException.broken(
                    path,
                    "RecordSize is " + fields.getText("RecordSize") + ", expected the " + RECORD_BYTES
                            + " bytes of continuous data");
        }
    }

    /**
     * Returns the file's stem without a continuation suffix: a long recording continues in CSC1_0001.ncs, and so on.
     */
    String getChannelName() {
        return FileNames.getStem(path).replaceFirst("_\\d{4}$", "");
    }

    double getNominalRateHz() {
        return Limits.checkRateHz(path, fields.getNumber("SamplingFrequency"));
    }

    /**
     * Returns the rate that the timestamps imply if it differs from the nominal rate by 0.02% to 5%, else the nominal
     * rate. Old systems rounded the sampling period to whole microseconds.
     */
    double estimateRateHz() {
        double[] times = new double[(int) Math.min(countRecords(), RATE_ESTIMATION_RECORDS)];
        BinaryFile.scanRecords(
                path,
                HEADER_BYTES,
                times.length,
                RECORD_BYTES,
                RECORD_HEADER_BYTES,
                (index, in, offset) -> times[(int) index] = (double) in.getLong(offset));
        double[] intervals = IntStream.range(1, times.length)
                .mapToDouble(i -> times[i] - times[i - 1])
                .sorted()
                .toArray();
        double measuredRateHz = intervals.length < 3 ? 0 : 1e6 * RECORD_SAMPLES / intervals[intervals.length / 2];
        double relativeError = Math.abs(measuredRateHz / getNominalRateHz() - 1);
        return relativeError > 2e-4 && relativeError < 0.05 ? measuredRateHz : getNominalRateHz();
    }

    /** Returns microvolts per count: negative if the input was inverted, and NaN if the header has no gain. */
    double getGainUv() {
        return 1e6
                * fields.getNumber("ADBitVolts", Double.NaN)
                * (fields.getText("InputInverted").equalsIgnoreCase("true") ? -1 : 1);
    }

    @Nullable
    OffsetDateTime parseStartTime() {
        Matcher opened = OPENED.matcher(header);
        return opened.find()
                ? HeaderFields.parseLocalTime(opened.group(1) + " " + opened.group(2), "M/d/yyyy H:m:s")
                : HeaderFields.parseLocalTime(fields.getText("TimeCreated"), "yyyy/M/d H:m:s");
    }

    private long countRecords() {
        return (BinaryFile.getSize(path) - HEADER_BYTES) / RECORD_BYTES;
    }

    List<String> getTruncationNotes() {
        return StoredRecording.createTruncationNotes(
                path, (BinaryFile.getSize(path) - HEADER_BYTES) % RECORD_BYTES, "record");
    }

    List<ChannelFiles.Run> readRuns(double rateHz) {
        double delayMicros = fields.getText("DspDelayCompensation").equalsIgnoreCase("disabled")
                ? fields.getNumber("DspFilterDelay", 0)
                : 0;
        FileSamples samples = FileSamples.ofBlocks(
                path,
                Encoding.of(SampleType.INT16),
                1,
                countRecords() * RECORD_SAMPLES,
                HEADER_BYTES + RECORD_HEADER_BYTES,
                RECORD_SAMPLES,
                RECORD_BYTES);
        ChannelFiles.RunBuilder runs = new ChannelFiles.RunBuilder(path, samples, rateHz);
        BinaryFile.scanRecords(
                path, HEADER_BYTES, countRecords(), RECORD_BYTES, RECORD_HEADER_BYTES, (index, in, offset) -> {
                    int validSampleCount = in.getInt(offset + 16);
                    if (validSampleCount < 0 || validSampleCount > RECORD_SAMPLES) {
                        throw BadInputException.broken(
                                path,
                                "record " + index + " has a valid sample count of " + validSampleCount
                                        + ", expected 0 to " + RECORD_SAMPLES);
                    }
                    runs.addRecord(index, (in.getLong(offset) - delayMicros) / 1e6, validSampleCount);
                });
        return runs.finish();
    }
}

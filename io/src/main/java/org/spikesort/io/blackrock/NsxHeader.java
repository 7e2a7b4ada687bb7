package org.spikesort.io.blackrock;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Probe;
import org.spikesort.io.files.BinaryFile;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.files.Limits;

/**
 * The header of a Blackrock NSx file, in version 2.1, 2.2, 2.3 or 3.0.
 *
 * @param headerBytes the length of the header in bytes
 * @param timestampBytes the size of a packet's timestamp in bytes; 0 in version 2.1, which has no packets
 * @param ticksPerSecond the clock rate of the timestamps
 * @param gains microvolts per count of each channel; NaN where the files specify none
 * @param timeOrigin the wall-clock time of timestamp 0; null if unknown
 */
record NsxHeader(
        double rateHz,
        int headerBytes,
        int timestampBytes,
        double ticksPerSecond,
        double[] gains,
        Probe probe,
        @Nullable OffsetDateTime timeOrigin) {
    private static final double BASE_RATE_HZ = 30_000;
    private static final int BASIC_HEADER_BYTES = 314;
    private static final int CHANNEL_HEADER_BYTES = 66;
    private static final int NEV_BASIC_BYTES = 336;
    private static final int NEV_ENTRY_BYTES = 32;

    /** In version 2.1, higher electrode numbers are the analogue inputs. */
    private static final int LAST_ELECTRODE = 128;

    /** The electrode number of the first analogue input on Ripple systems. */
    private static final int FIRST_RIPPLE_INPUT = 10_241;

    static NsxHeader read(Path file) {
        return switch (BinaryFile.decodeText(BinaryFile.readHead(file, 8), 0, 8)) {
            case "NEURALSG" -> readVersion21(file);
            case "NEURALCD", "BRSMPGRP" -> readPacketHeader(file);
            default ->
                throw BadInputException.broken(
                        file, "it does not begin with the Blackrock NSx signature NEURALSG, NEURALCD or BRSMPGRP");
        };
    }

    private static NsxHeader readVersion21(Path file) {
        int channelCount =
                Limits.checkChannelCount(file, BinaryFile.readHead(file, 32).getInt(28));
        ByteBuffer in = BinaryFile.readHead(file, 32 + 4 * channelCount);
        Map<Integer, Double> electrodeGains = FileNames.findSibling(file, "nev")
                .map(NsxHeader::readGainsByElectrode)
                .orElse(Map.of());
        double[] gains = new double[channelCount];
        Arrays.setAll(gains, c -> electrodeGains.getOrDefault(in.getInt(32 + 4 * c), Double.NaN));
        Probe probe = Probe.unlocated(IntStream.range(0, channelCount)
                .filter(c -> in.getInt(32 + 4 * c) <= LAST_ELECTRODE)
                .toArray());
        return new NsxHeader(
                Limits.checkRateHz(file, BASE_RATE_HZ / in.getInt(24)),
                in.limit(),
                0,
                BASE_RATE_HZ,
                gains,
                probe,
                null);
    }

    /**
     * Reads microvolts per count by electrode number from the event file {@code nev}, where version 2.1 stores
     * nanovolts.
     */
    private static Map<Integer, Double> readGainsByElectrode(Path nev) {
        int entryCount = BinaryFile.readHead(nev, NEV_BASIC_BYTES).getInt(NEV_BASIC_BYTES - 4);
        Map<Integer, Double> gains = new HashMap<>();
        BinaryFile.scanRecords(
                nev,
                NEV_BASIC_BYTES,
                Math.min(entryCount, 4 * Limits.MAX_CHANNELS),
                NEV_ENTRY_BYTES,
                NEV_ENTRY_BYTES,
                (index, in, offset) -> {
                    if (BinaryFile.decodeText(in, offset, 8).equals("NEUEVWAV")) {
                        gains.put((int) in.getChar(offset + 8), in.getChar(offset + 12) / 1000.0);
                    }
                });
        return gains;
    }

    private static NsxHeader readPacketHeader(Path file) {
        int channelCount = Limits.checkChannelCount(
                file, BinaryFile.readHead(file, BASIC_HEADER_BYTES).getInt(310));
        ByteBuffer in = BinaryFile.readHead(file, BASIC_HEADER_BYTES + CHANNEL_HEADER_BYTES * channelCount);
        int major = in.get(8);
        if (major < 2 || major > 3 || in.getInt(10) != in.limit() || in.getInt(290) <= 0) {
            throw BadInputException.broken(
                    file,
                    "its major version (" + major + "), header length (" + in.getInt(10) + " bytes) or clock rate ("
                            + in.getInt(290) + " Hz) is invalid for NSx 2.2 to 3.0");
        }
        double[] gains = new double[channelCount];
        IntStream.Builder neuralChannels = IntStream.builder();
        for (int c = 0, offset = BASIC_HEADER_BYTES; c < channelCount; c++, offset += CHANNEL_HEADER_BYTES) {
            double uvPerUnit =
                    switch (BinaryFile.decodeText(in, offset + 30, 16).toLowerCase(Locale.ROOT)) {
                        case "uv", "\u00b5v" -> 1;
                        case "mv" -> 1e3;
                        case "v" -> 1e6;
                        default -> Double.NaN;
                    };
            gains[c] = uvPerUnit
                    * (in.getShort(offset + 28) - in.getShort(offset + 26))
                    / (in.getShort(offset + 24) - in.getShort(offset + 22));
            String label = BinaryFile.decodeText(in, offset + 4, 16).toLowerCase(Locale.ROOT);
            if (!label.startsWith("ainp") && in.getChar(offset + 2) < FIRST_RIPPLE_INPUT) {
                neuralChannels.add(c);
            }
        }
        double rateHz = Limits.checkRateHz(file, BASE_RATE_HZ / in.getInt(286));
        return new NsxHeader(
                rateHz,
                in.limit(),
                major == 3 ? 8 : 4,
                in.getInt(290),
                gains,
                Probe.unlocated(neuralChannels.build().toArray()),
                parseTimeOrigin(in));
    }

    /**
     * Parses a Windows SYSTEMTIME in UTC, skipping its third field, the day of the week. Returns null if it is invalid.
     */
    private static @Nullable OffsetDateTime parseTimeOrigin(ByteBuffer in) {
        try {
            return OffsetDateTime.of(
                            in.getShort(294),
                            in.getShort(296),
                            in.getShort(300),
                            in.getShort(302),
                            in.getShort(304),
                            in.getShort(306),
                            0,
                            ZoneOffset.UTC)
                    .plus(Duration.ofMillis(in.getChar(308)));
        } catch (DateTimeException e) {
            return null;
        }
    }
}

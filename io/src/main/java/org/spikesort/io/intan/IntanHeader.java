package org.spikesort.io.intan;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.spikesort.io.BadInputException;
import org.spikesort.io.files.BinaryFile;
import org.spikesort.io.files.Limits;
import org.spikesort.io.text.Text;

/**
 * The header of an Intan {@code .rhd} or {@code .rhs} file.
 *
 * @param amplifiers the enabled amplifier channels, in the order of their samples
 * @param headerBytes the length of the header in bytes
 * @param blockBytes the length of one block in the single-file layout: timestamps, amplifiers, then all other signals
 */
record IntanHeader(double rateHz, List<Amplifier> amplifiers, int headerBytes, int blockSamples, long blockBytes) {
    private static final int RHD_MAGIC = 0xC6912702;
    private static final int RHS_MAGIC = 0xD69127AC;
    private static final int MAX_HEADER_BYTES = 4 << 20;

    // Signal types. In .rhd, 4 and 5 are digital; in .rhs, 4 is an analogue output, and 5 and 6 are digital.
    private static final int AMPLIFIER = 0;
    private static final int AUXILIARY = 1;
    private static final int SUPPLY = 2;
    private static final int ANALOG_IN = 3;
    private static final int SIGNAL_TYPE_COUNT = 7;

    /** An amplifier channel. {@code port} is a zero-based index among the ports that have enabled amplifiers. */
    record Amplifier(String name, int port) {}

    static IntanHeader read(Path file) {
        try {
            return parseHeader(
                    file, BinaryFile.readHead(file, (int) Math.min(MAX_HEADER_BYTES, BinaryFile.getSize(file))));
        } catch (BufferUnderflowException e) {
            throw BadInputException.broken(file, "its header is truncated");
        }
    }

    private static IntanHeader parseHeader(Path file, ByteBuffer in) {
        int magic = in.getInt();
        if (magic != RHD_MAGIC && magic != RHS_MAGIC) {
            throw BadInputException.broken(
                    file, "it does not begin with an Intan magic number, but with 0x" + Integer.toHexString(magic));
        }
        boolean rhs = magic == RHS_MAGIC;
        int version = 100 * in.getShort() + in.getShort();
        double rateHz = Limits.checkRateHz(file, in.getFloat());
        // Skip the filter settings, the stimulation settings and three notes.
        skipBytes(in, rhs ? 60 : 36);
        for (int note = 0; note < 3; note++) {
            readString(in);
        }
        int temperatureSensorCount = !rhs && version >= 101 ? in.getChar() : 0;
        boolean hasDcAmplifiers = rhs && in.getShort() != 0;
        // Skip the board mode and the name of the reference channel.
        skipBytes(in, rhs || version >= 103 ? 2 : 0);
        if (rhs || version >= 200) {
            readString(in);
        }
        List<Amplifier> amplifiers = new ArrayList<>();
        long[] countsByType = new long[SIGNAL_TYPE_COUNT];
        for (int groupCount = in.getShort(), group = 0; group < groupCount; group++) {
            readGroup(file, in, rhs, amplifiers, countsByType);
        }
        if (amplifiers.isEmpty()) {
            throw new BadInputException(file + " has no enabled amplifier channel, so it holds nothing to sort.");
        }
        Limits.checkChannelCount(file, amplifiers.size());
        int blockSamples = rhs || version >= 200 ? 128 : 60;
        // All digital inputs are packed into one 16-bit word per sample, and so are all digital outputs.
        long fullRateWords = rhs
                ? countsByType[AMPLIFIER] * (hasDcAmplifiers ? 3 : 2)
                        + countsByType[ANALOG_IN]
                        + countsByType[4]
                        + Long.signum(countsByType[5])
                        + Long.signum(countsByType[6])
                : countsByType[AMPLIFIER]
                        + countsByType[ANALOG_IN]
                        + Long.signum(countsByType[4])
                        + Long.signum(countsByType[5]);
        long blockWords = (2 + fullRateWords) * blockSamples
                + countsByType[AUXILIARY] * (blockSamples / 4)
                + countsByType[SUPPLY]
                + temperatureSensorCount;
        return new IntanHeader(rateHz, amplifiers, in.position(), blockSamples, 2 * blockWords);
    }

    private static void readGroup(
            Path file, ByteBuffer in, boolean rhs, List<Amplifier> amplifiers, long[] countsByType) {
        readString(in);
        readString(in);
        boolean groupEnabled = in.getShort() != 0;
        int channelCount = in.getShort();
        skipBytes(in, 2);
        int port = amplifiers.isEmpty() ? 0 : amplifiers.getLast().port() + 1;
        for (int c = 0; groupEnabled && c < channelCount; c++) {
            String name = readString(in);
            readString(in);
            skipBytes(in, 4);
            int type = in.getShort();
            boolean enabled = in.getShort() != 0;
            skipBytes(in, rhs ? 22 : 20);
            if (type < 0 || type >= SIGNAL_TYPE_COUNT) {
                throw BadInputException.broken(
                        file, "channel " + Text.quote(name) + " has the unknown signal type " + type);
            }
            countsByType[type] += enabled ? 1 : 0;
            if (enabled && type == AMPLIFIER) {
                amplifiers.add(new Amplifier(name, port));
            }
        }
    }

    /** Reads a QString: its length in bytes, or -1 for null, followed by UTF-16. */
    private static String readString(ByteBuffer in) {
        int length = in.getInt();
        int start = in.position();
        skipBytes(in, length == -1 ? 0 : length);
        return StandardCharsets.UTF_16LE
                .decode(in.slice(start, in.position() - start))
                .toString();
    }

    private static void skipBytes(ByteBuffer in, int byteCount) {
        if (byteCount < 0 || byteCount > in.remaining()) {
            throw new BufferUnderflowException();
        }
        in.position(in.position() + byteCount);
    }
}

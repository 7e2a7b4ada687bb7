package org.spikesort.io.files;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.spikesort.io.BadInputException;

/** An input file with positional reads, which reports every failure as a {@link BadInputException}. */
public final class BinaryFile implements AutoCloseable {
    /** Mappings are aligned to huge pages, which is far cheaper if the kernel caches the file in them. */
    private static final long HUGE_PAGE_BYTES = 1 << 21;

    private final Path path;
    private final FileChannel channel;

    /** Opens {@code path} for reading. */
    public BinaryFile(Path path) {
        this.path = path;
        try {
            channel = FileChannel.open(path);
        } catch (IOException e) {
            throw BadInputException.unreadable(path, e);
        }
    }

    /** Returns the size of {@code file} in bytes. */
    public static long getSize(Path file) {
        try {
            return Files.size(file);
        } catch (IOException e) {
            throw BadInputException.unreadable(file, e);
        }
    }

    /** Reads the first {@code byteCount} bytes of {@code file} into a little-endian buffer. */
    public static ByteBuffer readHead(Path file, int byteCount) {
        try (BinaryFile in = new BinaryFile(file)) {
            return in.read(0, byteCount);
        }
    }

    /** Decodes up to {@code byteCount} bytes at {@code offset} as Latin-1, stopping at the first zero byte. */
    public static String decodeText(ByteBuffer buffer, int offset, int byteCount) {
        byte[] text = new byte[byteCount];
        buffer.get(offset, text);
        int length = 0;
        while (length < byteCount && text[length] != 0) {
            length++;
        }
        return new String(text, 0, length, StandardCharsets.ISO_8859_1);
    }

    /** Reads {@code byteCount} bytes at {@code position} into a little-endian buffer. */
    public ByteBuffer read(long position, int byteCount) {
        ByteBuffer buffer = ByteBuffer.allocate(byteCount).order(ByteOrder.LITTLE_ENDIAN);
        fill(buffer, position);
        return buffer;
    }

    /** Fills {@code buffer} up to its limit from file offset {@code position}, and rewinds it. */
    public void fill(ByteBuffer buffer, long position) {
        try {
            while (buffer.hasRemaining()) {
                if (channel.read(buffer, position + buffer.position()) < 0) {
                    throw BadInputException.broken(path, "it ends before byte " + (position + buffer.limit()));
                }
            }
            buffer.rewind();
        } catch (IOException e) {
            throw BadInputException.unreadable(path, e);
        }
    }

    /** Receives one record, which starts at byte {@code offset} of the buffer. */
    @FunctionalInterface
    public interface RecordVisitor {
        void visit(long index, ByteBuffer buffer, int offset);
    }

    /** Visits the first {@code headBytes} of each of {@code count} records of {@code recordBytes} each. */
    public static void scanRecords(
            Path file, long dataOffset, long count, int recordBytes, int headBytes, RecordVisitor visitor) {
        int batchSize = recordBytes > 8192 ? 1 : (1 << 17) / recordBytes;
        ByteBuffer buffer = ByteBuffer.allocateDirect((batchSize - 1) * recordBytes + headBytes);
        buffer.order(ByteOrder.LITTLE_ENDIAN);
        try (BinaryFile in = new BinaryFile(file)) {
            for (long index = 0; index < count; index += batchSize) {
                int records = (int) Math.min(batchSize, count - index);
                in.fill(
                        buffer.clear().limit((records - 1) * recordBytes + headBytes),
                        dataOffset + index * recordBytes);
                for (int r = 0; r < records; r++) {
                    visitor.visit(index + r, buffer, r * recordBytes);
                }
            }
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            throw BadInputException.unreadable(path, e);
        }
    }

    /**
     * Passes {@code byteCount} bytes at {@code position} to {@code consumer} without copying. They are memory-mapped
     * for this call only, so the file never accumulates as resident memory. The consumer must not retain the buffer.
     */
    public void withMappedBytes(long position, int byteCount, Consumer<ByteBuffer> consumer) {
        try (Arena arena = Arena.ofConfined()) {
            long size = channel.size();
            if (size < position + byteCount) {
                throw BadInputException.broken(path, "it ends before byte " + (position + byteCount));
            }
            long from = position & -HUGE_PAGE_BYTES;
            long to = Math.min(size, (position + byteCount + HUGE_PAGE_BYTES - 1) & -HUGE_PAGE_BYTES);
            consumer.accept(channel.map(MapMode.READ_ONLY, from, to - from, arena)
                    .asSlice(position - from, byteCount)
                    .asByteBuffer());
        } catch (InternalError e) {
            throw BadInputException.unreadable(
                    path, new IOException("it has been cut short, or its disk has failed", e));
        } catch (IOException e) {
            throw BadInputException.unreadable(path, e);
        }
    }
}

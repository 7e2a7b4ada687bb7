package org.spikesort.sorter;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.spikesort.io.Recording;
import org.spikesort.io.Version;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.results.RecordingSummary;
import org.spikesort.io.text.Json;
import org.spikesort.sorter.idsc.TileJournal;

/**
 * A checkpoint file that lets an interrupted sort resume. The file is a sequence of records, each with its length and
 * checksum. A later run replays them while they agree with what it computes itself, and appends from there. After an
 * I/O error the journal is disabled, and the sort continues without it.
 */
public final class Journal implements AutoCloseable, TileJournal {
    private static final byte[] MAGIC = "spikesort journal 1\n".getBytes(StandardCharsets.US_ASCII);
    private static final int RECORD_HEADER_BYTES = 8;

    private final Path file;
    private final long creationDeadlineNanos;

    /** Records that are buffered until the file is created. */
    private final List<byte[]> bufferedRecords = new ArrayList<>();

    private @Nullable FileChannel channel;
    private boolean active;

    /** The file offset after the last record that was replayed or written. */
    private long endOffset = MAGIC.length;

    private boolean replaying;
    private int replayedCount;

    private Journal(Path file, Duration delay, boolean active) {
        this.file = file;
        this.active = active;
        creationDeadlineNanos = System.nanoTime() + delay.toNanos();
    }

    /** Returns a journal that stores nothing. */
    public static Journal none() {
        return new Journal(Path.of(""), Duration.ZERO, false);
    }

    /** Opens the journal of a sort into {@code directory}. Its file is the sibling {@code <name>.journal}. */
    public static Journal beside(Path directory, Recording recording, Settings settings) {
        Path file = directory.toAbsolutePath().normalize().resolveSibling(FileNames.getName(directory) + ".journal");
        // Tests shorten the delay with this property.
        return open(file, recording, settings, Duration.ofSeconds(Integer.getInteger("spikesort.journalSeconds", 10)));
    }

    /**
     * Opens the journal of one sort. {@code file} is created only after {@code delay}, so a short sort creates none.
     */
    public static Journal open(Path file, Recording recording, Settings settings, Duration delay) {
        Journal journal = new Journal(file, delay, true);
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            journal.openFile(false);
        }
        StringBuilder identity = new StringBuilder(Version.NUMBER)
                .append(settings.byName())
                .append(Json.write(RecordingSummary.of(recording)));
        for (String name : recording.origin().files()) {
            File input = new File(name);
            identity.append(' ').append(input.length()).append(' ').append(input.lastModified());
        }
        journal.confirmRecord(identity.toString().getBytes(StandardCharsets.UTF_8));
        return journal;
    }

    /** Opens and locks the file. Disables the journal if another run holds the lock or the file is not a journal. */
    private void openFile(boolean create) {
        try {
            Files.createDirectories(FileNames.getParentDirectory(file));
            FileChannel opened = FileChannel.open(
                    file,
                    create ? StandardOpenOption.CREATE_NEW : LinkOption.NOFOLLOW_LINKS,
                    StandardOpenOption.READ,
                    StandardOpenOption.WRITE);
            channel = opened;
            if (opened.tryLock() == null) {
                close();
            } else if (opened.size() == 0) {
                writeBytes(opened, ByteBuffer.wrap(MAGIC), 0);
            } else if (Arrays.equals(readBytes(opened, 0, MAGIC.length).array(), MAGIC)) {
                replaying = true;
            } else {
                close();
            }
        } catch (IOException | OverlappingFileLockException e) {
            close();
        }
    }

    @Override
    public boolean isReplaying() {
        return replaying;
    }

    @Override
    public void confirmRecord(byte[] record) {
        long start = endOffset;
        if (!Arrays.equals(readNextRecord(), record)) {
            endOffset = start;
            appendRecord(record);
        }
    }

    @Override
    public byte @Nullable [] replayRecord() {
        byte[] record = readNextRecord();
        replayedCount += record == null ? 0 : 1;
        return record;
    }

    private byte @Nullable [] readNextRecord() {
        FileChannel in = channel;
        if (!replaying || in == null) {
            return null;
        }
        try {
            ByteBuffer header = readBytes(in, endOffset, RECORD_HEADER_BYTES);
            int length = header.getInt(0);
            if (length > 0 && length <= in.size() - endOffset - RECORD_HEADER_BYTES) {
                byte[] record =
                        readBytes(in, endOffset + RECORD_HEADER_BYTES, length).array();
                if (computeChecksum(record) == header.getInt(4)) {
                    endOffset += RECORD_HEADER_BYTES + length;
                    return record;
                }
            }
        } catch (IOException e) {
            close();
        }
        return null;
    }

    @Override
    public void appendRecord(byte[] record) {
        if (!active) {
            return;
        }
        bufferedRecords.add(record);
        if (channel == null && System.nanoTime() - creationDeadlineNanos >= 0) {
            openFile(true);
        }
        FileChannel out = channel;
        try {
            if (out != null && replaying) {
                out.truncate(endOffset);
                replaying = false;
            }
            for (int i = 0; out != null && i < bufferedRecords.size(); i++) {
                byte[] buffered = bufferedRecords.get(i);
                ByteBuffer bytes = ByteBuffer.allocate(RECORD_HEADER_BYTES + buffered.length)
                        .putInt(buffered.length)
                        .putInt(computeChecksum(buffered))
                        .put(buffered);
                writeBytes(out, bytes.flip(), endOffset);
                endOffset += bytes.limit();
            }
        } catch (IOException e) {
            close();
        }
        if (out != null) {
            bufferedRecords.clear();
        }
    }

    /** Reads {@code length} bytes at {@code position}, padded with zeros beyond the end of the file. */
    private static ByteBuffer readBytes(FileChannel in, long position, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        for (int count = 0; count >= 0 && bytes.hasRemaining(); ) {
            count = in.read(bytes, position + bytes.position());
        }
        return bytes;
    }

    private static void writeBytes(FileChannel out, ByteBuffer bytes, long position) throws IOException {
        while (bytes.hasRemaining()) {
            out.write(bytes, position + bytes.position());
        }
    }

    private static int computeChecksum(byte[] record) {
        CRC32C checksum = new CRC32C();
        checksum.update(record);
        return (int) checksum.getValue();
    }

    /** Returns the number of tiles that were replayed from an earlier run. */
    public int resumedTiles() {
        return replayedCount;
    }

    /** Deletes the file. Call this after the results have been written. */
    public void delete() {
        boolean ownsFile = channel != null;
        close();
        if (ownsFile) {
            file.toFile().delete();
        }
    }

    /** Disables the journal and keeps its file for a later run. */
    @Override
    public void close() {
        active = false;
        replaying = false;
        bufferedRecords.clear();
        try {
            if (channel != null) {
                channel.close();
            }
        } catch (IOException e) {
            // A later run checks every record, so nothing depends on a clean close.
        }
        channel = null;
    }
}

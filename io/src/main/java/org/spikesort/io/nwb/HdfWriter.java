package org.spikesort.io.nwb;

import io.jhdf.Constants;
import io.jhdf.ObjectHeader;
import io.jhdf.Superblock;
import io.jhdf.api.WritableAttributeImpl;
import io.jhdf.object.datatype.DataType;
import io.jhdf.object.message.AttributeInfoMessage;
import io.jhdf.object.message.AttributeMessage;
import io.jhdf.object.message.DataLayoutMessage;
import io.jhdf.object.message.DataSpace;
import io.jhdf.object.message.DataSpaceMessage;
import io.jhdf.object.message.DataTypeMessage;
import io.jhdf.object.message.FillValueMessage;
import io.jhdf.object.message.GroupInfoMessage;
import io.jhdf.object.message.LinkInfoMessage;
import io.jhdf.object.message.LinkMessage;
import io.jhdf.object.message.Message;
import io.jhdf.storage.HdfFileChannel;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Writes an HDF5 file from jhdf's header messages, children before parents. Each object is written immediately and
 * identified by its address, so a reference to it is plain data, and one pass suffices.
 */
final class HdfWriter implements Closeable {
    private static final int SUPERBLOCK_BYTES = 48;
    private static final int MAX_WRITE_BYTES = 1 << 20;

    private final FileChannel channel;
    private final GlobalHeap heap = new GlobalHeap(this::reserveBytes);
    private long endAddress = SUPERBLOCK_BYTES;

    HdfWriter(Path file) throws IOException {
        channel = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE);
    }

    HdfValue encodeString(String value) {
        return encodeStrings(List.of(value)).withShape();
    }

    HdfValue encodeStrings(List<String> values) {
        return HdfValue.ofStrings(values, false, heap);
    }

    HdfValue encodeAscii(String value) {
        return HdfValue.ofStrings(List.of(value), true, heap).withShape();
    }

    /** Writes a dataset, and returns its address. */
    long writeDataset(HdfValue value, Map<String, HdfValue> attributes) throws IOException {
        long startAddress = endAddress;
        for (ByteBuffer buffer : value.getBuffers()) {
            append(buffer.duplicate());
        }
        long size = endAddress - startAddress;
        long address = size == 0 ? Constants.UNDEFINED_ADDRESS : startAddress;
        return writeObject(
                List.of(
                        DataTypeMessage.create(value),
                        DataSpaceMessage.create(value.getDataSpace()),
                        FillValueMessage.NO_FILL,
                        DataLayoutMessage.ContiguousDataLayoutMessage.create(address, size)),
                attributes);
    }

    /** Writes a group with {@code members}, which maps names to object addresses, and returns its address. */
    long writeGroup(Map<String, Long> members, Map<String, HdfValue> attributes) throws IOException {
        List<Message> links = new ArrayList<>();
        new TreeMap<>(members).forEach((name, address) -> links.add(LinkMessage.create(name, address)));
        return writeGroup(links, attributes);
    }

    private long writeGroup(List<Message> links, Map<String, HdfValue> attributes) throws IOException {
        List<Message> messages =
                new ArrayList<>(List.of(GroupInfoMessage.createBasic(), LinkInfoMessage.createBasic()));
        messages.addAll(links);
        return writeObject(messages, attributes);
    }

    /**
     * Writes a group whose only member is a soft link to {@code target}. jhdf cannot create one, but can parse and
     * rewrite one.
     */
    long writeLinkGroup(String name, String target, Map<String, HdfValue> attributes) throws IOException {
        int size = 6 + name.length() + target.length();
        ByteBuffer link = HdfValue.allocate(4 + size)
                .put((byte) LinkMessage.MESSAGE_TYPE)
                .putShort((short) size)
                // Message flags 0; link version 1; link flags 8 (link type present); link type 1 (soft).
                .put(new byte[] {0, 1, 8, 1, (byte) name.length()})
                .put(name.getBytes(StandardCharsets.US_ASCII))
                .putShort((short) target.length())
                .put(target.getBytes(StandardCharsets.US_ASCII));
        HdfFileChannel storage = new HdfFileChannel(channel, new Superblock.SuperblockV2V3());
        return writeGroup(List.of(Message.readObjectHeaderV2Message(link.rewind(), storage, false)), attributes);
    }

    /** Writes the global heap and the superblock, with the group at {@code rootAddress} as the root. */
    void finish(long rootAddress) throws IOException {
        for (Map.Entry<Long, ByteBuffer> collection : heap.finishCollections().entrySet()) {
            write(collection.getValue(), collection.getKey());
        }
        write(new Superblock.SuperblockV2V3(0, rootAddress).toBuffer(endAddress), 0);
    }

    private long writeObject(List<Message> content, Map<String, HdfValue> attributes) throws IOException {
        List<Message> messages = new ArrayList<>(content);
        if (!attributes.isEmpty()) {
            messages.add(AttributeInfoMessage.create());
        }
        new TreeMap<>(attributes).forEach((name, value) -> messages.add(createAttributeMessage(name, value)));
        return append(new ObjectHeader.ObjectHeaderV2(endAddress, messages).toBuffer());
    }

    private static Message createAttributeMessage(String name, HdfValue value) {
        return AttributeMessage.create(name, new WritableAttributeImpl(name, null, 0) {
            @Override
            public DataSpace getDataSpace() {
                return value.getDataSpace();
            }

            @Override
            public DataType getDataType() {
                return value;
            }
        });
    }

    private long reserveBytes(long bytes) {
        endAddress += bytes;
        return endAddress - bytes;
    }

    private long append(ByteBuffer bytes) throws IOException {
        long address = reserveBytes(bytes.remaining());
        write(bytes, address);
        return address;
    }

    /**
     * Writes at most {@code MAX_WRITE_BYTES} per call, since a FileChannel copies the whole buffer to native memory.
     */
    private void write(ByteBuffer bytes, long address) throws IOException {
        for (int bytesWritten = 0; bytesWritten < bytes.limit(); ) {
            bytesWritten += channel.write(
                    bytes.slice(bytesWritten, Math.min(MAX_WRITE_BYTES, bytes.limit() - bytesWritten)),
                    address + bytesWritten);
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}

package org.spikesort.io.nwb;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongUnaryOperator;

/** The global heap of an HDF5 file (section III.E of its specification), which stores variable-length strings. */
final class GlobalHeap {
    private static final int COLLECTION_BYTES = 1 << 14;
    private static final int HEADER_BYTES = 16;

    private final LongUnaryOperator reserve;
    private final Map<Long, ByteBuffer> collections = new LinkedHashMap<>();
    private final Map<String, HeapId> heapIds = new HashMap<>();
    private ByteBuffer currentCollection = HdfValue.allocate(0);
    private long address;
    private int objectCount;

    private record HeapId(int length, long collection, int index) {}

    /** Creates an empty heap. {@code reserve} allocates a number of bytes in the file and returns their address. */
    GlobalHeap(LongUnaryOperator reserve) {
        this.reserve = reserve;
    }

    /** Stores {@code text}, and writes its 16-byte heap ID to {@code pointer}. */
    void putString(String text, ByteBuffer pointer) {
        HeapId heapId = heapIds.get(text);
        if (heapId == null) {
            heapId = storeObject(text.getBytes(StandardCharsets.UTF_8));
            heapIds.put(text, heapId);
        }
        pointer.putInt(heapId.length()).putLong(heapId.collection()).putInt(heapId.index());
    }

    private HeapId storeObject(byte[] text) {
        int objectBytes = HEADER_BYTES + (text.length + 7) / 8 * 8;
        if (currentCollection.remaining() < objectBytes + HEADER_BYTES) {
            int size = Math.max(COLLECTION_BYTES, objectBytes + 2 * HEADER_BYTES);
            address = reserve.applyAsLong(size);
            currentCollection = HdfValue.allocate(size)
                    .put("GCOL".getBytes(StandardCharsets.US_ASCII))
                    .putInt(1)
                    .putLong(size);
            collections.put(address, currentCollection);
            objectCount = 0;
        }
        int end = currentCollection.position() + objectBytes;
        currentCollection.putLong(++objectCount).putLong(text.length).put(text).position(end);
        return new HeapId(text.length, address, objectCount);
    }

    /** Terminates each collection with object 0, which holds the free space, and returns the collections by address. */
    Map<Long, ByteBuffer> finishCollections() {
        for (ByteBuffer collection : collections.values()) {
            int freeBytes = collection.remaining();
            collection.putLong(0).putLong(freeBytes).clear();
        }
        return collections;
    }
}

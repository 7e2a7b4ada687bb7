package org.spikesort.io.nwb;

import io.jhdf.object.datatype.DataType;
import io.jhdf.object.message.DataSpace;
import io.jhdf.storage.HdfBackingStorage;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The encoded content of an HDF5 dataset or attribute. It replaces jhdf's data types, which cannot write references,
 * variable-length strings or empty arrays.
 */
final class HdfValue extends DataType {
    /** Datatype messages, from section IV.A.2.d of the HDF5 file format specification. */
    private static final byte[] REFERENCE = {0x17, 0, 0, 0, 8, 0, 0, 0};

    private static final int STRING_BYTES = 16;
    /**
     * The maximum number of doubles per buffer. The spike times of a day-long recording exceed one buffer's capacity.
     */
    private static final int MAX_BUFFER_VALUES = 1 << 15;

    private final byte[] typeMessage;
    private final List<ByteBuffer> buffers;
    private final long[] shape;

    private HdfValue(byte[] typeMessage, ByteBuffer bytes, long... shape) {
        this(typeMessage, List.of(bytes), shape);
    }

    private HdfValue(byte[] typeMessage, List<ByteBuffer> buffers, long... shape) {
        super(typeMessage[0] & 0xF, typeMessage[4]);
        this.typeMessage = typeMessage;
        this.buffers = buffers;
        this.shape = shape;
    }

    static ByteBuffer allocate(long bytes) {
        return ByteBuffer.allocate(Math.toIntExact(bytes)).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static byte[] encodeType(Object example, boolean unsigned) {
        return DataType.fromObject(example, unsigned).toBuffer().array();
    }

    static HdfValue ofDoubles(double... values) {
        List<ByteBuffer> buffers = new ArrayList<>();
        for (long from = 0; from == 0 || from < values.length; from += MAX_BUFFER_VALUES) {
            int count = (int) Math.min(MAX_BUFFER_VALUES, values.length - from);
            ByteBuffer bytes = allocate(8L * count);
            bytes.asDoubleBuffer().put(values, (int) from, count);
            buffers.add(bytes);
        }
        return new HdfValue(encodeType(0.0, false), buffers, values.length);
    }

    static HdfValue ofFloats(float... values) {
        ByteBuffer bytes = allocate(4L * values.length);
        bytes.asFloatBuffer().put(values);
        return new HdfValue(encodeType(0f, false), bytes, values.length);
    }

    static HdfValue ofLongs(long... values) {
        return new HdfValue(encodeType(0L, false), encodeLongs(values), values.length);
    }

    /** Encodes {@code values} as uint32. NumPy promotes uint64 to float when it is combined with signed integers. */
    static HdfValue ofIndices(long... values) {
        ByteBuffer bytes = allocate(4L * values.length);
        for (long value : values) {
            bytes.putInt(Math.toIntExact(value));
        }
        return new HdfValue(encodeType(0, true), bytes.rewind(), values.length);
    }

    /** Encodes references to the objects at {@code addresses}. */
    static HdfValue ofReferences(long... addresses) {
        return new HdfValue(REFERENCE, encodeLongs(addresses), addresses.length);
    }

    /** Stores {@code values} in {@code heap}, and encodes each as its length and heap ID. */
    static HdfValue ofStrings(List<String> values, boolean ascii, GlobalHeap heap) {
        ByteBuffer bytes = allocate((long) STRING_BYTES * values.size());
        values.forEach(value -> heap.putString(value, bytes));
        byte[] type = {0x19, 1, (byte) (ascii ? 0 : 1), 0, STRING_BYTES, 0, 0, 0};
        byte[] character = encodeType((byte) 0, true);
        return new HdfValue(
                allocate(type.length + (long) character.length)
                        .put(type)
                        .put(character)
                        .array(),
                bytes.rewind(),
                values.size());
    }

    private static ByteBuffer encodeLongs(long[] values) {
        ByteBuffer bytes = allocate(8L * values.length);
        bytes.asLongBuffer().put(values);
        return bytes;
    }

    /** Returns the same values with {@code newShape}. An empty shape makes the single value a scalar. */
    HdfValue withShape(long... newShape) {
        return new HdfValue(typeMessage, buffers, newShape);
    }

    /** Returns the encoded bytes of a dataset. An attribute always has exactly one buffer. */
    List<ByteBuffer> getBuffers() {
        return buffers;
    }

    DataSpace getDataSpace() {
        Object example = shape.length == 0 ? 0 : Array.newInstance(int.class, createOnes(shape.length));
        return DataSpace.modifyDimensions(DataSpace.fromObject(example), shape);
    }

    private static int[] createOnes(int count) {
        int[] ones = new int[count];
        Arrays.fill(ones, 1);
        return ones;
    }

    @Override
    public ByteBuffer toBuffer() {
        return ByteBuffer.wrap(typeMessage);
    }

    @Override
    public ByteBuffer encodeData(@Nullable Object unused) {
        return buffers.get(0).duplicate();
    }

    @Override
    public Class<?> getJavaType() {
        return Object.class;
    }

    @Override
    public Object fillData(ByteBuffer buffer, int[] dimensions, HdfBackingStorage storage) {
        throw new UnsupportedOperationException("HdfValue is write-only");
    }
}

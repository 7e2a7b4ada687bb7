package org.spikesort.io.array;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.ToDoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.spikesort.io.BadInputException;
import org.spikesort.io.files.BinaryFile;
import org.spikesort.io.samples.Encoding;
import org.spikesort.io.samples.SampleType;

/**
 * The header of a NumPy {@code .npy} file, versions 1 to 3.
 *
 * @param type NumPy's kind and item size, such as {@code f4}
 * @param fortranOrder whether the first index varies fastest
 * @param dataOffset the byte offset of the first value
 */
public record NpyHeader(String type, boolean bigEndian, boolean fortranOrder, long[] shape, int dataOffset) {
    private static final byte[] MAGIC = {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y'};

    private static final int ALIGNMENT = 64;
    private static final int MAX_HEADER_BYTES = 1 << 16;
    private static final Pattern TYPE_PATTERN = Pattern.compile("['\"]descr['\"] *: *['\"]([<>|=])([a-zA-Z]\\d{0,3})");
    private static final Pattern ORDER_PATTERN = Pattern.compile("['\"]fortran_order['\"] *: *(True|False)");
    private static final Pattern SHAPE_PATTERN =
            Pattern.compile("['\"]shape['\"] *: *\\(((?: *+\\d{1,18}+L? *+(?:,|(?=\\)))){0,32}) *\\)");

    /** Returns whether {@code file} starts with the {@code .npy} magic bytes. */
    static boolean isNpyFile(Path file) {
        try (var in = Files.newInputStream(file)) {
            return Arrays.equals(in.readNBytes(MAGIC.length), MAGIC);
        } catch (IOException e) {
            throw BadInputException.unreadable(file, e);
        }
    }

    /** Reads the header of {@code file}. */
    public static NpyHeader read(Path file) {
        ByteBuffer prefix = BinaryFile.readHead(file, 12);
        if (!prefix.slice(0, MAGIC.length).equals(ByteBuffer.wrap(MAGIC))) {
            throw new BadInputException(file + " is not a single NumPy array. Write it with numpy.save.");
        }
        int version = prefix.get(6);
        int length = version == 1 ? prefix.getChar(8) : prefix.getInt(8);
        if (version < 1 || version > 3 || length < 0 || length > MAX_HEADER_BYTES) {
            throw BadInputException.broken(file, "its header is not that of .npy version 1, 2 or 3");
        }
        int dataOffset = length + (version == 1 ? 10 : 12);
        String header = BinaryFile.decodeText(BinaryFile.readHead(file, dataOffset), dataOffset - length, length);
        Matcher type = TYPE_PATTERN.matcher(header);
        Matcher order = ORDER_PATTERN.matcher(header);
        Matcher shape = SHAPE_PATTERN.matcher(header);
        if (!type.find() || !order.find() || !shape.find()) {
            throw BadInputException.broken(file, "its header does not describe a plain array of numbers");
        }
        long[] sizes = Pattern.compile("\\d+")
                .matcher(shape.group(1))
                .results()
                .mapToLong(size -> Long.parseLong(size.group()))
                .toArray();
        return new NpyHeader(
                type.group(2), type.group(1).equals(">"), order.group(1).equals("True"), sizes, dataOffset);
    }

    /** Returns the sample encoding of the values, and rejects a type that is no {@link SampleType}. */
    public Encoding getEncoding(Path file) {
        SampleType sampleType =
                SampleType.of(type.charAt(0), getItemBytes()).orElseThrow(() -> createUnsupportedTypeError(file));
        return new Encoding(sampleType, bigEndian, sampleType.middle());
    }

    /** Returns the number of bytes per value. */
    int getItemBytes() {
        return type.length() > 1 ? Integer.parseInt(type.substring(1)) : 0;
    }

    ByteOrder getByteOrder() {
        return bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    }

    /** Returns a function that reads one value at a buffer's position. */
    ToDoubleFunction<ByteBuffer> createDecoder(Path file) {
        return switch (type) {
            case "f8" -> ByteBuffer::getDouble;
            case "f4" -> ByteBuffer::getFloat;
            case "i8" -> bytes -> (double) bytes.getLong();
            case "i4" -> ByteBuffer::getInt;
            case "i2" -> ByteBuffer::getShort;
            case "i1", "b1" -> ByteBuffer::get;
            case "u8" ->
                bytes -> {
                    long value = bytes.getLong();
                    return (double) value + (value < 0 ? 0x1p64 : 0);
                };
            case "u4" -> bytes -> (double) Integer.toUnsignedLong(bytes.getInt());
            case "u2" -> bytes -> Short.toUnsignedInt(bytes.getShort());
            case "u1" -> bytes -> Byte.toUnsignedInt(bytes.get());
            default -> throw createUnsupportedTypeError(file);
        };
    }

    private BadInputException createUnsupportedTypeError(Path file) {
        return new BadInputException(
                file + " holds values of type " + type + ", which cannot be read. Save it with astype('float32').");
    }

    /** Returns the header bytes of a little-endian array of {@code shape} and a {@code type} such as {@code f4}. */
    public static byte[] encodeHeader(String type, long... shape) {
        StringBuilder header = new StringBuilder("{'descr': '<" + type + "', 'fortran_order': False, 'shape': (");
        for (int i = 0; i < shape.length; i++) {
            header.append(i > 0 ? ", " : "").append(shape[i]);
        }
        header.append(shape.length == 1 ? ",), }" : "), }");
        header.append(" ".repeat(Math.floorMod(-(MAGIC.length + 4 + header.length() + 1), ALIGNMENT)) + "\n");
        return ByteBuffer.allocate(MAGIC.length + 4 + header.length())
                .put(MAGIC)
                .put(new byte[] {1, 0, (byte) header.length(), 0})
                .put(header.toString().getBytes(StandardCharsets.US_ASCII))
                .array();
    }
}

package org.spikesort.io.check;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.function.DoublePredicate;
import org.spikesort.io.samples.SampleType;

/** Infers a raw file's sample type from its bytes. With the correct type, a signal spans a small part of the range. */
final class SampleTypeDetector {
    private static final int TESTED_VALUES = 2048;
    /** A prime stride, so that the tested values are spread over the chunk and over its channels. */
    static final int STRIDE = 7919;

    private static final double MIN_CONSISTENT_FRACTION = 0.97;

    private SampleTypeDetector() {}

    /** Returns another type if {@code bytes} are clearly of that type and not of {@code statedType}. */
    static Optional<SampleType> detectOtherType(SampleType statedType, ByteBuffer bytes) {
        boolean statedIsFloat = statedType == SampleType.FLOAT32 || statedType == SampleType.FLOAT64;
        SampleType detectedType = statedType;
        if (isPlausibleFloatData(SampleType.FLOAT32, bytes)) {
            detectedType = SampleType.FLOAT32;
        } else if (isPlausibleFloatData(SampleType.FLOAT64, bytes)) {
            detectedType = SampleType.FLOAT64;
        } else if (statedIsFloat
                ? computeFraction(statedType, bytes, 0, SampleTypeDetector::isPlausible) > 0.5
                : statedType.bytes() > 2 && hasSmallRange(statedType, bytes, 1 << 15)) {
            return Optional.empty();
        } else if (hasSmallRange(SampleType.INT64, bytes, 1 << 15)) {
            detectedType = SampleType.INT64;
        } else if (hasSmallRange(SampleType.INT32, bytes, 1 << 15)) {
            detectedType = statedType == SampleType.UINT32 && !crossesMidpoint(SampleType.INT32, bytes)
                    ? statedType
                    : SampleType.INT32;
        } else if (hasSmallRange(SampleType.INT16, bytes, 1 << 13)
                && excludesStatedType(SampleType.INT16, statedType, bytes)) {
            detectedType = SampleType.INT16;
        } else if (hasSmallRange(SampleType.UINT16, bytes, 1 << 13)
                && excludesStatedType(SampleType.UINT16, statedType, bytes)) {
            detectedType = SampleType.UINT16;
        } else if (statedIsFloat && computeFraction(statedType, bytes, 0, v -> v == 0 || Double.isNaN(v)) < 0.9) {
            detectedType = SampleType.INT16;
        }
        return detectedType == statedType ? Optional.empty() : Optional.of(detectedType);
    }

    /**
     * Returns whether 16-bit samples are plausible only as big-endian. Samples whose low byte is zero are merely
     * coarsely quantised.
     */
    static boolean isByteSwapped(ByteBuffer bytes) {
        return computeFraction(SampleType.INT16, bytes, 0, v -> Math.abs(v) > 1 << 13) > 0.2
                && hasSmallRange(SampleType.INT16, bytes.duplicate().order(ByteOrder.BIG_ENDIAN), 1 << 11)
                && computeFraction(SampleType.UINT16, bytes, 0, v -> v % 256 == 0) < MIN_CONSISTENT_FRACTION;
    }

    /**
     * Returns whether {@code bytes}, which are plausible as the 16-bit {@code type}, cannot be of {@code statedType}.
     */
    private static boolean excludesStatedType(SampleType type, SampleType statedType, ByteBuffer bytes) {
        return switch (statedType.bytes()) {
            case 1 ->
                type == SampleType.INT16 && computeFraction(SampleType.INT8, bytes, 0, v -> Math.abs(v) > 64) > 0.1;
            case 2 -> crossesMidpoint(type, bytes);
            default -> true;
        };
    }

    private static boolean crossesMidpoint(SampleType type, ByteBuffer bytes) {
        return computeFraction(type, bytes, 0, v -> v - type.middle() > 1) > 0.01
                && computeFraction(type, bytes, 0, v -> v - type.middle() < -1) > 0.01;
    }

    private static boolean isPlausible(double value) {
        return Math.abs(value) > 1e-12 && Math.abs(value) < 1e9;
    }

    /**
     * Returns whether {@code bytes} are plausible as the floating-point {@code type}. Integers with a large offset can
     * resemble floats, but then they also do so when shifted by two bytes.
     */
    private static boolean isPlausibleFloatData(SampleType type, ByteBuffer bytes) {
        return computeFraction(type, bytes, 0, SampleTypeDetector::isPlausible) > 0.6
                && computeFraction(type, bytes, 0, v -> v == 0 || isPlausible(v)) > MIN_CONSISTENT_FRACTION
                && computeFraction(type, bytes, 2, SampleTypeDetector::isPlausible) < 0.6;
    }

    /** Returns whether nearly all values lie within {@code bound} of the range's midpoint, and most are not at it. */
    private static boolean hasSmallRange(SampleType type, ByteBuffer bytes, double bound) {
        return computeFraction(type, bytes, 0, v -> Math.abs(v - type.middle()) < bound) > MIN_CONSISTENT_FRACTION
                && computeFraction(type, bytes, 0, v -> Math.abs(v - type.middle()) > 1) > 0.6;
    }

    private static double computeFraction(SampleType type, ByteBuffer bytes, int byteShift, DoublePredicate predicate) {
        int valueCount = (bytes.limit() - byteShift) / type.bytes();
        int matchCount = 0;
        for (long i = 0; i < TESTED_VALUES; i++) {
            matchCount +=
                    predicate.test(type.get(bytes, byteShift + (int) (i * STRIDE % valueCount) * type.bytes())) ? 1 : 0;
        }
        return (double) matchCount / TESTED_VALUES;
    }
}

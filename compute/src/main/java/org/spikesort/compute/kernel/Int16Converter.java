package org.spikesort.compute.kernel;

import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * Converts 16-bit samples to floats, more than twice as fast as the JIT-compiled scalar loop. It takes an array rather
 * than a mapped file, since a vector load from a truncated file or a failed disk would crash the JVM.
 */
public final class Int16Converter {
    private static final boolean USE_VECTORS = Kernels.BEST instanceof VectorKernels;

    private Int16Converter() {}

    /** Sets {@code out[outOffset + i] = (in[inOffset + i] ^ xorMask) - zeroLevel} for each i below {@code length}. */
    public static void convertSamples(
            short[] in, int inOffset, int length, short xorMask, float zeroLevel, float[] out, int outOffset) {
        for (int i = USE_VECTORS ? Vectors.convertSamples(in, inOffset, length, xorMask, zeroLevel, out, outOffset) : 0;
                i < length;
                i++) {
            out[outOffset + i] = (in[inOffset + i] ^ xorMask) - zeroLevel;
        }
    }

    /** A separate class, so that the Vector API is loaded only if it is available. */
    private static final class Vectors {
        private static final VectorSpecies<Short> SHORTS = ShortVector.SPECIES_128;
        private static final VectorSpecies<Float> FLOATS = FloatVector.SPECIES_256;

        /** Whether the hardware has vectors of this width. Emulated ones are slow. */
        private static final boolean HARDWARE_SUPPORTED = FloatVector.SPECIES_PREFERRED.length() >= FLOATS.length();

        /** Converts whole vectors, and returns the number of values converted. */
        static int convertSamples(
                short[] in, int inOffset, int length, short xorMask, float zeroLevel, float[] out, int outOffset) {
            int end = HARDWARE_SUPPORTED ? SHORTS.loopBound(length) : 0;
            for (int i = 0; i < end; i += SHORTS.length()) {
                ShortVector stored =
                        ShortVector.fromArray(SHORTS, in, inOffset + i).lanewise(VectorOperators.XOR, xorMask);
                ((FloatVector) stored.convertShape(VectorOperators.S2F, FLOATS, 0))
                        .sub(zeroLevel)
                        .intoArray(out, outOffset + i);
            }
            return end;
        }
    }
}

package org.spikesort.compute.signal;

/** A thread-local, reusable work array, so that processing a tile allocates no large array. */
public final class ScratchBuffer {
    @SuppressWarnings("ThreadLocalUsage") // Instances are constants.
    private final ThreadLocal<float[]> arrays = ThreadLocal.withInitial(() -> new float[0]);

    /** Returns at least {@code length} values, which are not cleared. The thread's next call reuses the array. */
    public float[] get(int length) {
        float[] array = arrays.get();
        if (array.length < length) {
            array = new float[length];
            arrays.set(array);
        }
        return array;
    }

    /** Returns a signal that is backed by the array of {@link #get}. */
    public Signal getSignal(int channelCount, int length, long start) {
        return new Signal(get(channelCount * length), channelCount, length, start);
    }
}

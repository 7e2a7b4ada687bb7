package org.spikesort.compute.kernel;

/** Calls the most used kernels on small arrays, often enough for the JIT to compile them. */
final class JitWarmupThread extends Thread {
    private static final int CALL_COUNT = 6000;

    JitWarmupThread() {
        super("spikesort-warm-up");
        setDaemon(true);
    }

    @Override
    public void run() {
        Kernels kernels = Kernels.BEST;
        float[] zeros = new float[64];
        float[] ones = new float[64];
        ones[17] = 1;
        int[] offsets = {0, 1};
        for (int i = 0; i < CALL_COUNT; i++) {
            kernels.dot(ones, 0, ones, 0, 16 + i % 2);
            kernels.findFirstAbove(ones, 0, 16 + i % 16, 0);
        }
        for (int i = 0; i < CALL_COUNT; i++) {
            kernels.combineRows(zeros, 0, 40 + i % 2, zeros, 0, offsets, ones, 0, 2);
            kernels.addScaled(zeros, 0, 16 + i % 2, zeros, 0, 1);
        }
    }
}

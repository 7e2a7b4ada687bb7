package org.spikesort.jobs;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.spikesort.io.results.ResultTables;
import org.spikesort.io.source.Decoder;
import org.spikesort.io.text.CsvWriter;
import org.spikesort.sorter.LiveSorter;
import org.spikesort.sorter.LiveSorter.Spike;
import org.spikesort.sorter.SortModel;

/** Sorts a stream of raw samples and writes each row of {@code spikes.csv} as soon as its spike is decided. */
public final class StreamJob {
    private static final int BUFFER_BYTES = 1 << 16;

    private StreamJob() {}

    /**
     * Sorts interleaved frames until the end of {@code in}. The CSV header is written after the JIT warm-up.
     *
     * @return the number of bytes after the last complete frame
     */
    public static int sort(SortModel model, double latencyMs, InputStream in, OutputStream out) throws IOException {
        SortModel.Rig format = model.rig();
        List<Spike> spikes = new ArrayList<>();
        LiveSorter sorter = new LiveSorter(model, latencyMs, spikes::add);
        LiveSorter.warmUp(model, latencyMs);
        CsvWriter csv = ResultTables.openSpikeTable(out, "unit");
        csv.flush();
        int sampleBytes = format.encoding().type().bytes();
        int frameBytes = format.channels() * sampleBytes;
        Decoder decoder = new Decoder(
                format.encoding(),
                frameBytes,
                sampleBytes,
                IntStream.range(0, format.channels()).toArray());
        byte[] bytes = new byte[BUFFER_BYTES + frameBytes];
        float[] frames = new float[bytes.length / sampleBytes];
        int bufferedBytes = 0;
        for (int readBytes; (readBytes = in.read(bytes, bufferedBytes, bytes.length - bufferedBytes)) >= 0; ) {
            int frameCount = (bufferedBytes + readBytes) / frameBytes;
            decoder.decode(ByteBuffer.wrap(bytes), 0, frameCount, frames, 0, format.channels());
            bufferedBytes += readBytes - frameCount * frameBytes;
            System.arraycopy(bytes, frameCount * frameBytes, bytes, 0, bufferedBytes);
            sorter.accept(frames, frameCount);
            writeSpikes(spikes, format.rateHz(), csv);
        }
        sorter.finish();
        writeSpikes(spikes, format.rateHz(), csv);
        return bufferedBytes;
    }

    private static void writeSpikes(List<Spike> spikes, double rateHz, CsvWriter csv) throws IOException {
        for (Spike spike : spikes) {
            ResultTables.writeSpike(
                    csv, spike.unit(), spike.sample(), spike.sample() / rateHz, spike.amplitude(), spike.probability());
        }
        csv.flush();
        spikes.clear();
    }
}

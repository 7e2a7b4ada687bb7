package org.spikesort.io.neuroscope;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.IntStream;
import org.spikesort.io.Recording;
import org.spikesort.io.files.AtomicOutput;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.samples.SampleType;

/** Writes a recording as interleaved int16, with a NeuroScope {@code .xml} beside it. */
public final class DatWriter {
    private static final int TILE_VALUES = 1 << 18;

    private DatWriter() {}

    /**
     * Writes every channel of {@code recording} to {@code dat} in ADC counts, rounded and clipped to int16, replacing
     * existing files. The channel groups are written to the {@code .xml}.
     */
    public static void write(Recording recording, Path dat) {
        int[] channels = IntStream.range(0, recording.channels()).toArray();
        double gain = recording.uvPerCount().orElse(Double.NaN);
        NeuroscopeXml xml =
                new NeuroscopeXml(channels.length, recording.rateHz(), SampleType.INT16, gain, 0, recording.probe());
        AtomicOutput.write(dat, path -> {
            writeSamples(recording, channels, path);
            AtomicOutput.write(getXmlPath(dat), xmlPath -> Files.writeString(xmlPath, xml.toXml()));
        });
    }

    /** Returns the path of the parameter file that describes {@code dat}. */
    public static Path getXmlPath(Path dat) {
        return FileNames.withExtension(dat, "xml");
    }

    private static void writeSamples(Recording recording, int[] channels, Path file) throws IOException {
        int tileFrames = Math.max(1, TILE_VALUES / channels.length);
        float[] values = new float[tileFrames * channels.length];
        short[] counts = new short[values.length];
        ByteBuffer bytes = ByteBuffer.allocateDirect(2 * values.length).order(ByteOrder.LITTLE_ENDIAN);
        try (FileChannel out = FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            for (long start = 0; start < recording.samples(); start += tileFrames) {
                int frameCount = (int) Math.min(tileFrames, recording.samples() - start);
                int valueCount = frameCount * channels.length;
                recording.read(start, frameCount, channels, values, 0);
                for (int i = 0; i < valueCount; i++) {
                    counts[i] = (short) Math.clamp(Math.round(values[i]), Short.MIN_VALUE, Short.MAX_VALUE);
                }
                bytes.clear().limit(2 * valueCount).asShortBuffer().put(counts, 0, valueCount);
                while (bytes.hasRemaining()) {
                    out.write(bytes);
                }
            }
        }
    }
}

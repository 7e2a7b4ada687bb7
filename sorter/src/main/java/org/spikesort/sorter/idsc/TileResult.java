package org.spikesort.sorter.idsc;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.spikesort.io.MaskedSpan;
import org.spikesort.models.sequence.inference.Activation;
import org.spikesort.models.sequence.inference.InferenceResult;
import org.spikesort.models.sequence.inference.InferenceResult.TemplatePair;

/** The inference result of one tile. It is encoded only for the {@link TileJournal} and for transfer from a worker. */
@SuppressWarnings("ArrayRecordComponent")
record TileResult(InferenceResult inference, List<MaskedSpan> maskedSpans, float noiseRatio, int[] faultyChannels)
        implements Serializable {
    private static final List<MaskedSpan.Reason> REASONS = List.of(MaskedSpan.Reason.values());

    private record SerialForm(
            @SuppressWarnings("ArrayRecordComponent") byte[] bytes) implements Serializable {
        private Object readResolve() {
            return decode(bytes);
        }
    }

    private Object writeReplace() {
        return new SerialForm(encode());
    }

    byte[] encode() {
        List<List<Activation>> lists =
                List.of(inference.spikes(), inference.refractorySuppressed(), inference.alternatives());
        int byteCount = 8
                + 4 * faultyChannels.length
                + 17 * maskedSpans.size()
                + 4
                + 8 * inference.ambiguities().size();
        for (List<Activation> activations : lists) {
            byteCount += 4 + 20 * activations.size();
        }
        ByteBuffer out = ByteBuffer.allocate(byteCount).putFloat(noiseRatio).putInt(faultyChannels.length);
        Arrays.stream(faultyChannels).forEach(out::putInt);
        for (List<Activation> activations : lists) {
            out.putInt(activations.size());
            for (Activation activation : activations) {
                out.putInt(activation.template())
                        .putDouble(activation.time())
                        .putFloat(activation.amplitude())
                        .putFloat(activation.probability());
            }
        }
        out.putInt(inference.ambiguities().size());
        for (TemplatePair pair : inference.ambiguities()) {
            out.putInt(pair.first()).putInt(pair.second());
        }
        for (MaskedSpan span : maskedSpans) {
            out.putLong(span.start()).putLong(span.end()).put((byte) REASONS.indexOf(span.reason()));
        }
        return out.array();
    }

    static TileResult decode(byte[] record) {
        ByteBuffer in = ByteBuffer.wrap(record);
        float noiseRatio = in.getFloat();
        int[] faultyChannels = new int[in.getInt()];
        Arrays.setAll(faultyChannels, _ -> in.getInt());
        TileResult result = new TileResult(
                new InferenceResult(
                        decodeActivations(in), decodeActivations(in), decodeActivations(in), new ArrayList<>()),
                new ArrayList<>(),
                noiseRatio,
                faultyChannels);
        for (int remainingCount = in.getInt(); remainingCount > 0; remainingCount--) {
            result.inference.ambiguities().add(new TemplatePair(in.getInt(), in.getInt()));
        }
        while (in.hasRemaining()) {
            result.maskedSpans.add(new MaskedSpan(in.getLong(), in.getLong(), REASONS.get(in.get())));
        }
        return result;
    }

    private static List<Activation> decodeActivations(ByteBuffer in) {
        List<Activation> activations = new ArrayList<>();
        for (int remainingCount = in.getInt(); remainingCount > 0; remainingCount--) {
            activations.add(new Activation(in.getInt(), in.getDouble(), in.getFloat(), in.getFloat()));
        }
        return activations;
    }
}

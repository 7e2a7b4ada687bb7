package org.spikesort.sorter.preprocessing;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.spikesort.compute.signal.Signal;
import org.spikesort.filters.noise.ArtefactDetector.Artefact;
import org.spikesort.filters.noise.ArtefactDetector.Kind;
import org.spikesort.io.MaskedSpan;
import org.spikesort.io.MaskedSpan.Reason;
import org.spikesort.io.Span;
import org.spikesort.io.Spans;
import org.spikesort.models.sequence.inference.TileConditions.SuspectSpan;

/** Zeroes the gaps, excluded spans and possible artefacts of one preprocessed signal. Spans count recording samples. */
final class SpanMasker {
    private final Signal signal;
    private final int decimation;
    private final List<MaskedSpan> maskedSpans = new ArrayList<>();
    private final List<Span> invalidSpans;
    private final List<Artefact> artefacts = new ArrayList<>();

    SpanMasker(Signal signal, int decimation, List<Span> excludedSpans) {
        this.signal = signal;
        this.decimation = decimation;
        invalidSpans = new ArrayList<>(excludedSpans);
    }

    void addGap(Span gap) {
        invalidSpans.add(gap);
        maskedSpans.add(new MaskedSpan(gap.start(), gap.end(), Reason.MISSING_DATA));
    }

    /** Adds {@code detected}, which are in time order, joining those that overlap. */
    void addArtefacts(List<Artefact> detected) {
        for (Artefact artefact : detected) {
            if (artefacts.isEmpty() || artefacts.getLast().end() < artefact.start()) {
                artefacts.add(artefact);
            } else {
                Artefact last = artefacts.removeLast();
                Kind kind = last.kind().compareTo(artefact.kind()) < 0 ? last.kind() : artefact.kind();
                artefacts.add(new Artefact(last.start(), artefact.end(), kind));
            }
        }
    }

    /** Zeroes all spans, and returns the artefacts that overlap no invalid data, with their previous values. */
    List<SuspectSpan> zeroSpans() {
        long firstSample = signal.start() * decimation;
        long endSample = firstSample + (long) signal.length() * decimation;
        List<Span> invalid = Spans.union(invalidSpans, firstSample, endSample);
        List<Span> zeroed = new ArrayList<>(invalid);
        List<SuspectSpan> suspects = new ArrayList<>();
        for (Artefact artefact : artefacts) {
            Span span = new Span(
                    Math.max(firstSample, artefact.start() * decimation),
                    Math.min(endSample, artefact.end() * decimation));
            zeroed.add(span);
            Reason reason = artefact.kind() == Kind.SUSTAINED ? Reason.SUSTAINED_ARTEFACT : Reason.PULSE_ARTEFACT;
            maskedSpans.add(new MaskedSpan(span.start(), span.end(), reason));
            if (Spans.covered(invalid, span.start(), span.end()) == 0) {
                int length = (int) (span.end() - span.start()) / decimation;
                Signal samples = Signal.zeros(signal.channelCount(), length, span.start() / decimation);
                signal.copyTo((int) (samples.start() - signal.start()), samples, 0, length);
                suspects.add(new SuspectSpan(samples, artefact.kind() == Kind.SPIKE_SHAPED_PULSE));
            }
        }
        for (Span span : zeroed) {
            int from = (int) (span.start() - firstSample) / decimation;
            int to = (int) (span.end() - firstSample + decimation - 1) / decimation;
            for (int c = 0; c < signal.channelCount(); c++) {
                Arrays.fill(signal.values(), signal.indexOf(c, from), signal.indexOf(c, to), 0);
            }
        }
        return suspects;
    }

    /** Returns the gaps and, after {@link #zeroSpans}, the artefacts. */
    List<MaskedSpan> getMaskedSpans() {
        return maskedSpans;
    }
}

package org.spikesort.io;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.spikesort.io.MaskedSpan.Reason.MISSING_DATA;
import static org.spikesort.io.MaskedSpan.Reason.PULSE_ARTEFACT;

import java.util.List;
import org.junit.jupiter.api.Test;

class MaskedSpanTest {
    @Test
    void mergesTouchingSpansOfEqualReasonAndClipsThem() {
        List<MaskedSpan> spans = List.of(
                new MaskedSpan(10, 20, PULSE_ARTEFACT),
                new MaskedSpan(20, 120, MISSING_DATA),
                new MaskedSpan(-5, 10, PULSE_ARTEFACT));
        assertEquals(
                List.of(new MaskedSpan(0, 20, PULSE_ARTEFACT), new MaskedSpan(20, 100, MISSING_DATA)),
                MaskedSpan.mergeByReason(spans, 100));
    }
}

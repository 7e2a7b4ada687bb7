package org.spikesort.sorter.curation;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class PhyImporterTest {
    @Test
    void keepsStoredReasonOnlyIfItImpliesTheLabel() {
        assertEquals("few_spikes", PhyImporter.selectLabelReason("mua", "few_spikes"));
        assertEquals("", PhyImporter.selectLabelReason("good", "few_spikes"));
        assertEquals("imported", PhyImporter.selectLabelReason("mua", "periodic"));
        assertEquals("imported", PhyImporter.selectLabelReason("mua", ""));
        assertEquals("imported", PhyImporter.selectLabelReason("unsorted", ""));
    }
}

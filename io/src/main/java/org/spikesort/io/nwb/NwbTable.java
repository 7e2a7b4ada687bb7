package org.spikesort.io.nwb;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/** Writes an NWB DynamicTable, column by column. */
final class NwbTable {
    private static final String COMMON_NAMESPACE = "hdmf-common";

    private final HdfWriter out;
    private final List<String> columnNames = new ArrayList<>();
    private final Map<String, Long> members = new HashMap<>();

    NwbTable(HdfWriter out, int rowCount) throws IOException {
        this.out = out;
        long[] ids = new long[rowCount];
        Arrays.setAll(ids, row -> row);
        members.put(
                "id",
                out.writeDataset(
                        HdfValue.ofLongs(ids), createTypeAttributes(out, COMMON_NAMESPACE, "ElementIdentifiers", "")));
    }

    /**
     * Returns the attributes that declare an object's NWB {@code type}, with {@code description} unless it is empty.
     */
    static Map<String, HdfValue> createTypeAttributes(
            HdfWriter out, String namespace, String type, String description) {
        Map<String, HdfValue> attributes = new HashMap<>();
        attributes.put("namespace", out.encodeString(namespace));
        attributes.put("neurodata_type", out.encodeString(type));
        attributes.put("object_id", out.encodeString(generateId()));
        if (!description.isEmpty()) {
            attributes.put("description", out.encodeString(description));
        }
        return attributes;
    }

    /** Generates a version 4 UUID. {@link UUID#randomUUID} would initialise the security providers, which is slow. */
    static String generateId() {
        Random random = ThreadLocalRandom.current();
        return new UUID((random.nextLong() & ~0xF000L) | 0x4000L, (random.nextLong() >>> 2) | Long.MIN_VALUE)
                .toString();
    }

    void writeColumn(String name, String description, HdfValue values) throws IOException {
        writeColumn(name, description, values, Map.of());
    }

    /**
     * Writes a column with {@code extraAttributes}. If they include {@code table}, the values are row indices of that
     * table.
     */
    void writeColumn(String name, String description, HdfValue values, Map<String, HdfValue> extraAttributes)
            throws IOException {
        String type = extraAttributes.containsKey("table") ? "DynamicTableRegion" : "VectorData";
        Map<String, HdfValue> attributes = createTypeAttributes(out, COMMON_NAMESPACE, type, description);
        attributes.putAll(extraAttributes);
        columnNames.add(name);
        members.put(name, out.writeDataset(values, attributes));
    }

    /** Makes the column {@code name} ragged: {@code ends[r]} is the exclusive end index of the values of row r. */
    void writeIndex(String name, long[] ends) throws IOException {
        Map<String, HdfValue> attributes =
                createTypeAttributes(out, COMMON_NAMESPACE, "VectorIndex", "Where each row of " + name + " ends.");
        attributes.put(
                "target",
                HdfValue.ofReferences(Objects.requireNonNull(members.get(name))).withShape());
        members.put(name + "_index", out.writeDataset(HdfValue.ofIndices(ends), attributes));
    }

    /** Writes the table as {@code type} of NWB's core namespace, and returns its address. */
    long finish(String type, String description) throws IOException {
        Map<String, HdfValue> attributes = createTypeAttributes(out, "core", type, description);
        attributes.put("colnames", out.encodeStrings(columnNames));
        return out.writeGroup(members, attributes);
    }
}

package org.spikesort.io.probe;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Probe;
import org.spikesort.io.files.AtomicOutput;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.text.Json;
import org.spikesort.io.text.Text;

/** Reads and writes ProbeInterface's {@code .json} format. Each shank of each probe is a group. */
public final class ProbeInterface {
    private ProbeInterface() {}

    /** Returns the path at which the probe of {@code sampleFile} is found without {@code --probe}. */
    public static Path getSidecarPath(Path sampleFile) {
        return FileNames.withExtension(sampleFile, "probe.json");
    }

    static ProbeBuilder read(Path file, Json root) {
        ProbeBuilder builder = new ProbeBuilder(file);
        List<Json> probes = root.get("probes").asList();
        for (int p = 0; p < probes.size(); p++) {
            Json probe = probes.get(p);
            if (probe.get("device_channel_indices").isPresent()
                    != probes.get(0).get("device_channel_indices").isPresent()) {
                throw BadInputException.broken(file, "only some of its probes have device_channel_indices");
            }
            addProbe(file, probe, p, builder);
        }
        return builder;
    }

    private static void addProbe(Path file, Json probe, int probeIndex, ProbeBuilder builder) {
        String unit = probe.get("si_units").asText("um").toLowerCase(Locale.ROOT);
        double scale = switch (unit) {
            case "um", "\u00b5m" -> 1;
            case "mm" -> 1e3;
            case "m" -> 1e6;
            default -> throw BadInputException.broken(file, "si_units is " + Text.quote(unit) + ", not um, mm or m");
        };
        List<double[]> positions = new ArrayList<>();
        for (Json position : probe.get("contact_positions").asList()) {
            List<Json> coordinates = position.asList();
            if (coordinates.size() < 2 || coordinates.size() > 3) {
                throw BadInputException.broken(file, "a contact's position has " + coordinates.size() + " coordinates");
            }
            positions.add(new double[] {
                coordinates.get(0).asNumber(),
                coordinates.get(1).asNumber(),
                coordinates.size() > 2 ? coordinates.get(2).asNumber() : 0
            });
        }
        int droppedAxis = findFlattestAxis(positions);
        List<Json> channels = getContactValues(file, probe, "device_channel_indices", positions.size());
        List<Json> shanks = getContactValues(file, probe, "shank_ids", positions.size());
        for (int i = 0; i < positions.size(); i++) {
            String group =
                    probeIndex + "/" + (shanks.isEmpty() ? "" : shanks.get(i).asText(""));
            double x = scale * positions.get(i)[droppedAxis == 0 ? 1 : 0];
            double y = scale * positions.get(i)[droppedAxis == 2 ? 1 : 2];
            if (channels.isEmpty()) {
                builder.addUnwired(group, x, y);
            } else if (channels.get(i).asInt() != -1) {
                builder.addContact(channels.get(i).asInt(), group, x, y);
            }
        }
    }

    /** Returns the axis along which {@code positions} have the smallest extent; the last such axis on a tie. */
    private static int findFlattestAxis(List<double[]> positions) {
        int flattest = 2;
        double minExtent = Double.POSITIVE_INFINITY;
        for (int axis = 2; axis >= 0; axis--) {
            double low = Double.POSITIVE_INFINITY;
            double high = Double.NEGATIVE_INFINITY;
            for (double[] position : positions) {
                low = Math.min(low, position[axis]);
                high = Math.max(high, position[axis]);
            }
            if (high - low < minExtent) {
                minExtent = high - low;
                flattest = axis;
            }
        }
        return flattest;
    }

    /** Returns the list {@code key}, which must have {@code contactCount} entries; empty if it is absent. */
    static List<Json> getContactValues(Path file, Json probe, String key, int contactCount) {
        List<Json> values = probe.get(key).isPresent() ? probe.get(key).asList() : List.of();
        if (!values.isEmpty() && values.size() != contactCount) {
            throw BadInputException.broken(
                    file, key + " has " + values.size() + " entries for " + contactCount + " contacts");
        }
        return values;
    }

    /**
     * Writes a {@code probe} that has positions to {@code file}, with its groups as shanks. Replaces an existing file.
     */
    public static void write(Probe probe, Path file) {
        List<Probe.Contact> contacts = probe.contacts();
        int count = contacts.size();
        Map<String, Object> json = new LinkedHashMap<>();
        json.put("ndim", 2);
        json.put("si_units", "um");
        json.put("annotations", Map.of());
        json.put("contact_annotations", Map.of());
        json.put(
                "contact_positions",
                contacts.stream().map(c -> List.of(c.xUm(), c.yUm())).toList());
        json.put("contact_plane_axes", Collections.nCopies(count, List.of(List.of(1, 0), List.of(0, 1))));
        json.put("contact_shapes", Collections.nCopies(count, "circle"));
        json.put("contact_shape_params", Collections.nCopies(count, Map.of("radius", 5)));
        json.put("device_channel_indices", probe.channels());
        json.put(
                "shank_ids",
                contacts.stream().map(c -> Integer.toString(c.group())).toList());
        Map<String, Object> root = new LinkedHashMap<>();
        root.put("specification", "probeinterface");
        root.put("version", "0.3.2");
        root.put("probes", List.of(json));
        AtomicOutput.write(file, path -> Files.writeString(path, Json.write(root) + "\n"));
    }
}

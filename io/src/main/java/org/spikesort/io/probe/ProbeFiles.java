package org.spikesort.io.probe;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.spikesort.io.BadInputException;
import org.spikesort.io.files.BinaryFile;
import org.spikesort.io.files.FileNames;
import org.spikesort.io.files.Limits;
import org.spikesort.io.source.StoredRecording;
import org.spikesort.io.text.Json;
import org.spikesort.io.text.PythonLiteralParser;
import org.spikesort.io.text.Table;
import org.spikesort.io.text.TextLimits;
import us.hebi.matlab.mat.format.Mat5;
import us.hebi.matlab.mat.format.Mat5File;
import us.hebi.matlab.mat.types.MatFile;
import us.hebi.matlab.mat.types.Matrix;

/** Reads the geometry of a probe from a file: ProbeInterface, {@code .prb}, a Kilosort map or a table. */
public final class ProbeFiles {
    private static final String[] X_COLUMN_NAMES = {"x", "x_um", "xcoords", "xc", "xpos", "x_position", "rel_x"};
    private static final String[] Y_COLUMN_NAMES = {"y", "y_um", "ycoords", "yc", "ypos", "y_position", "rel_y"};
    private static final String[] CHANNEL_COLUMN_NAMES = {
        "channel", "channels", "ch", "chan", "channel_index", "device_channel_indices"
    };
    private static final String[] GROUP_COLUMN_NAMES = {"group", "shank", "shank_id", "shank_ids", "tetrode", "kcoords"
    };

    private ProbeFiles() {}

    /**
     * Returns {@code recording} with the probe from {@code file}. If the file states no channels, its contacts are
     * assigned to the neural channels in order.
     */
    public static StoredRecording apply(StoredRecording recording, Path file) {
        ProbeBuilder builder = switch (FileNames.getExtension(file)) {
            case "json" -> readJson(file);
            case "prb" -> readPrb(file);
            case "mat" -> readMat(file);
            default -> readTable(file);
        };
        String note =
                file.getFileName() + " does not say which channel each contact is on, so they were taken in order."
                        + " A library's probe needs its wiring (device_channel_indices).";
        return recording
                .withProbe(builder.buildProbe(recording.probe(), recording.channels()))
                .withHeader(file, null)
                .withNotes(
                        builder.isWired() || !FileNames.getExtension(file).equals("json") ? List.of() : List.of(note));
    }

    /** Reads ProbeInterface JSON, or a Kilosort 4 map, whose channels are zero-based. */
    private static ProbeBuilder readJson(Path file) {
        Json root = Json.read(file);
        return root.get("chanMap").isPresent()
                ? readKilosortMap(file, root, root.get("chanMap"), 0, "xc", "yc")
                : ProbeInterface.read(file, root);
    }

    private static ProbeBuilder readPrb(Path file) {
        ProbeBuilder builder = new ProbeBuilder(file);
        PythonLiteralParser.parse(file).get("channel_groups").asMap().forEach((group, content) -> {
            Json geometry = content.get("geometry");
            List<Json> positionList = geometry.isList() ? geometry.asList() : List.of();
            Map<String, Json> positionsByChannel =
                    geometry.isPresent() && !geometry.isList() ? geometry.asMap() : Map.of();
            List<Json> channels = content.get("channels").asList();
            for (int i = 0; i < channels.size(); i++) {
                int channel = channels.get(i).asInt();
                Json position = positionList.size() == channels.size()
                        ? positionList.get(i)
                        : positionsByChannel.get(Integer.toString(channel));
                if (positionList.isEmpty() && positionsByChannel.isEmpty()) {
                    builder.addUnlocated(channel, group);
                } else if (position == null || position.asList().size() < 2) {
                    throw BadInputException.broken(file, "its geometry has no x and y for channel " + channel);
                } else {
                    builder.addContact(
                            channel,
                            group,
                            position.asList().get(0).asNumber(),
                            position.asList().get(1).asNumber());
                }
            }
        });
        return builder;
    }

    private static ProbeBuilder readMat(Path file) {
        if (BinaryFile.decodeText(BinaryFile.readHead(file, 10), 0, 10).equals("MATLAB 7.3")) {
            throw new BadInputException(file + " is a MAT-file of version 7.3. Save the map again with -v7.");
        }
        TextLimits.checkFileSize(file);
        Map<String, List<Double>> variables = new HashMap<>();
        try (Mat5File mat = Mat5.readFromFile(file.toFile())) {
            for (MatFile.Entry entry : mat.getEntries()) {
                if (entry.getValue() instanceof Matrix matrix && matrix.getNumElements() <= Limits.MAX_CHANNELS) {
                    variables.put(
                            entry.getName(),
                            IntStream.range(0, matrix.getNumElements())
                                    .mapToObj(matrix::getDouble)
                                    .toList());
                }
            }
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            // The library allocates the sizes that a corrupt file states, without validating them.
            throw BadInputException.broken(file, "it is not a MAT-file that can be read (" + e.getMessage() + ")");
        }
        Json root = Json.of(file, variables);
        boolean zeroBased =
                !root.get("chanMap").isPresent() && root.get("chanMap0ind").isPresent();
        return readKilosortMap(
                file, root, root.get(zeroBased ? "chanMap0ind" : "chanMap"), zeroBased ? 0 : 1, "xcoords", "ycoords");
    }

    private static ProbeBuilder readKilosortMap(
            Path file, Json root, Json map, int firstChannel, String xName, String yName) {
        List<Json> channels = map.asList();
        List<Json> x = ProbeInterface.getContactValues(file, root, xName, channels.size());
        List<Json> y = ProbeInterface.getContactValues(file, root, yName, channels.size());
        List<Json> connected = ProbeInterface.getContactValues(file, root, "connected", channels.size());
        List<Json> shanks = ProbeInterface.getContactValues(
                file, root, root.get("kcoords").isPresent() ? "kcoords" : "shankInd", channels.size());
        if (x.isEmpty() || y.isEmpty()) {
            throw BadInputException.broken(file, "it has no " + xName + " or no " + yName);
        }
        ProbeBuilder builder = new ProbeBuilder(file);
        for (int i = 0; i < channels.size(); i++) {
            if (connected.isEmpty() || connected.get(i).asNumber() != 0) {
                builder.addContact(
                        channels.get(i).asInt() - firstChannel,
                        shanks.isEmpty() ? "" : shanks.get(i).asText(),
                        x.get(i).asNumber(),
                        y.get(i).asNumber());
            }
        }
        return builder;
    }

    private static ProbeBuilder readTable(Path file) {
        TextLimits.checkFileSize(file);
        Table table =
                Table.open(file, List.of(X_COLUMN_NAMES, Y_COLUMN_NAMES, CHANNEL_COLUMN_NAMES, GROUP_COLUMN_NAMES));
        if (!table.hasHeader() && table.getColumnCount() != 2) {
            throw new BadInputException(
                    file + " has " + table.getColumnCount() + " columns and no header, so their meaning is unknown."
                            + " Add a header that names x and y, and perhaps channel and group.");
        }
        int channelColumn = table.findColumn(CHANNEL_COLUMN_NAMES);
        int groupColumn = table.findColumn(GROUP_COLUMN_NAMES);
        boolean located = channelColumn < 0
                || groupColumn < 0
                || table.findColumn(X_COLUMN_NAMES) >= 0
                || table.findColumn(Y_COLUMN_NAMES) >= 0;
        int xColumn = !table.hasHeader() ? 0 : located ? table.requireColumn(X_COLUMN_NAMES) : -1;
        int yColumn = !table.hasHeader() ? 1 : located ? table.requireColumn(Y_COLUMN_NAMES) : -1;
        ProbeBuilder builder = new ProbeBuilder(file);
        table.forEach(row -> {
            String groupName = groupColumn < 0
                    ? ""
                    : row.getText(groupColumn).toLowerCase(Locale.ROOT).replaceFirst("[.,]0*$", "");
            int channel = channelColumn < 0 ? 0 : Math.clamp(row.getLong(channelColumn), -2, Limits.MAX_CHANNELS);
            if (channelColumn < 0) {
                builder.addUnwired(groupName, row.getNumber(xColumn), row.getNumber(yColumn));
            } else if (channel != -1 && located) {
                builder.addContact(channel, groupName, row.getNumber(xColumn), row.getNumber(yColumn));
            } else if (channel != -1) {
                builder.addUnlocated(channel, groupName);
            }
        });
        return builder;
    }
}

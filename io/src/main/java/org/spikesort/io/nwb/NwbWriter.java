package org.spikesort.io.nwb;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Origin;
import org.spikesort.io.Probe;
import org.spikesort.io.Sorting;
import org.spikesort.io.Version;
import org.spikesort.io.files.AtomicOutput;

/** Writes a sorting as an NWB file: its units with their spikes and waveforms, and the electrodes. */
public final class NwbWriter {
    /** The file's name in a result directory. */
    public static final String FILE = "sorting.nwb";

    private static final String NWB_VERSION = "2.11.0";

    private final Sorting sorting;
    private final HdfWriter out;
    private final Metadata metadata;
    private final Probe probe;
    private final List<Integer> allGroups;

    private NwbWriter(Sorting sorting, Metadata metadata, HdfWriter out) {
        this.sorting = sorting;
        this.metadata = metadata;
        this.out = out;
        probe = sorting.electrodes();
        allGroups = List.copyOf(sorting.recording().probe().channelsByGroup().keySet());
    }

    /** Writes {@code sorting} to {@code file}, which must not exist. */
    public static void write(Sorting sorting, Path file) {
        write(sorting, Metadata.NONE, file);
    }

    /** Writes {@code sorting} to {@code file}, which must not exist, with subject and experiment {@code metadata}. */
    public static void write(Sorting sorting, Metadata metadata, Path file) {
        if (Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw new BadInputException(file + " exists already. Choose another name, or delete it first.");
        }
        AtomicOutput.write(file, path -> {
            try (HdfWriter out = new HdfWriter(path)) {
                out.finish(new NwbWriter(sorting, metadata, out).writeRoot());
            }
        });
    }

    private long writeRoot() throws IOException {
        Map<String, Long> ephys = new HashMap<>();
        Map<Integer, Long> groupAddresses = new HashMap<>();
        for (int group : probe.channelsByGroup().keySet()) {
            Map<String, HdfValue> attributes =
                    NwbTable.createTypeAttributes(out, "core", "ElectrodeGroup", "A shank or tetrode.");
            attributes.put("location", out.encodeString(getLocation(group)));
            long address = out.writeLinkGroup("device", "/general/devices/probe", attributes);
            groupAddresses.put(group, address);
            ephys.put(getGroupName(group), address);
        }
        long electrodes = writeElectrodes(groupAddresses);
        ephys.put("electrodes", electrodes);
        String deviceDescription = metadata.getText("electrodes.device").orElse("The recording's electrodes.");
        long device = out.writeGroup(Map.of(), NwbTable.createTypeAttributes(out, "core", "Device", deviceDescription));

        Map<String, Long> general = writeUserMetadata();
        general.put("devices", writeUntyped(Map.of("probe", device)));
        general.put("extracellular_ephys", writeUntyped(ephys));
        general.put(
                "was_generated_by",
                writeUntyped(
                        out.encodeStrings(List.of("spikesort", Version.NUMBER)).withShape(1, 2)));

        Map<String, Long> root = writeSessionFields();
        root.put("general", writeUntyped(general));
        root.put("units", UnitsTable.write(sorting, out, electrodes, groupAddresses));
        root.put(
                "stimulus",
                writeUntyped(Map.of("presentation", writeUntyped(Map.of()), "templates", writeUntyped(Map.of()))));
        for (String empty : List.of("acquisition", "analysis", "processing")) {
            root.put(empty, writeUntyped(Map.of()));
        }
        Map<String, HdfValue> attributes = NwbTable.createTypeAttributes(out, "core", "NWBFile", "");
        attributes.put("nwb_version", out.encodeString(NWB_VERSION));
        return out.writeGroup(root, attributes);
    }

    /** Writes the members of {@code general} that come from {@code metadata}, and returns their addresses by name. */
    private Map<String, Long> writeUserMetadata() throws IOException {
        Map<String, Long> general = writeTextFields("nwbfile.", Metadata.GENERAL_TEXTS);
        for (String name : Metadata.GENERAL_LISTS) {
            if (!metadata.getList("nwbfile." + name).isEmpty()) {
                general.put(name, writeUntyped(out.encodeStrings(metadata.getList("nwbfile." + name))));
            }
        }
        Map<String, Long> subject = writeTextFields("subject.", Metadata.SUBJECT_TEXTS);
        Optional<OffsetDateTime> birth = metadata.getTime("subject.date_of_birth");
        if (birth.isPresent()) {
            subject.put("date_of_birth", writeUntyped(encodeTime(birth.get())));
        }
        if (!subject.isEmpty()) {
            general.put("subject", out.writeGroup(subject, NwbTable.createTypeAttributes(out, "core", "Subject", "")));
        }
        return general;
    }

    private Map<String, Long> writeTextFields(String section, List<String> names) throws IOException {
        Map<String, Long> members = new HashMap<>();
        for (String name : names) {
            for (String text : metadata.getList(section + name)) {
                members.put(name, writeUntyped(out.encodeString(text)));
            }
        }
        return members;
    }

    private String getLocation(int group) {
        return metadata.getLocation(allGroups.indexOf(group));
    }

    /**
     * Writes the session fields. Spike times are relative to the first sample, whose time is also the session start
     * unless both the recording and {@code metadata} specify a start time.
     */
    private Map<String, Long> writeSessionFields() throws IOException {
        Origin origin = sorting.recording().origin();
        Optional<OffsetDateTime> sessionStart = metadata.getTime("nwbfile.session_start_time");
        OffsetDateTime firstSampleTime = origin.startTime() == null ? sessionStart.orElse(null) : origin.startTime();
        String source = origin.files().isEmpty()
                ? ""
                : ". The source is " + new File(origin.files().get(0)).getName();
        String description = metadata.getText("nwbfile.session_description")
                .orElse("Spikes sorted by " + UnitsTable.getSorterName(sorting) + source + ".");
        if (firstSampleTime == null) {
            description += " The recording states no start time, so the time of a file's last change stands in for it.";
            firstSampleTime = origin.files().stream()
                    .map(File::new)
                    .filter(File::exists)
                    .findFirst()
                    .map(file -> Instant.ofEpochMilli(file.lastModified()))
                    .orElseGet(Instant::now)
                    .atOffset(ZoneOffset.UTC);
        }
        Map<String, Long> members = new HashMap<>();
        members.put(
                "identifier",
                writeUntyped(
                        out.encodeString(metadata.getText("nwbfile.identifier").orElseGet(NwbTable::generateId))));
        members.put("session_description", writeUntyped(out.encodeString(description)));
        members.put("session_start_time", writeUntyped(encodeTime(sessionStart.orElse(firstSampleTime))));
        members.put("timestamps_reference_time", writeUntyped(encodeTime(firstSampleTime)));
        members.put(
                "file_create_date",
                writeUntyped(encodeTime(OffsetDateTime.now(ZoneOffset.UTC)).withShape(1)));
        return members;
    }

    private HdfValue encodeTime(OffsetDateTime time) {
        return out.encodeAscii(DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time.truncatedTo(ChronoUnit.MILLIS)));
    }

    private long writeElectrodes(Map<Integer, Long> groupAddresses) throws IOException {
        List<Probe.Contact> contacts = probe.contacts();
        int count = contacts.size();
        List<String> names = new ArrayList<>();
        long[] references = new long[count];
        long[] channels = new long[count];
        float[] x = new float[count];
        float[] y = new float[count];
        for (int i = 0; i < count; i++) {
            Probe.Contact contact = contacts.get(i);
            names.add(getGroupName(contact.group()));
            references[i] = Objects.requireNonNull(groupAddresses.get(contact.group()));
            channels[i] = contact.channel();
            x[i] = (float) contact.xUm();
            y[i] = (float) contact.yUm();
        }
        NwbTable table = new NwbTable(out, count);
        table.writeColumn(
                "location",
                "The brain area.",
                out.encodeStrings(contacts.stream()
                        .map(contact -> getLocation(contact.group()))
                        .toList()));
        table.writeColumn("group", "The electrode's shank or tetrode.", HdfValue.ofReferences(references));
        table.writeColumn("group_name", "The name of that group.", out.encodeStrings(names));
        table.writeColumn("channel", "Its channel in the recording, from 0.", HdfValue.ofLongs(channels));
        if (probe.located()) {
            table.writeColumn("rel_x", "Its position across the probe, in micrometres.", HdfValue.ofFloats(x));
            table.writeColumn("rel_y", "Its position along the probe, in micrometres.", HdfValue.ofFloats(y));
        }
        return table.finish("ElectrodesTable", "The electrodes that were sorted.");
    }

    private static String getGroupName(int group) {
        return "group" + group;
    }

    private long writeUntyped(Map<String, Long> members) throws IOException {
        return out.writeGroup(members, Map.of());
    }

    private long writeUntyped(HdfValue value) throws IOException {
        return out.writeDataset(value, Map.of());
    }
}

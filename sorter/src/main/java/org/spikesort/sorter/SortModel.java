package org.spikesort.sorter;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.spikesort.compute.Progress;
import org.spikesort.compute.Runner;
import org.spikesort.compute.StageTimer;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Probe;
import org.spikesort.io.Probe.Contact;
import org.spikesort.io.Recording;
import org.spikesort.io.Sorting;
import org.spikesort.io.model.ModelFile;
import org.spikesort.io.samples.Encoding;
import org.spikesort.io.samples.SampleType;
import org.spikesort.io.text.Json;
import org.spikesort.io.text.Text;
import org.spikesort.sorter.preprocessing.BandParameters;
import org.spikesort.sorter.preprocessing.PassBand;
import org.spikesort.sorter.saved.ChannelGroupModel;
import org.spikesort.sorter.saved.SavedModelParameters;
import org.spikesort.sorter.saved.SavedModelSorter;
import org.spikesort.sorter.units.SortingBuilder;

/** The noise model and templates that a sort has learned, with which the same units are found in other recordings. */
public final class SortModel {
    private static final String KIND = "sorter";
    private static final int VERSION = 2;

    private final Rig rig;
    private final Pipeline pipeline;
    private final List<ChannelGroupModel> groups;

    /**
     * The sample format of the recording from which the model was learned.
     *
     * @param channels the number of stored channels, neural or not
     * @param uvPerCount the gain; NaN if it is unknown
     * @param located whether the contact positions are known
     */
    public record Rig(int channels, double rateHz, Encoding encoding, double uvPerCount, boolean located) {
        static Rig of(Recording recording) {
            return new Rig(
                    recording.channels(),
                    recording.rateHz(),
                    recording.encoding(),
                    recording.uvPerCount().orElse(Double.NaN),
                    recording.probe().located());
        }
    }

    SortModel(Rig rig, Pipeline pipeline, List<ChannelGroupModel> groups) {
        this.rig = rig;
        this.pipeline = pipeline;
        this.groups = List.copyOf(groups);
    }

    Pipeline getPipeline() {
        return pipeline;
    }

    List<ChannelGroupModel> getGroups() {
        return groups;
    }

    public Rig rig() {
        return rig;
    }

    /** Returns the contacts that the model sorts. */
    public Probe probe() {
        return new Probe(
                groups.stream()
                        .flatMap(group -> group.contacts().stream())
                        .sorted(Comparator.comparingInt(Contact::channel))
                        .toList(),
                rig.located());
    }

    /** Sorts another recording of the same probe. Every unit keeps its number, even if it has no spike there. */
    public Sorting apply(Recording recording, Runner runner, Progress progress) {
        requireCompatibleRecording(recording);
        StageTimer stages = new StageTimer(progress);
        SortingBuilder builder = new SortingBuilder(recording, pipeline.createUnitOptions(), runner);
        new SavedModelSorter(pipeline.createSavedModelOptions(), recording, builder, runner, stages)
                .sort(probe(), groups, rig.uvPerCount());
        PassBand band = pipeline.parameters().band().computePassBand(recording.rateHz());
        return builder.build(probe(), pipeline.describeRun(band, runner), stages);
    }

    private void requireCompatibleRecording(Recording recording) {
        SavedModelParameters limits = pipeline.parameters().savedModel();
        BandParameters band = pipeline.parameters().band();
        String advice = " Give a recording of the same probe, or sort this one with `spikesort run`.";
        if (recording.channels() != rig.channels()) {
            throw new BadInputException("The model is for " + rig.channels()
                    + " stored channels, but the recording has " + recording.channels() + "." + advice);
        } else if (Math.abs(recording.rateHz() / rig.rateHz() - 1) > limits.maxRateErrorFraction()
                || band.computeDecimation(recording.rateHz()) != band.computeDecimation(rig.rateHz())) {
            throw new BadInputException("The model is for " + Text.formatNumber(rig.rateHz())
                    + " Hz, but the recording has " + Text.formatNumber(recording.rateHz()) + " Hz." + advice);
        }
        Map<Integer, Contact> recordingContacts = new HashMap<>();
        recording.probe().contacts().forEach(contact -> recordingContacts.put(contact.channel(), contact));
        for (Contact modelContact : probe().contacts()) {
            Contact recordingContact = recordingContacts.get(modelContact.channel());
            if (recordingContact != null
                    && rig.located()
                    && recording.probe().located()
                    && Math.hypot(
                                    recordingContact.xUm() - modelContact.xUm(),
                                    recordingContact.yUm() - modelContact.yUm())
                            > limits.maxContactOffsetUm()) {
                throw new BadInputException("The model is for another probe: its channel " + modelContact.channel()
                        + " lies at " + formatPosition(modelContact) + ", and the recording's at "
                        + formatPosition(recordingContact) + "." + advice);
            }
        }
    }

    private static String formatPosition(Contact contact) {
        return "(" + Text.formatNumber(contact.xUm()) + ", " + Text.formatNumber(contact.yUm()) + ") µm";
    }

    /** Writes the model under a temporary name, and then renames it to {@code path}, replacing any file there. */
    public void save(Path path) {
        Map<String, Object> metadata = new LinkedHashMap<>();
        metadata.put("channels", rig.channels());
        metadata.put("rate_hz", rig.rateHz());
        metadata.put("dtype", rig.encoding().type().name());
        metadata.put("big_endian", rig.encoding().bigEndian());
        metadata.put("zero", rig.encoding().zero());
        if (!Double.isNaN(rig.uvPerCount())) {
            metadata.put("uv_per_count", rig.uvPerCount());
        }
        metadata.put("located", rig.located());
        metadata.put(
                "without",
                pipeline.settings().without().stream().sorted().map(Enum::name).toList());
        metadata.put("groups", groups.size());
        ModelFile file = new ModelFile(KIND, VERSION, metadata);
        for (int g = 0; g < groups.size(); g++) {
            groups.get(g).write(file, g + "/");
        }
        file.write(path);
    }

    /** Reads a model that {@link #save} wrote. */
    public static SortModel load(Path path) {
        ModelFile file = ModelFile.read(path).requireKind(KIND, VERSION);
        Json metadata = file.getMetadata();
        try {
            Rig rig = new Rig(
                    metadata.get("channels").asInt(),
                    metadata.get("rate_hz").asNumber(),
                    new Encoding(
                            SampleType.valueOf(metadata.get("dtype").asText()),
                            Boolean.parseBoolean(metadata.get("big_endian").asText()),
                            metadata.get("zero").asNumber()),
                    metadata.get("uv_per_count").isPresent()
                            ? metadata.get("uv_per_count").asNumber()
                            : Double.NaN,
                    Boolean.parseBoolean(metadata.get("located").asText()));
            Settings settings = Settings.DEFAULT.without(metadata.get("without").asList().stream()
                    .map(part -> Settings.Part.valueOf(part.asText()))
                    .toList());
            List<ChannelGroupModel> groups = new ArrayList<>();
            while (groups.size() < metadata.get("groups").asInt()) {
                groups.add(ChannelGroupModel.read(file, groups.size() + "/"));
            }
            return new SortModel(rig, new Pipeline(settings, SorterParameters.DEFAULT), groups);
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw file.createFormatError("its arrays and metadata do not describe a sorter");
        }
    }
}

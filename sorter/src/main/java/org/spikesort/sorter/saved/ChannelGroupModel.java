package org.spikesort.sorter.saved;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.spikesort.filters.Preprocessor;
import org.spikesort.filters.drift.Drift;
import org.spikesort.filters.drift.PeakLocations;
import org.spikesort.filters.linear.SpatiotemporalFilter;
import org.spikesort.io.Probe.Contact;
import org.spikesort.io.model.ModelFile;
import org.spikesort.models.sequence.dictionary.DictionaryCodec;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.template.TemplateGeometry;
import org.spikesort.sorter.method.GroupSorting;
import org.spikesort.sorter.preprocessing.NoiseLevels;
import org.spikesort.sorter.preprocessing.PreprocessedTiles;
import org.spikesort.sorter.spikes.AssignedTrain;
import org.spikesort.sorter.spikes.SpikeTrain;
import org.spikesort.sorter.units.MergedUnit;

/**
 * The saved preprocessing, templates and units of one channel group.
 *
 * @param delays the sampling delay of each channel, as a fraction of a sample
 * @param preprocessing its noise levels are those of {@link NoiseLevels}
 * @param dictionaryArrays the templates, as {@link DictionaryCodec} encodes them
 * @param templateAssignments the unit of each template
 * @param referencePeaks the registration reference; empty if motion was not estimated
 * @param motion the extreme and the last displacements, if there was motion
 */
@SuppressWarnings("ArrayRecordComponent")
public record ChannelGroupModel(
        List<Contact> contacts,
        double[] delays,
        Preprocessor.Fit preprocessing,
        Map<String, float[][]> dictionaryArrays,
        List<TemplateAssignment> templateAssignments,
        PeakLocations referencePeaks,
        Optional<Drift> motion) {

    /** Creates the model of a group in which {@code sorted}, which must have a dictionary, gave {@code units}. */
    public static ChannelGroupModel of(
            PreprocessedTiles tiles,
            float[] noiseSds,
            GroupSorting sorted,
            List<MergedUnit> units,
            PeakLocations referencePeaks) {
        TemplateDictionary dictionary = sorted.dictionary().orElseThrow();
        Preprocessor.Fit fit = tiles.getPreprocessor().getFit();
        return new ChannelGroupModel(
                tiles.group().contacts(),
                tiles.group().getDelays(),
                new Preprocessor.Fit(fit.referenceNoiseSds(), fit.whitening(), noiseSds, fit.outputNoiseSd()),
                DictionaryCodec.encodeDictionary(dictionary),
                assignTemplates(dictionary, sorted.trains(), units),
                referencePeaks,
                tiles.getMotion().map(Drift::reduceToExtremes));
    }

    private static List<TemplateAssignment> assignTemplates(
            TemplateDictionary dictionary, List<AssignedTrain> trains, List<MergedUnit> units) {
        TemplateAssignment[] assignments = new TemplateAssignment[trains.size()];
        Arrays.fill(assignments, TemplateAssignment.BACKGROUND);
        Map<SpikeTrain, Integer> templateIndices = new HashMap<>();
        for (int h = 0; h < assignments.length; h++) {
            templateIndices.put(trains.get(h).train(), h);
        }
        for (int unitId = 0; unitId < units.size(); unitId++) {
            MergedUnit unit = units.get(unitId);
            for (Map.Entry<SpikeTrain, Integer> member : unit.memberLags().entrySet()) {
                int h = Objects.requireNonNull(templateIndices.get(member.getKey()));
                assignments[h] = new TemplateAssignment(
                        unitId, member.getValue(), (float) (dictionary.getNorm(h) / unit.meanNormSd()));
            }
        }
        return List.of(assignments);
    }

    public int countUnits() {
        return TemplateAssignment.countUnits(templateAssignments);
    }

    /**
     * Returns whether {@code other} stays within {@code marginUm} of the displacements at which the templates were
     * learned.
     */
    boolean coversMotion(Drift other, double marginUm) {
        DoubleSummaryStatistics extent = other.summariseMeanDisplacement();
        return extent.getMin()
                        > motion.map(learned -> learned.summariseMeanDisplacement()
                                                .getMin())
                                        .orElse(0.0)
                                - marginUm
                && extent.getMax()
                        < motion.map(learned -> learned.summariseMeanDisplacement()
                                                .getMax())
                                        .orElse(0.0)
                                + marginUm;
    }

    /** Decodes the dictionary, with its templates multiplied by {@code gain}. */
    public TemplateDictionary decodeDictionary(TemplateGeometry geometry, float gain) {
        return DictionaryCodec.decodeDictionary(geometry, dictionaryArrays, gain);
    }

    /** Adds this model's arrays to {@code file}, under names that start with {@code prefix}. */
    public void write(ModelFile file, String prefix) {
        double[][] contactRows = new double[contacts.size()][];
        for (int c = 0; c < contactRows.length; c++) {
            Contact contact = contacts.get(c);
            contactRows[c] = new double[] {contact.channel(), contact.group(), contact.xUm(), contact.yUm(), delays[c]};
        }
        float[][] assignmentRows = templateAssignments.stream()
                .map(assignment -> new float[] {assignment.unitId(), assignment.lagSamples(), assignment.scale()})
                .toArray(float[][]::new);
        float[] noiseScalars = {
            preprocessing.outputNoiseSd(), preprocessing.whitening().size()
        };
        file.put(prefix + "contacts", contactRows)
                .put(prefix + "noise", preprocessing.channelNoiseSds(), preprocessing.referenceNoiseSds(), noiseScalars)
                .put(prefix + "roster", assignmentRows)
                .put(prefix + "tissue", referencePeaks.depthsUm(), referencePeaks.logAmplitudes())
                .put(prefix + "drift_depths", motion.map(Drift::depthsUm).orElse(new double[0]))
                .put(prefix + "drift", motion.map(Drift::displacementsUm).orElse(new float[0][]));
        for (int stage = 0; stage < preprocessing.whitening().size(); stage++) {
            file.put(
                    prefix + "whitening" + stage,
                    preprocessing.whitening().get(stage).toArray());
        }
        dictionaryArrays.forEach((name, array) -> file.put(prefix + "element_" + name, array));
    }

    /** Reads the arrays that {@link #write} added under {@code prefix}. */
    public static ChannelGroupModel read(ModelFile file, String prefix) {
        double[][] contactRows = file.getDoubles(prefix + "contacts");
        float[][] noiseRows = file.getFloats(prefix + "noise");
        List<SpatiotemporalFilter> whitening = new ArrayList<>();
        while (whitening.size() < noiseRows[2][1]) {
            whitening.add(SpatiotemporalFilter.of(file.getFloats(prefix + "whitening" + whitening.size())));
        }
        Map<String, float[][]> dictionaryArrays = new LinkedHashMap<>();
        for (String name : DictionaryCodec.ARRAY_NAMES) {
            // The templates of format version 1 are rigid.
            boolean absent = file.getVersion() == 1 && name.equals(DictionaryCodec.MODES);
            dictionaryArrays.put(
                    name,
                    absent
                            ? new float[file.getFloats(prefix + "roster").length][0]
                            : file.getFloats(prefix + "element_" + name));
        }
        float[][] peakRows = file.getFloats(prefix + "tissue");
        float[][] displacements = file.getFloats(prefix + "drift");
        return new ChannelGroupModel(
                Arrays.stream(contactRows)
                        .map(row -> new Contact((int) row[0], (int) row[1], row[2], row[3]))
                        .toList(),
                Arrays.stream(contactRows).mapToDouble(row -> row[4]).toArray(),
                new Preprocessor.Fit(noiseRows[1], whitening, noiseRows[0], noiseRows[2][0]),
                dictionaryArrays,
                Arrays.stream(file.getFloats(prefix + "roster"))
                        .map(row -> new TemplateAssignment((int) row[0], (int) row[1], row[2]))
                        .toList(),
                new PeakLocations(0, peakRows[0], peakRows[1]),
                displacements.length == 0
                        ? Optional.empty()
                        : Optional.of(new Drift(
                                new double[] {0, 1, 2}, file.getDoubles(prefix + "drift_depths")[0], displacements)));
    }
}

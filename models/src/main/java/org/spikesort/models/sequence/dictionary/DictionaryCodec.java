package org.spikesort.models.sequence.dictionary;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.models.sequence.template.LowRankWaveform;
import org.spikesort.models.sequence.template.TemplateGeometry;
import org.spikesort.models.sequence.template.Waveform;

/**
 * Converts a dictionary to and from named arrays with one row per template: all that inference on another signal needs.
 */
public final class DictionaryCodec {
    private static final String SCALARS = "scalars";
    private static final String CHANNELS = "channels";
    private static final String SPATIAL = "spatial";
    private static final String TEMPORAL = "temporal";
    private static final String LOG_HAZARD = "log_hazard";
    private static final String RECOVERY = "recovery";
    private static final String VARIANCE = "variance";

    /** The key of the modes of variation, which models of format version 1 lack. */
    public static final String MODES = "modes";

    /** The keys of the arrays, in the order in which they are stored. */
    public static final List<String> ARRAY_NAMES =
            List.of(SCALARS, CHANNELS, SPATIAL, TEMPORAL, LOG_HAZARD, RECOVERY, VARIANCE, MODES);

    /** One template's row of the {@code scalars} array, which stores the components in this order. */
    private record Scalars(
            int unit, int rank, int firstTap, float errorEnergy, float logRate, float gain, int peakIndex) {
        /** The duration of a frame before its extremum in format version 1, whose rows lack {@code peakIndex}. */
        private static final double VERSION_1_BEFORE_PEAK_MS = 1.5;

        static Scalars unpackRow(float[] row, TemplateGeometry geometry) {
            int peakIndex = row.length > 6
                    ? (int) row[6]
                    : geometry.toSamples(VERSION_1_BEFORE_PEAK_MS) + TemplateGeometry.KERNEL_TAP_COUNT / 2;
            return new Scalars((int) row[0], (int) row[1], (int) row[2], row[3], row[4], row[5], peakIndex);
        }

        float[] packRow() {
            return new float[] {unit, rank, firstTap, errorEnergy, logRate, gain, peakIndex};
        }
    }

    private DictionaryCodec() {}

    /**
     * Returns the arrays of {@code dictionary}. Each template's trends are reduced to its mean rate and its last gain.
     */
    public static Map<String, float[][]> encodeDictionary(TemplateDictionary dictionary) {
        Map<String, float[][]> arrays = new LinkedHashMap<>();
        ARRAY_NAMES.forEach(name -> arrays.put(name, new float[dictionary.size()][]));
        for (int h = 0; h < dictionary.size(); h++) {
            Waveform waveform = dictionary.getWaveform(h);
            LowRankWaveform terms = waveform.terms;
            SpikePrior prior = dictionary.templates[h].prior();
            float[] channels = new float[terms.channels.length];
            for (int c = 0; c < channels.length; c++) {
                channels[c] = terms.channels[c];
            }
            Scalars scalars = new Scalars(
                    dictionary.units[h],
                    terms.rank,
                    terms.firstTap,
                    waveform.errorEnergy,
                    prior.logRate,
                    prior.gain.evaluateAt(Long.MAX_VALUE),
                    dictionary.geometry.peakIndex);
            getArray(arrays, SCALARS)[h] = scalars.packRow();
            getArray(arrays, CHANNELS)[h] = channels;
            getArray(arrays, SPATIAL)[h] = terms.spatial;
            getArray(arrays, TEMPORAL)[h] = terms.temporal;
            getArray(arrays, LOG_HAZARD)[h] = prior.logHazard;
            getArray(arrays, RECOVERY)[h] = prior.recovery;
            getArray(arrays, VARIANCE)[h] = prior.variance;
            getArray(arrays, MODES)[h] = waveform.variation.getModes();
        }
        return arrays;
    }

    /**
     * Returns the dictionary that {@code arrays} store.
     *
     * @param gain the factor on every template, for a signal that is scaled relative to the one of learning
     */
    public static TemplateDictionary decodeDictionary(
            TemplateGeometry geometry, Map<String, float[][]> arrays, float gain) {
        List<DictionaryElement> templates = new ArrayList<>();
        int[] units = new int[getArray(arrays, SCALARS).length];
        for (int h = 0; h < units.length; h++) {
            Scalars scalars = Scalars.unpackRow(getArray(arrays, SCALARS)[h], geometry);
            units[h] = scalars.unit();
            float[] storedChannels = getArray(arrays, CHANNELS)[h];
            int[] channels = new int[storedChannels.length];
            for (int c = 0; c < channels.length; c++) {
                channels[c] = (int) storedChannels[c];
            }
            float[] spatial = scaleValues(getArray(arrays, SPATIAL)[h], gain);
            float[] temporal = getArray(arrays, TEMPORAL)[h];
            int firstTap = scalars.firstTap() + geometry.peakIndex - scalars.peakIndex();
            int storedTapCount = temporal.length / scalars.rank();
            // The frame may end a few samples earlier than the one that the template was stored with.
            int tapCount = Math.min(storedTapCount, geometry.length - firstTap);
            float[] taps = new float[scalars.rank() * tapCount];
            for (int r = 0; r < scalars.rank(); r++) {
                System.arraycopy(temporal, r * storedTapCount, taps, r * tapCount, tapCount);
            }
            LowRankWaveform terms = new LowRankWaveform(channels, scalars.rank(), spatial, firstTap, tapCount, taps);
            Waveform waveform = new Waveform(
                    geometry,
                    terms,
                    gain * gain * scalars.errorEnergy(),
                    scaleValues(getArray(arrays, MODES)[h], gain));
            SpikePrior prior = new SpikePrior(
                    scalars.logRate(),
                    scalars.gain(),
                    getArray(arrays, LOG_HAZARD)[h],
                    getArray(arrays, RECOVERY)[h],
                    getArray(arrays, VARIANCE)[h]);
            templates.add(new DictionaryElement(waveform, prior, List.of(), new long[0], false));
        }
        return new TemplateDictionary(geometry, templates, units);
    }

    private static float[] scaleValues(float[] values, float factor) {
        float[] scaled = new float[values.length];
        Kernels.BEST.addScaled(scaled, 0, scaled.length, values, 0, factor);
        return scaled;
    }

    private static float[][] getArray(Map<String, float[][]> arrays, String name) {
        float[][] array = arrays.get(name);
        if (array == null) {
            throw new IllegalArgumentException("arrays lacks the key " + name + "; its keys are " + arrays.keySet());
        }
        return array;
    }
}

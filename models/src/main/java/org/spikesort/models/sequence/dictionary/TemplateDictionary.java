package org.spikesort.models.sequence.dictionary;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;
import org.spikesort.models.sequence.parameters.TemplateParameters;
import org.spikesort.models.sequence.template.TemplateGeometry;
import org.spikesort.models.sequence.template.Waveform;

/** The learned parameters of convolutional iDSC: the templates with their priors, and the unit of each. */
public final class TemplateDictionary implements Serializable {
    private static final long serialVersionUID = 1L;

    public final TemplateGeometry geometry;
    public final DictionaryElement[] templates;
    /** For each template, its unit, which is identified by the index of one of the unit's templates. */
    public final int[] units;

    /** For each channel, the templates that are candidates for a peak on it, in increasing order. */
    public final int[][] templatesByChannel;
    /** For each template, the templates that are candidates on a common channel, in increasing order. */
    private final int[][] neighbours;
    /** For each template, the index of its first table in {@link #gramCache}. */
    private final int[] gramOffsets;
    /** The Gram table of each template and phase with each neighbour, computed on demand. */
    public transient AtomicReferenceArray<float[]> gramCache;

    private record Projection(float[][] directions, TemplateDictionary dictionary) {}

    /** The last result of {@link #projectOut}; successive tiles usually lack the same channels. */
    private transient volatile @Nullable Projection lastProjection;

    /** Creates an empty dictionary: the initial state of learning. */
    public TemplateDictionary(TemplateGeometry geometry) {
        this(geometry, List.of());
    }

    /** Creates a dictionary in which each template is its own unit. */
    public TemplateDictionary(TemplateGeometry geometry, List<DictionaryElement> templates) {
        this(geometry, templates, createIndexRange(templates.size()));
    }

    public TemplateDictionary(TemplateGeometry geometry, List<DictionaryElement> templateList, int[] units) {
        this.geometry = geometry;
        this.units = units;
        templates = templateList.toArray(new DictionaryElement[0]);
        TemplateParameters parameters = geometry.parameters.template();
        templatesByChannel = new int[geometry.channelCount][0];
        for (int h = 0; h < templates.length; h++) {
            Waveform waveform = templates[h].waveform();
            float minEnergy = parameters.competingEnergyFraction() * waveform.getChannelEnergy(waveform.peakChannel);
            int[] supportChannels = waveform.supportChannels;
            for (int n = 0; n < supportChannels.length; n++) {
                if (n < parameters.minCompetingChannelCount()
                        || waveform.getChannelEnergy(supportChannels[n]) > minEnergy) {
                    int[] extended = Arrays.copyOf(
                            templatesByChannel[supportChannels[n]], templatesByChannel[supportChannels[n]].length + 1);
                    extended[extended.length - 1] = h;
                    templatesByChannel[supportChannels[n]] = extended;
                }
            }
        }
        BitSet[] neighbourSets = new BitSet[templates.length];
        Arrays.setAll(neighbourSets, h -> new BitSet());
        for (int[] channelTemplates : templatesByChannel) {
            BitSet channelSet = new BitSet();
            for (int h : channelTemplates) {
                channelSet.set(h);
            }
            for (int h : channelTemplates) {
                neighbourSets[h].or(channelSet);
            }
        }
        neighbours = new int[templates.length][];
        gramOffsets = new int[templates.length + 1];
        for (int h = 0; h < templates.length; h++) {
            neighbours[h] = neighbourSets[h].stream().toArray();
            gramOffsets[h + 1] = gramOffsets[h] + geometry.phaseCount * neighbours[h].length;
        }
        gramCache = new AtomicReferenceArray<>(gramOffsets[templates.length]);
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        in.defaultReadObject();
        gramCache = new AtomicReferenceArray<>(gramOffsets[templates.length]);
    }

    /** Returns the templates that compete with {@code template} on any channel, in increasing order. Do not modify. */
    public int[] getNeighbours(int template) {
        return neighbours[template];
    }

    /**
     * Returns the index in {@link #gramCache} of {@code template} at {@code phase} with its neighbour of {@code rank}.
     */
    public int getGramIndex(int template, int phase, int rank) {
        return gramOffsets[template] + phase * neighbours[template].length + rank;
    }

    /**
     * Returns the dictionary for a signal from which the orthonormal {@code directions} have been projected out.
     * Inference with it integrates out the channels that they represent.
     */
    public TemplateDictionary projectOut(List<float[]> directions) {
        if (directions.isEmpty()) {
            return this;
        }
        float[][] key = directions.toArray(float[][]::new);
        Projection projection = lastProjection;
        if (projection == null || !Arrays.deepEquals(projection.directions, key)) {
            List<DictionaryElement> projected = new ArrayList<>();
            for (DictionaryElement template : templates) {
                Waveform waveform = template.waveform();
                for (float[] direction : directions) {
                    waveform = waveform.projectOut(direction);
                }
                projected.add(template.withWaveform(waveform));
            }
            projection = new Projection(key, new TemplateDictionary(geometry, projected, units));
            lastProjection = projection;
        }
        return projection.dictionary;
    }

    /** Returns the integers from 0 to {@code count - 1}. */
    public static int[] createIndexRange(int count) {
        int[] indices = new int[count];
        for (int i = 0; i < count; i++) {
            indices[i] = i;
        }
        return indices;
    }

    public TemplateGeometry getGeometry() {
        return geometry;
    }

    /** Returns the number of templates (H). */
    public int size() {
        return templates.length;
    }

    /** Returns the unit of {@code template}: the index of one of the templates that are variants of its waveform. */
    public int getUnit(int template) {
        return units[template];
    }

    /**
     * Returns whether the norm of {@code template} is too low for a unit, or low and without a refractory period. It
     * only absorbs spikes that others would take.
     */
    public boolean isBackground(int template) {
        TemplateParameters parameters = geometry.parameters.template();
        float logHazard = templates[template].prior().getLogHazard(SpikePrior.REFRACTORY_BIN_COUNT - 1, true);
        return getNorm(template) < parameters.backgroundNormSd()
                || (templates[template].getSignalEnergy() < parameters.lowSnrSquaredNorm()
                        && logHazard > StrictMath.log(parameters.backgroundHazardFraction()));
    }

    /** Returns the norm of {@code template} without its estimation error, in noise standard deviations. */
    public double getNorm(int template) {
        return Math.sqrt(Math.max(0, templates[template].getSignalEnergy()));
    }

    public int getPeakChannel(int template) {
        return getWaveform(template).peakChannel;
    }

    public Waveform getWaveform(int template) {
        return templates[template].waveform();
    }
}

package org.spikesort.models.sequence.inference;

import org.spikesort.compute.kernel.Kernels;
import org.spikesort.compute.signal.Signal;
import org.spikesort.models.em.Candidates;
import org.spikesort.models.sequence.dictionary.TemplateDictionary;
import org.spikesort.models.sequence.parameters.InferenceParameters;
import org.spikesort.models.sequence.template.LowRankWaveform;
import org.spikesort.models.sequence.template.TemplateGeometry;
import org.spikesort.models.sequence.template.Waveform;

/**
 * One data point: the templates around a channel, at the shifts around a sample. An <em>atom</em> is a template at one
 * shift; a template's atoms are in time order. An instance serves one thread, and is reused.
 */
public final class LocalCandidates implements Candidates {
    private final TemplateDictionary dictionary;
    private final TemplateGeometry geometry;
    private final InferenceParameters parameters;
    private final int shiftCount;
    private final LowRankWaveform.Workspace workspace = new LowRankWaveform.Workspace();
    private final float[] integerShiftScores;
    private final float[] phaseScores;
    /** Zero, except while it holds one template that is scored against the others. */
    private final Signal scratchSignal;

    private final int[] templates;
    private final float[] logOdds;
    private final float[] values;
    private final float[] variances;
    private final float[] scores;
    private final float[] energies;
    private int candidateCount;
    private int firstStartSample;

    public LocalCandidates(TemplateDictionary dictionary) {
        this.dictionary = dictionary;
        geometry = dictionary.geometry;
        parameters = geometry.parameters.inference();
        shiftCount = geometry.shiftWindow * geometry.phaseCount;
        integerShiftScores = new float[2 * geometry.shiftWindow + TemplateGeometry.KERNEL_TAP_COUNT];
        phaseScores = new float[2 * geometry.shiftWindow];
        scratchSignal = createScratchSignal(geometry);
        int maxCandidateCount = 0;
        for (int[] channelTemplates : dictionary.templatesByChannel) {
            maxCandidateCount = Math.max(maxCandidateCount, channelTemplates.length);
        }
        templates = new int[maxCandidateCount];
        logOdds = new float[maxCandidateCount];
        values = new float[maxCandidateCount];
        variances = new float[maxCandidateCount];
        scores = new float[maxCandidateCount * shiftCount];
        energies = new float[maxCandidateCount * shiftCount];
    }

    /** Returns a zero signal that is long enough for a frame at {@link #getScratchStart}, and all shifts against it. */
    public static Signal createScratchSignal(TemplateGeometry geometry) {
        return Signal.zeros(geometry.channelCount, 2 * getScratchStart(geometry) + geometry.length + 40, 0);
    }

    public static int getScratchStart(TemplateGeometry geometry) {
        return geometry.shiftWindow + TemplateGeometry.KERNEL_TAP_COUNT;
    }

    /** Removes all candidates, and selects the frames that start within half a shift window of {@code startSample}. */
    public void resetWindow(int startSample) {
        firstStartSample = startSample - geometry.shiftWindow / 2;
        candidateCount = 0;
    }

    /** Returns the sample at which the earliest frame starts. */
    int getFirstStartSample() {
        return firstStartSample;
    }

    /**
     * Adds {@code template} if the magnitude of its score reaches {@code minScore} at any shift, and returns whether it
     * was added. The templates of a window must be added in increasing order.
     *
     * @param logRate the log of the prior probability of a spike at any one sample
     * @param value the prior mean of the amplitude
     * @param variance the prior variance of the amplitude
     */
    public boolean preselectTemplate(
            Signal signal, int template, float minScore, float logRate, float value, float variance) {
        Waveform waveform = dictionary.getWaveform(template);
        int scoreCount = geometry.shiftWindow + TemplateGeometry.KERNEL_TAP_COUNT;
        if (minScore > 0
                && waveform.terms.estimateCost() > parameters.detectorCostRatio() * waveform.detector.estimateCost()
                && !passesDetector(signal, template, minScore)) {
            return false;
        }
        waveform.terms.computeScores(
                signal, firstStartSample - TemplateGeometry.KERNEL_LEAD, scoreCount, integerShiftScores, workspace);
        if (Kernels.BEST.findFirstAbove(integerShiftScores, 0, scoreCount, minScore) == scoreCount) {
            return false;
        }
        interpolatePhases(scores, candidateCount * shiftCount, geometry.shiftWindow);
        System.arraycopy(waveform.energies, 0, energies, candidateCount * shiftCount, shiftCount);
        templates[candidateCount] = template;
        logOdds[candidateCount] = logRate + waveform.logTimingWidth;
        values[candidateCount] = value;
        variances[candidateCount++] = variance;
        return true;
    }

    /** Returns whether the rank-1 detector of {@code template} indicates a score of {@code minScore} in the window. */
    boolean passesDetector(Signal signal, int template, float minScore) {
        Waveform waveform = dictionary.getWaveform(template);
        int window = geometry.shiftWindow;
        waveform.detector.computeScores(
                signal, firstStartSample, window + TemplateGeometry.KERNEL_TAP_COUNT, integerShiftScores, workspace);
        float minDetectorScore =
                parameters.detectorScoreFraction() * minScore * waveform.detectorScore / waveform.getEnergy();
        return Kernels.BEST.findFirstAbove(integerShiftScores, 0, window, minDetectorScore) < window;
    }

    /** Keeps, in their order, only the candidates whose entry of {@code selected} is true. */
    void retainCandidates(boolean[] selected) {
        int keptCount = 0;
        for (int k = 0; k < candidateCount; k++) {
            if (selected[k]) {
                System.arraycopy(scores, k * shiftCount, scores, keptCount * shiftCount, shiftCount);
                System.arraycopy(energies, k * shiftCount, energies, keptCount * shiftCount, shiftCount);
                templates[keptCount] = templates[k];
                logOdds[keptCount] = logOdds[k];
                values[keptCount] = values[k];
                variances[keptCount++] = variances[k];
            }
        }
        candidateCount = keptCount;
    }

    /** Excludes the last added template's frames that start from sample {@code from} to {@code to}, inclusive. */
    void excludeShifts(int from, int to) {
        for (int shift = Math.max(0, from - firstStartSample);
                shift <= Math.min(geometry.shiftWindow - 1, to - firstStartSample);
                shift++) {
            int firstAtom = (candidateCount - 1) * shiftCount + shift * geometry.phaseCount;
            for (int atom = firstAtom; atom < firstAtom + geometry.phaseCount; atom++) {
                // With this energy the fitted amplitude is near zero, which the prior rejects.
                energies[atom] = 100 * energies[atom] + 1e4f;
                scores[atom] = 0;
            }
        }
    }

    /** Returns the atom of the last added template at the start sample and phase of {@code spike}. */
    int getAtom(SpikeCandidate spike) {
        return (candidateCount - 1) * shiftCount
                + (spike.startSample - firstStartSample) * geometry.phaseCount
                + spike.phase;
    }

    SpikeCandidate createSpike(int atom) {
        return new SpikeCandidate(getTemplate(atom), getStartSample(atom), atom % geometry.phaseCount);
    }

    public int getTemplate(int atom) {
        return templates[atom / shiftCount];
    }

    int getStartSample(int atom) {
        return firstStartSample + getShift(atom);
    }

    private int getShift(int atom) {
        return atom % shiftCount / geometry.phaseCount;
    }

    @Override
    public void gramRow(int atom, float[] row) {
        int template = getTemplate(atom);
        int phase = atom % geometry.phaseCount;
        int window = geometry.shiftWindow;
        int lag = window - getShift(atom);
        int[] neighbours = dictionary.getNeighbours(template);
        // The candidates and the neighbours are both in increasing order.
        for (int k = 0, rank = 0; k < candidateCount; k++) {
            while (neighbours[rank] != templates[k]) {
                rank++;
            }
            int index = dictionary.getGramIndex(template, phase, rank);
            float[] table = dictionary.gramCache.get(index);
            if (table == null) {
                table = computeGramTable(template, phase, templates[k]);
                dictionary.gramCache.set(index, table);
            }
            System.arraycopy(table, lag * geometry.phaseCount, row, k * shiftCount, shiftCount);
        }
    }

    /** Returns the scores of {@code other} on {@code template}, for each phase and each lag within one shift window. */
    private float[] computeGramTable(int template, int phase, int other) {
        int lagCount = 2 * geometry.shiftWindow;
        dictionary.getWaveform(template).addTo(scratchSignal, getScratchStart(geometry), phase, 1);
        dictionary
                .getWaveform(other)
                .terms
                .computeScores(
                        scratchSignal,
                        TemplateGeometry.KERNEL_TAP_COUNT - TemplateGeometry.KERNEL_LEAD,
                        lagCount + TemplateGeometry.KERNEL_TAP_COUNT,
                        integerShiftScores,
                        workspace);
        dictionary.getWaveform(template).clearChannels(scratchSignal);
        float[] table = new float[geometry.phaseCount * lagCount];
        interpolatePhases(table, 0, lagCount);
        return table;
    }

    /**
     * Writes the first {@code count} of {@link #integerShiftScores} at all phases, in time order, from {@code offset}.
     */
    private void interpolatePhases(float[] out, int offset, int count) {
        int phaseCount = geometry.phaseCount;
        for (int phase = 0; phase < phaseCount; phase++) {
            geometry.interpolate(integerShiftScores, TemplateGeometry.KERNEL_LEAD, phase, phaseScores, 0, count);
            for (int shift = 0; shift < count; shift++) {
                out[offset + shift * phaseCount + phase] = phaseScores[shift];
            }
        }
    }

    @Override
    public int elements() {
        return candidateCount;
    }

    @Override
    public int shifts() {
        return shiftCount;
    }

    @Override
    public int levels() {
        return 1;
    }

    @Override
    public float[] scores() {
        return scores;
    }

    @Override
    public float[] energies() {
        return energies;
    }

    @Override
    public float logOdds(int candidate, int level) {
        return logOdds[candidate];
    }

    @Override
    public float value(int candidate, int level) {
        return values[candidate];
    }

    @Override
    public float variance(int candidate, int level) {
        return variances[candidate];
    }
}

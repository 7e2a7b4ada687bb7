package org.spikesort.sorter.thesis;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.models.dsc.DscParameters;
import org.spikesort.models.linear.DictionaryShape;
import org.spikesort.sorter.parameters.ParameterValues;
import org.spikesort.sorter.preprocessing.ChannelGroup;
import org.spikesort.sorter.thesis.WindowSpikeDecoder.SpikeAssignment;

/** The atoms of a DSC dictionary: one for each template and shift, initialised as the part that lies in the window. */
final class ShiftedTemplateBank implements Serializable {
    private static final long serialVersionUID = 1L;

    /** An atom's template index, the window frame of its spike's extremum, and its initial weights. */
    private record Atom(int templateIndex, double frame, float[] weights) implements Serializable {}

    private final List<DenseTemplate> templates = new ArrayList<>();
    private final List<Atom> atoms = new ArrayList<>();
    private final int length;
    private final TemplateBankParameters parameters;
    private final float[] amplitudes;

    /**
     * Adds each of {@code candidates} in order, unless its atoms would exceed {@link DictionaryShape#MAX_ATOMS}.
     *
     * @param peakFrame the frame of the extremum in every candidate
     */
    ShiftedTemplateBank(
            List<DenseTemplate> candidates,
            int peakFrame,
            SlidingWindows windows,
            ChannelGroup group,
            TemplateBankParameters parameters) {
        this.parameters = parameters;
        amplitudes = ParameterValues.toFloatArray(parameters.amplitudeFactors());
        length = windows.length() * group.getChannelCount();
        for (DenseTemplate template : candidates) {
            // An offset that is uniform within one sample has variance 1/12.
            double jitterEnergy =
                    new DenseTemplate(template.computeDerivative(), group.getChannelCount(), 1).computeEnergy() / 12;
            int phaseCount = (int) Math.clamp(
                    Math.ceil(Math.sqrt(jitterEnergy / parameters.maxJitterEnergySd2())),
                    1,
                    parameters.maxPhaseCount());
            List<Atom> shiftedAtoms = new ArrayList<>();
            for (int shift = -windows.length() * phaseCount; shift < template.getFrameCount() * phaseCount; shift++) {
                float[] part = template.interpolateFrames((double) shift / phaseCount, windows.length());
                if (Kernels.BEST.dot(part, 0, part, 0, length) > parameters.minEnergySd2()) {
                    shiftedAtoms.add(new Atom(templates.size(), peakFrame - (double) shift / phaseCount, part));
                }
            }
            if (!shiftedAtoms.isEmpty() && atoms.size() + shiftedAtoms.size() <= DictionaryShape.MAX_ATOMS) {
                templates.add(template);
                atoms.addAll(shiftedAtoms);
            }
        }
    }

    boolean isEmpty() {
        return atoms.isEmpty();
    }

    int getTemplateCount() {
        return templates.size();
    }

    int getTemplateIndex(int atomIndex) {
        return atoms.get(atomIndex).templateIndex();
    }

    DscParameters createInitialParameters(double sigma) {
        float[] weights = new float[atoms.size() * length];
        for (int atomIndex = 0; atomIndex < atoms.size(); atomIndex++) {
            System.arraycopy(atoms.get(atomIndex).weights(), 0, weights, atomIndex * length, length);
        }
        double[] prior = new double[amplitudes.length];
        Arrays.fill(prior, parameters.initialActiveCount() / atoms.size() / amplitudes.length);
        return DscParameters.withSharedPrior(
                DictionaryShape.dsc(atoms.size(), length), amplitudes, weights, prior, sigma);
    }

    /** Returns the spike that each atom represents at each amplitude level. Each template is one unit. */
    List<List<SpikeAssignment>> createSpikeAssignments() {
        List<List<SpikeAssignment>> assignments = new ArrayList<>();
        for (Atom atom : atoms) {
            DenseTemplate template = templates.get(atom.templateIndex());
            float norm = (float) Math.sqrt(template.computeEnergy());
            assignments.add(IntStream.range(0, amplitudes.length)
                    .mapToObj(level -> new SpikeAssignment(
                            level == 0 && amplitudes[0] * norm < parameters.maxBackgroundNormSd()
                                    ? SpikeAssignment.NO_UNIT
                                    : atom.templateIndex(),
                            (int) Math.round(atom.frame()),
                            template.findPeakChannel(),
                            amplitudes[level] * norm))
                    .toList());
        }
        return assignments;
    }
}

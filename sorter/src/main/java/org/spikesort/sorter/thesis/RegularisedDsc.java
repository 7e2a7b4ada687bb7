package org.spikesort.sorter.thesis;

import org.spikesort.compute.Runner;
import org.spikesort.models.dsc.ConstrainedDsc;
import org.spikesort.models.dsc.Dsc;
import org.spikesort.models.dsc.DscParameters;
import org.spikesort.models.dsc.DscStatistics;
import org.spikesort.models.em.IterationSettings;
import org.spikesort.models.linear.DictionaryShape;

/**
 * DSC for atoms that each observe only a few of a unit's spikes. An atom's initial value counts as pseudo-observations,
 * and the atoms of one template have a common prior.
 */
record RegularisedDsc(Dsc dsc, DscParameters initial, ShiftedTemplateBank bank, DscSorterParameters parameters)
        implements ConstrainedDsc {

    @Override
    public DscParameters update(
            DscParameters current, DscStatistics statistics, IterationSettings step, Runner runner) {
        statistics.getRegression().addExamples(initial.getWeights(), parameters.initialPseudoSpikeCount());
        DscParameters unconstrained = dsc.update(current, statistics, step, runner);
        DictionaryShape shape = unconstrained.getShape();
        int levelCount = unconstrained.getValues().length;
        double[][] counts = new double[bank.getTemplateCount()][levelCount];
        int[] atomCounts = new int[bank.getTemplateCount()];
        for (int atom = 0; atom < shape.elements(); atom++) {
            atomCounts[bank.getTemplateIndex(atom)]++;
            for (int level = 0; level < levelCount; level++) {
                counts[bank.getTemplateIndex(atom)][level] += statistics.getExpectedCount(atom, level);
            }
        }
        double[][] priors = new double[shape.elements()][levelCount];
        for (int atom = 0; atom < shape.elements(); atom++) {
            int template = bank.getTemplateIndex(atom);
            for (int level = 0; level < levelCount; level++) {
                priors[atom][level] = (counts[template][level] + parameters.levelPseudoSpikeCount())
                        / atomCounts[template]
                        / (statistics.getPointCount() + levelCount);
            }
        }
        return new DscParameters(
                shape, unconstrained.getValues(), unconstrained.getWeights(), priors, unconstrained.sigma());
    }
}

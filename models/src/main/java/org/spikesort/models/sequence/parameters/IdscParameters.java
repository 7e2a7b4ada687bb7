package org.spikesort.models.sequence.parameters;

import static java.util.Objects.requireNonNull;
import static org.spikesort.compute.check.ParameterChecks.requireLess;

import java.io.Serializable;
import org.spikesort.models.cluster.ClusteringParameters;

/**
 * All tuned constants of convolutional iDSC. Each component, at any depth, is a number or a record.
 *
 * @param refractory dead times and refractory windows
 * @param template extent and classification of templates
 * @param waveform low-rank approximation of mean waveforms
 * @param basis temporal principal components
 * @param prior rate and amplitude priors
 * @param correlogram tests on spike trains
 * @param inference detection and state search
 * @param learning M-step
 * @param birthSplit births and splits
 * @param clustering clustering within births and splits
 * @param distance comparison of templates
 * @param pruning removal of redundant templates
 * @param merge grouping of templates into units
 * @param adaptation adaptation of a saved dictionary
 */
public record IdscParameters(
        RefractoryParameters refractory,
        TemplateParameters template,
        WaveformParameters waveform,
        BasisParameters basis,
        PriorParameters prior,
        CorrelogramParameters correlogram,
        InferenceParameters inference,
        LearningParameters learning,
        BirthSplitParameters birthSplit,
        ClusteringParameters clustering,
        DistanceParameters distance,
        PruningParameters pruning,
        MergeParameters merge,
        AdaptationParameters adaptation)
        implements Serializable {
    public static final IdscParameters DEFAULT = new IdscParameters(
            RefractoryParameters.DEFAULT,
            TemplateParameters.DEFAULT,
            WaveformParameters.DEFAULT,
            BasisParameters.DEFAULT,
            PriorParameters.DEFAULT,
            CorrelogramParameters.DEFAULT,
            InferenceParameters.DEFAULT,
            LearningParameters.DEFAULT,
            BirthSplitParameters.DEFAULT,
            ClusteringParameters.DEFAULT,
            DistanceParameters.DEFAULT,
            PruningParameters.DEFAULT,
            MergeParameters.DEFAULT,
            AdaptationParameters.DEFAULT);

    public IdscParameters {
        requireNonNull(refractory, "refractory");
        requireNonNull(template, "template");
        requireNonNull(waveform, "waveform");
        requireNonNull(basis, "basis");
        requireNonNull(prior, "prior");
        requireNonNull(correlogram, "correlogram");
        requireNonNull(inference, "inference");
        requireNonNull(learning, "learning");
        requireNonNull(birthSplit, "birthSplit");
        requireNonNull(clustering, "clustering");
        requireNonNull(distance, "distance");
        requireNonNull(pruning, "pruning");
        requireNonNull(merge, "merge");
        requireNonNull(adaptation, "adaptation");
        requireLess(
                "refractory.priorEndMs",
                refractory.priorEndMs(),
                "prior.isiBins.firstEdgeMs",
                prior.isiBins().firstEdgeMs());
    }
}

package org.spikesort.filters;

import static org.spikesort.compute.check.ParameterChecks.requireAtLeast;

import java.io.Serializable;
import java.util.Objects;
import org.spikesort.filters.noise.ArtefactParameters;
import org.spikesort.filters.noise.NoiseMonitorParameters;
import org.spikesort.filters.noise.NoiseParameters;
import org.spikesort.filters.noise.ReferenceParameters;
import org.spikesort.filters.noise.WhiteningParameters;

/**
 * Tuned constants of the preprocessing stages and of gap and artefact detection.
 *
 * @param noise estimation of the noise that the stages are fitted to
 * @param reference the common reference
 * @param whitening whitening and noise scaling
 * @param artefacts artefact detection
 * @param minFlatRunSampleCount consecutive identical frames from which a run is reported as a gap
 * @param monitor the detection of faulty channels and of changes of the noise level
 */
public record PreprocessingParameters(
        NoiseParameters noise,
        ReferenceParameters reference,
        WhiteningParameters whitening,
        ArtefactParameters artefacts,
        int minFlatRunSampleCount,
        NoiseMonitorParameters monitor)
        implements Serializable {
    public static final PreprocessingParameters DEFAULT = new PreprocessingParameters(
            NoiseParameters.DEFAULT,
            ReferenceParameters.DEFAULT,
            WhiteningParameters.DEFAULT,
            ArtefactParameters.DEFAULT,
            /* minFlatRunSampleCount= */ 256,
            /* monitor= */ NoiseMonitorParameters.DEFAULT);

    public PreprocessingParameters {
        Objects.requireNonNull(noise, "noise");
        Objects.requireNonNull(reference, "reference");
        Objects.requireNonNull(whitening, "whitening");
        Objects.requireNonNull(artefacts, "artefacts");
        requireAtLeast("minFlatRunSampleCount", minFlatRunSampleCount, 2);
    }
}

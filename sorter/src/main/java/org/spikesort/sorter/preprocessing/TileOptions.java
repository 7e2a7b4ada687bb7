package org.spikesort.sorter.preprocessing;

import java.io.Serializable;
import org.spikesort.filters.PreprocessingParameters;
import org.spikesort.filters.Preprocessor.Scaling;
import org.spikesort.filters.drift.MotionParameters;

/**
 * Options of {@link PreprocessedTiles}.
 *
 * @param decimate whether tiles have the reduced rate of {@link BandParameters#computeDecimation}
 * @param scaling how the signal is normalised or whitened
 * @param maskArtefacts whether artefacts are detected and set to zero
 */
public record TileOptions(
        boolean decimate,
        Scaling scaling,
        boolean maskArtefacts,
        BandParameters band,
        TileParameters tiles,
        PreprocessingParameters preprocessing,
        MotionParameters motion)
        implements Serializable {}

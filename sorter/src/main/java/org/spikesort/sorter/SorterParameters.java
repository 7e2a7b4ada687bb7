package org.spikesort.sorter;

import java.io.Serializable;
import org.spikesort.filters.PreprocessingParameters;
import org.spikesort.filters.channels.ChannelParameters;
import org.spikesort.filters.drift.MotionParameters;
import org.spikesort.models.sequence.parameters.IdscParameters;
import org.spikesort.sorter.idsc.LearningSampleParameters;
import org.spikesort.sorter.preprocessing.BandParameters;
import org.spikesort.sorter.preprocessing.NoiseLevelParameters;
import org.spikesort.sorter.preprocessing.PeakLocalisationParameters;
import org.spikesort.sorter.preprocessing.TileParameters;
import org.spikesort.sorter.quality.QualityParameters;
import org.spikesort.sorter.saved.SavedModelParameters;
import org.spikesort.sorter.streaming.StreamingParameters;
import org.spikesort.sorter.thesis.DscSorterParameters;
import org.spikesort.sorter.thesis.FixedWindowParameters;
import org.spikesort.sorter.thesis.TemplateBankParameters;
import org.spikesort.sorter.thesis.TemplateInitialisationParameters;
import org.spikesort.sorter.thesis.ThesisParameters;
import org.spikesort.sorter.units.UnitFilterParameters;
import org.spikesort.sorter.waveforms.MeanWaveformParameters;

/**
 * All tuned constants of the sorter, by stage. {@code run.json} lists them under {@code settings.parameters}. Internal,
 * not API.
 *
 * @param channels channel classification
 * @param band the pass band and decimation
 * @param preprocessing referencing, whitening and artefact detection
 * @param tiles the division into tiles
 * @param peakLocalisation the peaks from which motion is estimated
 * @param motion registration and interpolation
 * @param learningSample the tiles from which templates are learned
 * @param idsc inference and learning of the default method, and the refractory windows of all methods
 * @param waveforms mean waveforms and snippets
 * @param noiseLevels the noise estimate for the signal-to-noise ratio
 * @param unitFilter the separation of units from background
 * @param quality quality metrics and labels
 * @param savedModel matching a saved model to another recording
 * @param streaming online sorting
 * @param fixedWindows both fixed-window methods
 * @param dsc multichannel DSC
 * @param templateInitialisation its initial templates
 * @param templateBank its shifted atoms
 * @param thesis the thesis's single-channel method
 */
public record SorterParameters(
        ChannelParameters channels,
        BandParameters band,
        PreprocessingParameters preprocessing,
        TileParameters tiles,
        PeakLocalisationParameters peakLocalisation,
        MotionParameters motion,
        LearningSampleParameters learningSample,
        IdscParameters idsc,
        MeanWaveformParameters waveforms,
        NoiseLevelParameters noiseLevels,
        UnitFilterParameters unitFilter,
        QualityParameters quality,
        SavedModelParameters savedModel,
        StreamingParameters streaming,
        FixedWindowParameters fixedWindows,
        DscSorterParameters dsc,
        TemplateInitialisationParameters templateInitialisation,
        TemplateBankParameters templateBank,
        ThesisParameters thesis)
        implements Serializable {
    public static final SorterParameters DEFAULT = new SorterParameters(
            ChannelParameters.DEFAULT,
            BandParameters.DEFAULT,
            PreprocessingParameters.DEFAULT,
            TileParameters.DEFAULT,
            PeakLocalisationParameters.DEFAULT,
            MotionParameters.DEFAULT,
            LearningSampleParameters.DEFAULT,
            IdscParameters.DEFAULT,
            MeanWaveformParameters.DEFAULT,
            NoiseLevelParameters.DEFAULT,
            UnitFilterParameters.DEFAULT,
            QualityParameters.DEFAULT,
            SavedModelParameters.DEFAULT,
            StreamingParameters.DEFAULT,
            FixedWindowParameters.DEFAULT,
            DscSorterParameters.DEFAULT,
            TemplateInitialisationParameters.DEFAULT,
            TemplateBankParameters.DEFAULT,
            ThesisParameters.DEFAULT);
}

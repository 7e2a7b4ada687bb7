package org.spikesort.sorter;

import java.util.Map;
import org.spikesort.compute.Runner;
import org.spikesort.compute.kernel.Kernels;
import org.spikesort.filters.Preprocessor.Scaling;
import org.spikesort.io.Recording;
import org.spikesort.io.Sorting;
import org.spikesort.models.sequence.template.TemplateGeometry;
import org.spikesort.sorter.Settings.Part;
import org.spikesort.sorter.idsc.IdscOptions;
import org.spikesort.sorter.idsc.IdscSorter;
import org.spikesort.sorter.method.SortingMethod;
import org.spikesort.sorter.parameters.ParameterValues;
import org.spikesort.sorter.preprocessing.ChannelSelection;
import org.spikesort.sorter.preprocessing.MotionEstimator;
import org.spikesort.sorter.preprocessing.PassBand;
import org.spikesort.sorter.preprocessing.TileOptions;
import org.spikesort.sorter.quality.QualityMetrics;
import org.spikesort.sorter.saved.SavedModelSorter;
import org.spikesort.sorter.thesis.DscSorter;
import org.spikesort.sorter.thesis.TemplateInitialiser;
import org.spikesort.sorter.thesis.ThesisMethod;
import org.spikesort.sorter.units.UnitOptions;

/** Derives the options of each stage from {@link Settings} and {@link SorterParameters}. Internal, not API. */
public record Pipeline(Settings settings, SorterParameters parameters) {
    /** Selects the channels of {@code recording} that are sorted. */
    public ChannelSelection selectChannels(Recording recording) {
        return ChannelSelection.selectChannels(
                recording, recording.probe(), settings.uses(Part.CHANNEL_ROLES), parameters.channels());
    }

    SortingMethod createMethod(Journal journal) {
        if (settings.preset() == Settings.Preset.THESIS) {
            return createThesisMethod();
        }
        return switch (settings.model()) {
            case IDSC -> createIdscSorter(journal);
            case DSC ->
                new DscSorter(
                        createTileOptions(),
                        parameters.dsc(),
                        new TemplateInitialiser(
                                parameters.templateInitialisation(),
                                parameters.idsc().clustering()),
                        parameters.templateBank(),
                        parameters.fixedWindows(),
                        parameters.idsc().refractory().windowDeadTimeMs());
        };
    }

    /** Creates the thesis's method for the model and seed of {@code settings}, whatever its preset. */
    public ThesisMethod createThesisMethod() {
        TileOptions bandPassOnly =
                createTileOptions(/* decimate= */ false, Scaling.UNIT_SD, /* maskArtefacts= */ false);
        return new ThesisMethod(
                settings.model() == Settings.Model.IDSC,
                settings.seed(),
                bandPassOnly,
                parameters.thesis(),
                parameters.fixedWindows(),
                parameters.idsc().refractory().windowDeadTimeMs());
    }

    IdscSorter createIdscSorter(Journal journal) {
        return new IdscSorter(createTileOptions(), createIdscOptions(), journal);
    }

    /** Creates the preprocessing options of the default preset. */
    public TileOptions createTileOptions() {
        boolean idsc = settings.model() == Settings.Model.IDSC;
        Scaling unwhitened = idsc ? Scaling.UNIT_DENSITY : Scaling.UNIT_SD;
        return createTileOptions(
                idsc, settings.uses(Part.WHITENING) ? Scaling.WHITENED : unwhitened, settings.uses(Part.ARTEFACT_MASK));
    }

    private TileOptions createTileOptions(boolean decimate, Scaling scaling, boolean maskArtefacts) {
        return new TileOptions(
                decimate,
                scaling,
                maskArtefacts,
                parameters.band(),
                parameters.tiles(),
                parameters.preprocessing(),
                parameters.motion());
    }

    MotionEstimator createMotionEstimator() {
        return new MotionEstimator(settings.uses(Part.DRIFT), parameters.peakLocalisation(), parameters.motion());
    }

    IdscOptions createIdscOptions() {
        TemplateGeometry.Options features = new TemplateGeometry.Options(
                settings.uses(Part.SUBSAMPLE_SHIFTS),
                settings.uses(Part.JOINT_STATES),
                settings.uses(Part.BACKGROUND),
                settings.uses(Part.BURSTS),
                settings.uses(Part.SLOW_CHANGE));
        return new IdscOptions(
                features,
                settings.uses(Part.REFRACTORY),
                parameters.quality().minIsolationRateFraction(),
                parameters.learningSample(),
                parameters.idsc());
    }

    /** Creates the options for turning spike trains into units. */
    public UnitOptions createUnitOptions() {
        return new UnitOptions(
                parameters.waveforms(),
                parameters.noiseLevels(),
                parameters.unitFilter(),
                new QualityMetrics(parameters.quality(), parameters.idsc().refractory()));
    }

    SavedModelSorter.Options createSavedModelOptions() {
        return new SavedModelSorter.Options(
                createIdscSorter(Journal.none()),
                createMotionEstimator(),
                parameters.channels(),
                parameters.noiseLevels(),
                parameters.savedModel());
    }

    /**
     * Returns the value of {@link Sorting#settings}. Call it after sorting, because it includes the runner's
     * statistics.
     */
    Map<String, Object> describeRun(PassBand band, Runner runner) {
        Map<String, Object> description = settings.byName();
        description.put("low_hz", band.lowHz());
        description.put("high_hz", band.highHz());
        description.put("runner", runner.toString());
        description.putAll(runner.traffic());
        description.put("kernels", Kernels.BEST.toString());
        description.put("parameters", ParameterValues.toMap(parameters));
        return description;
    }
}

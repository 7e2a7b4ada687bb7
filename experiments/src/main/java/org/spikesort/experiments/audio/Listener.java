package org.spikesort.experiments.audio;

import java.nio.file.Path;
import org.spikesort.experiments.Outcome;
import org.spikesort.experiments.sparse.ModelType;
import org.spikesort.experiments.sparse.SavedModel;
import org.spikesort.io.model.ModelFile;
import org.spikesort.media.audio.AudioFrontEnd;
import org.spikesort.media.audio.AudioIo;
import org.spikesort.media.audio.Cochleagram;

/** A sparse model with its audio front end. The file format is that of {@link SavedModel}, plus the sampling rate. */
public record Listener(SavedModel saved, AudioFrontEnd hearing) {
    private static final String RATE_KEY = "rate_hz";

    /** Reads the model file {@code path}, or the one in the result directory {@code path}. */
    public static Listener read(Path path) {
        ModelFile file = ModelFile.read(Outcome.modelFile(path));
        SavedModel saved = SavedModel.of(file);
        double[][] rate = file.getDoubles(RATE_KEY);
        boolean cochlear = saved.type() == ModelType.MCA;
        int bands = cochlear ? Cochleagram.BAND_COUNT : 1;
        if (rate.length != 1
                || rate[0].length != 1
                || !AudioIo.isSupportedRate(rate[0][0])
                || saved.model().pointLength() % bands != 0) {
            throw file.createFormatError("its rate_hz or point_length is not valid for an audio model");
        }
        return new Listener(
                saved,
                new AudioFrontEnd((int) rate[0][0], cochlear, saved.model().pointLength() / bands));
    }

    ModelFile toFile() {
        return saved.toFile().put(RATE_KEY, new double[] {hearing.rateHz()});
    }
}

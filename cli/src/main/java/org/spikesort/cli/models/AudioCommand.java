package org.spikesort.cli.models;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.spikesort.cli.options.EnumOptionParser;
import org.spikesort.cli.options.FileOptions;
import org.spikesort.cli.options.OutputDirectoryOptions;
import org.spikesort.cli.options.SeedOption;
import org.spikesort.experiments.Outcome;
import org.spikesort.experiments.audio.AudioDenoising;
import org.spikesort.experiments.audio.AudioEncoding;
import org.spikesort.experiments.audio.AudioLearning;
import org.spikesort.experiments.audio.Listener;
import org.spikesort.experiments.sparse.ModelType;
import org.spikesort.media.audio.AudioDenoiser;
import org.spikesort.media.audio.AudioIo;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code spikesort audio} and its subcommands. */
@Command(
        description = "Learn sparse models of audio, encode a sound, or denoise one.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {AudioCommand.Learn.class, AudioCommand.Encode.class, AudioCommand.Denoise.class})
public final class AudioCommand {
    @Command(name = "learn", description = "Learn dictionary elements from audio files.")
    static final class Learn implements Runnable {
        @Parameters(arity = "1..*", paramLabel = "SOUND", description = ".wav files, or directories of them.")
        List<Path> audioPaths;

        @Option(
                names = "--type",
                paramLabel = "TYPE",
                description = "dsc (the default) or idsc on waveforms, or mca on cochleagrams.")
        String type = "dsc";

        @Option(names = "--elements", paramLabel = "H", description = "Default: 100, or 30 for idsc.")
        @Nullable
        Integer elements;

        @Option(
                names = "--window",
                paramLabel = "N",
                description = "Default: 60 samples, or for mca 15 frames of 10 ms.")
        @Nullable
        Integer window;

        @Option(
                names = "--values",
                split = ",",
                paramLabel = "V",
                description = "For dsc and idsc. Default: -2,-1,0,1,2.")
        List<Float> values = new ArrayList<>();

        @Option(
                names = "--points",
                paramLabel = "N",
                description = "Maximum number of training windows. Default: ${DEFAULT-VALUE}.")
        int maxWindowCount = 10_000;

        @Option(names = "--iterations", paramLabel = "N", description = "Default: ${DEFAULT-VALUE}.")
        int iterations = 45;

        @Mixin
        OutputDirectoryOptions options;

        @Override
        public void run() {
            ModelType modelType = EnumOptionParser.parseConstant(
                    "--type", type, new ModelType[] {ModelType.DSC, ModelType.IDSC, ModelType.MCA});
            AudioLearning learning = new AudioLearning(
                    modelType, elements, window, values, maxWindowCount, iterations, options.getSeed());
            List<Path> files = AudioIo.listFiles(audioPaths);
            options.runAndWrite(files, (runner, progress) -> learning.run(files, runner, progress));
        }
    }

    @Command(name = "encode", description = "List a sound's active elements, and reconstruct it from them.")
    static final class Encode implements Runnable {
        @Parameters(index = "0", paramLabel = "MODEL", description = "The result directory of `audio learn`.")
        Path model;

        @Parameters(index = "1", paramLabel = "SOUND", description = "A .wav file.")
        Path sound;

        @Mixin
        OutputDirectoryOptions options;

        @Override
        public void run() {
            options.runAndWriteKeepingModel(
                    List.of(sound),
                    (runner, progress) ->
                            AudioEncoding.encode(Listener.read(model), AudioIo.read(sound), runner, progress));
        }
    }

    @Command(name = "denoise", description = "Remove stationary noise from a sound.")
    static final class Denoise implements Runnable {
        @Parameters(index = "0", paramLabel = "IN", description = "A .wav file.")
        Path in;

        @Parameters(index = "1", paramLabel = "OUT", description = "The .wav file to write.")
        Path out;

        @Option(
                names = "--sigma",
                paramLabel = "X",
                description =
                        "Standard deviation of white noise, where full scale is 1. Default: estimate the noise spectrum from the pauses.")
        @Nullable
        Double sigma;

        @Option(
                names = "--model",
                paramLabel = "DIR",
                description = "From `audio learn`. Default: learn from the sound itself.")
        @Nullable
        Path model;

        @Mixin
        SeedOption seed;

        @Mixin
        FileOptions options;

        @Override
        public void run() {
            AudioIo.requireWavExtension(out);
            options.runAndWrite(
                    out,
                    model == null ? List.of(in) : List.of(in, Outcome.modelFile(model)),
                    (runner, progress) -> AudioIo.createContent(AudioDenoising.denoise(
                            AudioIo.read(in),
                            model == null ? null : Listener.read(model),
                            sigma,
                            new AudioDenoiser(seed.value, runner, progress))));
        }
    }
}

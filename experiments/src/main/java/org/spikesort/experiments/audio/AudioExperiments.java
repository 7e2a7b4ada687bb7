package org.spikesort.experiments.audio;

import java.util.List;
import org.spikesort.experiments.Experiment;

/** The experiments on speech. */
public final class AudioExperiments {
    /** The experiments of this package, in listing order. */
    public static final List<Experiment> ALL = List.of(
            new Experiment(
                    "dsc-speech", "DSC learns the waveforms of speech. Takes .wav files.", new SpeechWaveforms(false)),
            new Experiment(
                    "idsc-speech", "iDSC learns the waveforms of speech. Takes .wav files.", new SpeechWaveforms(true)),
            new Experiment(
                    "mca-speech",
                    "MCA learns the parts of cochleagrams, and their receptive fields. Takes .wav files.",
                    new SpeechCochleagrams()),
            new Experiment(
                    "speech-denoising",
                    "DSC guides a Wiener filter on speech with added noise. Takes .wav files.",
                    new SpeechDenoising()));

    private AudioExperiments() {}
}

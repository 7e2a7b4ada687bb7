package org.spikesort.experiments.audio;

import static org.spikesort.experiments.Preconditions.require;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.spikesort.media.audio.AudioClip;
import org.spikesort.media.audio.AudioDenoiser;
import org.spikesort.media.audio.NoiseSpectrum;
import org.spikesort.models.dsc.DscParameters;

/** Validates an audio clip and removes stationary noise from it. */
public final class AudioDenoising {
    /** The minimum duration from which a noise spectrum can be estimated. */
    private static final double MIN_DURATION_SECONDS = 0.1;

    private AudioDenoising() {}

    /**
     * Denoises each channel. A channel that is silent or has no measurable noise is returned unchanged.
     *
     * @param audioModel a model trained on clean audio; if null, one is learned from each channel
     * @param sigma the standard deviation of white noise, at a full scale of 1; if null, the noise spectrum is
     *     estimated
     */
    public static AudioClip denoise(
            AudioClip sound, @Nullable Listener audioModel, @Nullable Double sigma, AudioDenoiser denoiser) {
        require(
                sound.getSampleCount() >= MIN_DURATION_SECONDS * sound.rateHz(),
                "The sound is shorter than 0.1 s, too short to denoise.");
        require(
                sigma == null
                        || (sigma >= 1e-9
                                && sigma
                                        <= 2
                                                * Arrays.stream(sound.channels())
                                                        .mapToDouble(AudioClip::computeRms)
                                                        .max()
                                                        .orElse(0)),
                "--sigma is " + sigma + ", but must be positive and at most twice the sound's RMS. Full scale is 1.");
        require(
                audioModel == null || audioModel.saved().model() instanceof DscParameters,
                "A model of cochleagrams cannot reconstruct a waveform. Give one of --type dsc or idsc, or none.");
        float[][] denoised = sound.channels().clone();
        for (int c = 0; c < denoised.length; c++) {
            float[] samples = sound.channels()[c];
            NoiseSpectrum noise = sigma == null
                    ? NoiseSpectrum.estimateSpectrum(samples, sound.rateHz())
                    : NoiseSpectrum.createWhite(sigma, sound.rateHz());
            if (noise.computeSigma() > 1e-6 * AudioClip.computeRms(samples) && AudioClip.computeRms(samples) > 0) {
                AudioDenoiser.Guide guide =
                        audioModel != null && audioModel.saved().model() instanceof DscParameters dictionary
                                ? denoiser.computeGuide(
                                        dictionary,
                                        audioModel.saved().states(),
                                        audioModel.hearing().rateHz(),
                                        samples,
                                        sound.rateHz(),
                                        noise)
                                : denoiser.learnGuide(samples, sound.rateHz(), noise);
                denoised[c] = noise.applyWienerFilter(samples, guide.whitened(), guide.computeWeight());
            }
        }
        return new AudioClip(denoised, sound.rateHz(), sound.type());
    }
}

package org.spikesort.media.audio;

/**
 * Converts audio to a model's input: downmixes, resamples, normalises to a mean power of 1, and cuts windows.
 *
 * @param cochlear true if the windows are cut from the {@link Cochleagram}, false if from the waveform
 * @param frames the window length, in samples or in cochleagram frames
 */
public record AudioFrontEnd(int rateHz, boolean cochlear, int frames) {
    /** Returns the number of values per frame. */
    public int getBandCount() {
        return cochlear ? Cochleagram.BAND_COUNT : 1;
    }

    /** Returns the number of waveform samples or cochleagram frames per second. */
    public double getFrameRateHz() {
        return cochlear ? Cochleagram.FRAME_RATE_HZ : rateHz;
    }

    /** Downmixes {@code clip} and resamples it to {@code rateHz}, without normalising its power. */
    public float[] prepareWaveform(AudioClip clip) {
        return AudioClip.createMono(clip.downmixChannels(), clip.rateHz())
                .resampleTo(rateHz)
                .channels()[0];
    }

    /** Normalises the result of {@link #prepareWaveform} and returns its windows, {@code hop} frames apart. */
    public AudioWindows createWindows(float[] waveform, int hop) {
        double rms = AudioClip.computeRms(waveform);
        float[] normalised = AudioClip.scaleSamples(waveform, rms > 0 ? 1 / rms : 0);
        return new AudioWindows(
                cochlear ? Cochleagram.computeFrames(normalised, rateHz) : normalised,
                frames * getBandCount(),
                hop * getBandCount());
    }

    /** Returns the default hop in frames: 1 for a cochleagram, or half a window for a waveform. */
    public int getDefaultHop() {
        return cochlear ? 1 : Math.max(1, frames / 2);
    }
}

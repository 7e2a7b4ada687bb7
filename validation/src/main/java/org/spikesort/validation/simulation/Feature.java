package org.spikesort.validation.simulation;

/** An optional difficulty of a {@link Scenario}. Bursts, collisions and noise are always simulated. */
public enum Feature {
    /** 40% of spikes are locked to events common to all cells, with a jitter of 0.4 ms (standard deviation). */
    SYNCHRONY,
    /** Even-numbered cells fire long bursts, in which the amplitude falls by up to 50% and the width grows by 30%. */
    DEEP_BURSTS,
    /** Every 20 s, a chewing artefact on all channels: nine 50 ms bursts of EMG noise at 150 µV. */
    CHEWING,
    /** Once a second, a biphasic pulse of 2 mV with a slow tail, on all channels. */
    STIMULI,
    /** Three epochs of equal length; all spike amplitudes fall by 20% from each to the next. */
    EPOCHS,
    /** Every third cell, from cell 1, has positive spikes. */
    POSITIVE,
    /** The last cell fires at 0.2 Hz. */
    RARE_CELL,
    /** The second-to-last cell does not fire in the first half of the recording. */
    LATE_CELL,
    /** Sinusoidal motion along the probe: 15 µm peak to peak at the tip and 25 µm at the top. */
    DRIFT,
    /** A step displacement of 20 µm along the probe, at the midpoint of the recording. */
    JUMP,
    /** The channel at index {@code channels / 4} is constant. */
    FLAT_CHANNEL,
    /** The channel at index {@code channels / 2} has 100 µV of noise and no signal. */
    NOISY_CHANNEL,
    /** The channel at index {@code 3 * channels / 4} is amplified until it clips at the ADC's limits. */
    SATURATED_CHANNEL
}

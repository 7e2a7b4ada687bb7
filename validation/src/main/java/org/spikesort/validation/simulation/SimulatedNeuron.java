package org.spikesort.validation.simulation;

import java.io.Serializable;
import org.spikesort.io.Probe.Contact;

/**
 * The position and spike waveform of a simulated neuron.
 *
 * @param zUm the distance from the probe's plane
 * @param peakUv the trough amplitude on the nearest contact without motion; negative for a positive spike
 * @param nearestUm the distance to that contact
 * @param spreadUm the distance at which the amplitude has decayed to about half
 * @param delayMsPerUm the propagation delay per micrometre beyond {@code nearestUm}
 */
record SimulatedNeuron(
        int shank,
        double xUm,
        double yUm,
        double zUm,
        double peakUv,
        double nearestUm,
        double spreadUm,
        double delayMsPerUm,
        SpikeShape shape)
        implements Serializable {
    /** The amplitude is zero beyond this distance. */
    static final double RADIUS_UM = 130;

    double computeDistanceUm(Contact contact, double shiftUm) {
        double dx = contact.xUm() - xUm;
        double dy = contact.yUm() - yUm - shiftUm;
        return Math.sqrt(dx * dx + dy * dy + zUm * zUm);
    }

    /** Returns the trough amplitude at {@code distanceUm}. */
    double computeAmplitudeUv(double distanceUm) {
        return peakUv * computeAttenuation(distanceUm) / computeAttenuation(nearestUm);
    }

    private double computeAttenuation(double distanceUm) {
        double decay = 1 + distanceUm * distanceUm / (spreadUm * spreadUm);
        double relativeDistance = distanceUm / RADIUS_UM;
        return Math.max(0, 1 - relativeDistance * relativeDistance) / decay;
    }
}

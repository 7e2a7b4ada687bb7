package org.spikesort.validation.simulation;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.spikesort.io.BadInputException;
import org.spikesort.io.Probe;

/**
 * The parameters of a simulation. Equal scenarios give identical recordings.
 *
 * @param channels the total over all shanks; up to four on a shank form a square, and more form two staggered columns
 * @param cells the number of neurons near enough to be sorted, over all shanks
 */
public record Scenario(
        int channels, int shanks, double rateHz, double seconds, int cells, long seed, Set<Feature> features)
        implements Serializable {
    static final int TETRODE_CHANNELS = 4;
    private static final double SHANK_PITCH_UM = 250;
    private static final double MAX_CELL_SECONDS = 4e6;

    public Scenario {
        features = Set.copyOf(features);
        checkArgument(channels >= 1 && channels <= 4096, "--channels must be from 1 to 4096, not " + channels);
        checkArgument(
                shanks >= 1 && channels % shanks == 0,
                "--shanks must divide the " + channels + " channels evenly, and " + shanks + " does not");
        checkArgument(rateHz >= 5000 && rateHz <= 100_000, "--rate must be from 5000 to 100000 Hz, not " + rateHz);
        checkArgument(seconds > 0 && seconds <= 86_400, "--seconds must be above 0 and at most 86400, not " + seconds);
        checkArgument(cells >= 0 && cells <= 10_000, "--cells must be from 0 to 10000, not " + cells);
        checkArgument(
                cells * seconds <= MAX_CELL_SECONDS,
                "--cells times --seconds must be at most 4 million, because the true spikes are held in memory; got "
                        + cells + " x " + seconds);
    }

    /** One minute on a single shank, with a default sampling rate and cell count for {@code channels}. */
    public static Scenario of(int channels) {
        return of(channels, 1);
    }

    /** One minute with {@code channels} divided evenly among {@code shanks} shanks or tetrodes. */
    public static Scenario of(int channels, int shanks) {
        int channelsPerShank = channels / Math.max(1, shanks);
        int cells = channelsPerShank <= TETRODE_CHANNELS
                ? shanks * (2 + channelsPerShank)
                : Math.max(6 * shanks, channels / 2);
        return new Scenario(
                channels,
                shanks,
                channelsPerShank <= TETRODE_CHANNELS ? 20_000 : 30_000,
                60,
                Math.min(cells, 10_000),
                1,
                Set.of());
    }

    /** Returns a copy with a duration of {@code newSeconds}. */
    public Scenario lasting(double newSeconds) {
        return new Scenario(channels, shanks, rateHz, newSeconds, cells, seed, features);
    }

    /** Returns a copy with the sampling rate {@code newRateHz}. */
    public Scenario withRate(double newRateHz) {
        return new Scenario(channels, shanks, newRateHz, seconds, cells, seed, features);
    }

    /** Returns a copy with {@code cellCount} cells. */
    public Scenario withCells(int cellCount) {
        return new Scenario(channels, shanks, rateHz, seconds, cellCount, seed, features);
    }

    /** Returns a copy with {@code newSeed}, which determines the cells, spikes and noise. */
    public Scenario withSeed(long newSeed) {
        return new Scenario(channels, shanks, rateHz, seconds, cells, newSeed, features);
    }

    /** Returns a copy with {@code additionalFeatures} enabled. */
    public Scenario with(Feature... additionalFeatures) {
        Set<Feature> all = EnumSet.noneOf(Feature.class);
        all.addAll(features);
        all.addAll(List.of(additionalFeatures));
        return new Scenario(channels, shanks, rateHz, seconds, cells, seed, all);
    }

    boolean hasFeature(Feature feature) {
        return features.contains(feature);
    }

    long getSampleCount() {
        return Math.max(1, Math.round(seconds * rateHz));
    }

    int getChannelsPerShank() {
        return channels / shanks;
    }

    Probe createProbe() {
        List<Probe.Contact> contacts = new ArrayList<>();
        for (int channel = 0; channel < channels; channel++) {
            int shank = channel / getChannelsPerShank();
            int site = channel % getChannelsPerShank();
            int row = site / 2;
            double x = getChannelsPerShank() <= TETRODE_CHANNELS ? 20 * (site % 2) : 32 * (site % 2) + 16 * (row % 2);
            contacts.add(new Probe.Contact(channel, shank, SHANK_PITCH_UM * shank + x, 20.0 * row));
        }
        return new Probe(contacts, true);
    }

    private static void checkArgument(boolean condition, String message) {
        if (!condition) {
            throw new BadInputException(message + ".");
        }
    }
}

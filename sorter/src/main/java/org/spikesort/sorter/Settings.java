package org.spikesort.sorter;

import java.io.Serializable;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The choice of sorting method. {@link #DEFAULT} needs no tuning; the alternatives exist for comparisons.
 *
 * @param seed the random seed of the methods with a random initialisation; the default method draws no random number
 * @param without the parts of the default model that are disabled
 */
public record Settings(Model model, Preset preset, long seed, Set<Part> without) implements Serializable {
    public static final Settings DEFAULT = new Settings(Model.IDSC, Preset.DEFAULT, 0, Set.of());

    /** Discrete sparse coding, with shifts in time or without. */
    public enum Model {
        IDSC,
        DSC
    }

    /** The full model, or the thesis's configuration: one channel, white noise, fixed windows and binary spikes. */
    public enum Preset {
        DEFAULT,
        THESIS
    }

    /** A part of the default model that can be disabled. */
    public enum Part {
        /** Exclusion of channels that are not extracellular. */
        CHANNEL_ROLES,
        /** Masking of artefact intervals. */
        ARTEFACT_MASK,
        /** Whitening across channels and time. */
        WHITENING,
        /** Template shifts by fractions of a sample. */
        SUBSAMPLE_SHIFTS,
        /** Joint inference over combinations of spikes; without it, spikes are selected greedily. */
        JOINT_STATES,
        /** Low-SNR templates that model distant neurons. */
        BACKGROUND,
        /** Lower amplitudes and higher rates within bursts. */
        BURSTS,
        /** Slow changes of amplitude. */
        SLOW_CHANGE,
        /** The prior that a neuron does not fire twice within its refractory period. */
        REFRACTORY,
        /** Correction of motion along the probe. */
        DRIFT
    }

    public Settings {
        without = Set.copyOf(without);
    }

    public Settings with(Model replacement) {
        return new Settings(replacement, preset, seed, without);
    }

    public Settings with(Preset replacement) {
        return new Settings(model, replacement, seed, without);
    }

    public Settings withSeed(long newSeed) {
        return new Settings(model, preset, newSeed, without);
    }

    /** Returns these settings with {@code parts} disabled as well. */
    public Settings without(Collection<Part> parts) {
        Set<Part> disabled = EnumSet.noneOf(Part.class);
        disabled.addAll(without);
        disabled.addAll(parts);
        return new Settings(model, preset, seed, disabled);
    }

    public boolean uses(Part part) {
        return !without.contains(part);
    }

    /** Returns each setting by name, with its value in command-line form. */
    public Map<String, Object> byName() {
        Map<String, Object> values = new LinkedHashMap<>();
        values.put("model", toFlagValue(model));
        values.put("preset", toFlagValue(preset));
        values.put("seed", seed);
        values.put(
                "without", without.stream().sorted().map(Settings::toFlagValue).collect(Collectors.joining(",")));
        return values;
    }

    private static String toFlagValue(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}

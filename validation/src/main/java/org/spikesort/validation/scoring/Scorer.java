package org.spikesort.validation.scoring;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;
import org.spikesort.io.Spikes;

/** Scores sorted spikes against ground truth, by the rules of SpikeInterface's ground-truth comparison. */
public final class Scorer {
    private static final double TOLERANCE_MS = 0.4;
    private static final double MIN_AGREEMENT = 0.5;
    private static final double COLLISION_MS = 1;
    private static final double BURST_MS = 10;
    private static final double NEIGHBOUR_RADIUS_UM = 60;

    private final Spikes sorted;
    private final double samplesPerMs;
    private final SpikeMatcher matcher;
    private final int[][] spikeIndicesByUnit;
    /** The indices of the sorted spikes that are true positives. */
    private final BitSet hits = new BitSet();

    private record CandidateMatch(int cell, int unit, double agreement) {}

    private Scorer(Spikes sorted, double rateHz, double toleranceMs) {
        this.sorted = sorted;
        samplesPerMs = rateHz / 1000;
        matcher = new SpikeMatcher(sorted, toSamples(toleranceMs));
        spikeIndicesByUnit = new int[matcher.getUnitCount()][];
        Arrays.setAll(spikeIndicesByUnit, unit -> new int[matcher.getSpikeCount(unit)]);
        int[] writeIndices = new int[spikeIndicesByUnit.length];
        for (int spike = 0; spike < sorted.count(); spike++) {
            int unit = matcher.getUnitIndex(spike);
            spikeIndicesByUnit[unit][writeIndices[unit]++] = spike;
        }
    }

    /**
     * Matches cells to units one to one, greedily by agreement, down to an agreement of 0.5. A spike counts as
     * colliding if a ground-truth cell within 60 µm fires within 1 ms of it.
     */
    public static Score score(GroundTruth truth, Spikes sorted, double rateHz) {
        Scorer scorer = new Scorer(sorted, rateHz, TOLERANCE_MS);
        List<GroundTruth.Cell> cells = truth.cells();
        int[] units = scorer.assignUnits(cells, MIN_AGREEMENT);
        List<Score.Cell> scores = new ArrayList<>();
        for (int i = 0; i < units.length; i++) {
            GroundTruth.Cell cell = cells.get(i);
            long[][] neighbours = cells.stream()
                    .filter(other -> !other.name().equals(cell.name())
                            && Math.hypot(other.xUm() - cell.xUm(), other.yUm() - cell.yUm()) < NEIGHBOUR_RADIUS_UM)
                    .map(GroundTruth.Cell::samples)
                    .toArray(long[][]::new);
            scores.add(scorer.scoreCell(cell, units[i], neighbours));
        }
        return scorer.buildScore(scores, units);
    }

    /**
     * Scores the only ground-truth {@code cell} against the unit with the highest non-zero agreement. As no other cell
     * is known, a spike counts as colliding if another unit fires within 1 ms, which includes misassigned spikes.
     */
    public static Score scoreLone(GroundTruth.Cell cell, Spikes sorted, double rateHz, double toleranceMs) {
        Scorer scorer = new Scorer(sorted, rateHz, toleranceMs);
        int[] units = scorer.assignUnits(List.of(cell), Double.MIN_VALUE);
        long[][] others = {
            IntStream.range(0, sorted.count())
                    .filter(spike -> scorer.matcher.getUnitIndex(spike) != units[0])
                    .mapToLong(spike -> sorted.samples()[spike])
                    .toArray()
        };
        return scorer.buildScore(List.of(scorer.scoreCell(cell, units[0], others)), units);
    }

    /** Returns each cell's unit index, or -1 if no unassigned unit reaches {@code minAgreement}. */
    private int[] assignUnits(List<GroundTruth.Cell> cells, double minAgreement) {
        List<CandidateMatch> candidates = new ArrayList<>();
        for (int cell = 0; cell < cells.size(); cell++) {
            double[] agreements = matcher.computeAgreements(cells.get(cell).samples());
            for (int unit = 0; unit < agreements.length; unit++) {
                if (agreements[unit] >= minAgreement) {
                    candidates.add(new CandidateMatch(cell, unit, agreements[unit]));
                }
            }
        }
        candidates.sort(Comparator.comparingDouble(CandidateMatch::agreement).reversed());
        int[] units = new int[cells.size()];
        Arrays.fill(units, -1);
        BitSet assignedUnits = new BitSet();
        for (CandidateMatch candidate : candidates) {
            if (units[candidate.cell()] < 0 && !assignedUnits.get(candidate.unit())) {
                units[candidate.cell()] = candidate.unit();
                assignedUnits.set(candidate.unit());
            }
        }
        return units;
    }

    private Score.Cell scoreCell(GroundTruth.Cell cell, int unit, long[][] neighbours) {
        long[] train = cell.samples();
        BitSet matched = matcher.findMatchedSpikes(train, unit, hits);
        long[] falsePositives = Arrays.stream(unit < 0 ? new int[0] : spikeIndicesByUnit[unit])
                .filter(spike -> !hits.get(spike))
                .mapToLong(spike -> sorted.samples()[spike])
                .toArray();
        LongPredicate isInBurst = sample -> {
            int previous = Spikes.firstFrom(train, sample) - 1;
            return previous >= 0 && sample - train[previous] <= toSamples(BURST_MS);
        };
        return new Score.Cell(
                cell.name(),
                unit < 0 ? OptionalInt.empty() : OptionalInt.of(matcher.getUnitId(unit)),
                countMatches(train, matched, falsePositives, sample -> true),
                countMatches(train, matched, falsePositives, sample -> hasCollision(sample, neighbours)),
                countMatches(train, matched, falsePositives, isInBurst));
    }

    private static Tally countMatches(long[] train, BitSet matched, long[] falsePositives, LongPredicate filter) {
        long trueCount = Arrays.stream(train).filter(filter).count();
        long hitCount = matched.stream().filter(i -> filter.test(train[i])).count();
        return new Tally(
                hitCount,
                trueCount - hitCount,
                Arrays.stream(falsePositives).filter(filter).count());
    }

    private boolean hasCollision(long sample, long[][] trains) {
        long radiusSamples = toSamples(COLLISION_MS);
        for (long[] train : trains) {
            int next = Spikes.firstFrom(train, sample - radiusSamples);
            if (next < train.length && train[next] <= sample + radiusSamples) {
                return true;
            }
        }
        return false;
    }

    private Score buildScore(List<Score.Cell> cells, int[] units) {
        int[] spikes = Arrays.stream(units)
                .filter(unit -> unit >= 0)
                .flatMap(unit -> Arrays.stream(spikeIndicesByUnit[unit]))
                .toArray();
        return new Score(
                List.copyOf(cells),
                matcher.getUnitCount(),
                Calibration.computeMetrics(collectProbabilities(spikes, true), collectProbabilities(spikes, false)));
    }

    private double[] collectProbabilities(int[] spikes, boolean truePositives) {
        return IntStream.of(spikes)
                .filter(spike -> hits.get(spike) == truePositives)
                .mapToDouble(spike -> sorted.probabilities()[spike])
                .filter(Double::isFinite)
                .toArray();
    }

    private long toSamples(double ms) {
        return (long) (ms * samplesPerMs + 1e-9);
    }
}

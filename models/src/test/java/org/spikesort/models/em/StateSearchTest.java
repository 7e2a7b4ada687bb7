package org.spikesort.models.em;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.RealVector;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StateSearchTest {
    private record Member(int atom, int level) {}

    private static Map<Set<Member>, Double> computeLogJoints(StateSet states, Candidates point) {
        Posterior posterior = new Posterior();
        states.newSearch(0).search(point, posterior);
        Map<Set<Member>, Double> joints = new HashMap<>();
        IntStream.range(0, posterior.getStateCount()).forEach(state -> {
            Set<Member> members = IntStream.range(0, posterior.getActiveCount(state))
                    .mapToObj(i -> new Member(posterior.getAtom(state, i), posterior.getLevel(state, i)))
                    .collect(Collectors.toSet());
            assertNull(joints.put(members, posterior.getLogJoint(state)), "duplicate state");
        });
        return joints;
    }

    @Property(tries = 6, seed = "1")
    void exactSearchGivesEveryStateItsGaussianDensity(@ForAll long seed, @ForAll boolean hasVariance) {
        DensePoint point = DensePoint.createRandom(seed, 3, 2, 2, 0.7, hasVariance ? 0.3f : 0);
        Map<Set<Member>, Double> joints = computeLogJoints(StateSet.ALL, point);
        assertEquals(5 * 5 * 5, joints.size());
        joints.forEach((members, joint) -> assertEquals(
                point.computeLogJoint(
                        members.stream().mapToInt(Member::atom).toArray(),
                        members.stream().mapToInt(Member::level).toArray()),
                joint,
                1e-3));
    }

    @Property(tries = 20, seed = "2")
    void fittedValuesAreTheGaussianPosteriorMean(@ForAll long seed) {
        DensePoint point = DensePoint.createRandom(seed, 4, 1, 3, 1, 0.2f);
        int[] atoms = {2, 0, 3};
        int[] levels = {0, 1, 0};
        StatePath path = new StatePath(3);
        path.reset(point);
        for (int i = 0; i < 3; i++) {
            path.push(point, atoms[i], levels[i]);
        }
        float[] fitted = new float[3];
        path.computeFittedValues(fitted);
        RealVector solved = new LUDecomposition(point.computeCovariance(atoms, levels))
                .getSolver()
                .solve(point.data().subtract(point.computeMean(atoms, levels)));
        for (int i = 0; i < 3; i++) {
            double change = point.variance(0, levels[i]) * point.atoms()[atoms[i]].dotProduct(solved);
            assertEquals(point.value(0, levels[i]) + change, fitted[i], 1e-4);
        }
    }

    @Property(tries = 60, seed = "3")
    void matchesDefinitionOfTruncatedStatesAndExactJoints(
            @ForAll long seed,
            @ForAll @IntRange(min = 1, max = 5) int preselected,
            @ForAll @IntRange(min = 1, max = 4) int maxActive,
            @ForAll @IntRange(min = 1, max = 4) int shifts,
            @ForAll boolean hasVariance) {
        DensePoint point = DensePoint.createRandom(seed, 4, 3, 2, 1, hasVariance ? 0.1f : 0);
        Map<Set<Member>, Double> exact = computeLogJoints(StateSet.ALL, point);
        List<Integer> ranked = exact.keySet().stream()
                .filter(members -> members.size() == 1)
                .sorted(Comparator.comparing(exact::get).reversed())
                .map(members -> members.iterator().next().atom())
                .distinct()
                .toList();
        Set<Integer> allowed = ranked.stream()
                .map(atom -> atom / 3)
                .distinct()
                .limit(preselected)
                .flatMap(element ->
                        ranked.stream().filter(atom -> atom / 3 == element).limit(shifts))
                .collect(Collectors.toSet());
        exact.keySet()
                .removeIf(members -> members.size() > maxActive
                        || (members.size() > 1 && !members.stream().allMatch(m -> allowed.contains(m.atom()))));

        Map<Set<Member>, Double> truncated = computeLogJoints(
                new Truncation(preselected, maxActive, shifts).withMargin(Double.POSITIVE_INFINITY), point);
        assertEquals(exact.keySet(), truncated.keySet());
        exact.forEach((members, joint) -> assertEquals(joint, truncated.get(members), 1e-3));
    }

    @ParameterizedTest
    @CsvSource({"3, 0.5, 0.01", "4, 1, 0.03"})
    void prunesOnlyBranchesOfLowMass(int maxCauses, double scaleStep, double maxLostMass) {
        Truncation truncation = new Truncation(6, 4, 3);
        StateSearch full = truncation.withMargin(Double.POSITIVE_INFINITY).newSearch(0);
        StateSearch pruned = truncation.newSearch(0);
        Posterior all = new Posterior();
        Posterior kept = new Posterior();
        int points = 400;
        double lost = 0;
        double states = 0;
        for (int seed = 0; seed < points; seed++) {
            DensePoint point = DensePoint.createRandom(
                    seed, 8, 4, seed % (maxCauses + 1), 0.5 + Math.floorDiv(seed % 35, 7) * scaleStep, 0);
            full.search(point, all);
            pruned.search(point, kept);
            lost += (1 - Math.exp(kept.normalise(0) - all.normalise(0))) / points;
            states += (double) kept.getStateCount() / all.getStateCount() / points;
        }
        assertTrue(lost < maxLostMass, "mean lost mass " + lost);
        assertTrue(states < 0.02, "fraction of states kept " + states);
    }

    @Test
    void preselectingInTurnFindsTheBestStateMoreOften() {
        Truncation independent = new Truncation(4, 2, 1);
        int[] found = new int[2];
        for (int seed = 0; seed < 100; seed++) {
            DensePoint point = DensePoint.createRandom(seed, 40, 1, 2, 3, 0);
            double best = Collections.max(
                    computeLogJoints(new Truncation(40, 2, 1), point).values());
            found[0] += Collections.max(computeLogJoints(independent, point).values()) > best - 0.01 ? 1 : 0;
            found[1] += Collections.max(computeLogJoints(independent.preselectingInTurn(), point)
                                    .values())
                            > best - 0.01
                    ? 1
                    : 0;
        }
        assertTrue(found[1] > found[0] + 20, Arrays.toString(found));
    }

    @Test
    void countsStatesOfThesisTruncation() {
        assertEquals(171_561, new Truncation(6, 4, 10).combinations(1), 1e-6);
    }

    @Test
    void temperatureRaisesThePosteriorToAPower() {
        Posterior posterior = new Posterior();
        posterior.add(new int[0], new int[0], 0, 0);
        posterior.add(new int[1], new int[1], 1, Math.log(9));
        assertEquals(Math.log(1 + 3), posterior.normalise(1), 1e-12);
        assertEquals(0.75, posterior.getWeight(1), 1e-12);
    }
}

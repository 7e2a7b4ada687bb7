package org.spikesort.models.em;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.RealVector;

class BeamSearchTest {
    private static final int WIDTH = 6;
    private static final int ELEMENTS = 4;
    private static final int SHIFTS = 5;
    private static final float PRIOR_VARIANCE = 0.01f;

    /** A point with only its positive level, which is the one that the beam searches. */
    private record PositiveLevelPoint(DensePoint point) implements Candidates {
        @Override
        public int elements() {
            return point.elements();
        }

        @Override
        public int shifts() {
            return point.shifts();
        }

        @Override
        public int levels() {
            return 1;
        }

        @Override
        public float[] scores() {
            return point.scores();
        }

        @Override
        public float[] energies() {
            return point.energies();
        }

        @Override
        public void gramRow(int atom, float[] row) {
            point.gramRow(atom, row);
        }

        @Override
        public float logOdds(int element, int level) {
            return point.logOdds(element, level);
        }

        @Override
        public float value(int element, int level) {
            return point.value(element, level);
        }

        @Override
        public float variance(int element, int level) {
            return point.variance(element, level);
        }
    }

    private static PositiveLevelPoint point(int shifts, RealVector[] atoms, RealVector data) {
        float[] scores = new float[atoms.length];
        float[] energies = new float[atoms.length];
        for (int atom = 0; atom < atoms.length; atom++) {
            scores[atom] = (float) atoms[atom].dotProduct(data);
            energies[atom] = (float) atoms[atom].dotProduct(atoms[atom]);
        }
        return new PositiveLevelPoint(
                new DensePoint(atoms.length / shifts, shifts, atoms, data, PRIOR_VARIANCE, scores, energies));
    }

    /** The atoms of elements of 8 samples, each at every shift within 12. */
    private static RealVector[] createShiftedAtoms(double[]... elements) {
        RealVector[] atoms = new RealVector[elements.length * SHIFTS];
        for (int atom = 0; atom < atoms.length; atom++) {
            atoms[atom] = new ArrayRealVector(12);
            atoms[atom].setSubVector(atom % SHIFTS, new ArrayRealVector(elements[atom / SHIFTS]));
        }
        return atoms;
    }

    /** Similar, spike-like elements, of which the first {@code causes} are added to unit-variance noise. */
    private static PositiveLevelPoint createOverlap(long seed, int causes) {
        Random random = new Random(seed);
        double[] meanWaveform = {0, -2, -6, -3, 2, 3, 1, 0};
        double[][] elements = new double[ELEMENTS][meanWaveform.length];
        for (double[] element : elements) {
            Arrays.setAll(element, t -> meanWaveform[t] + 2 * random.nextGaussian());
        }
        RealVector[] atoms = createShiftedAtoms(elements);
        RealVector data = new ArrayRealVector(12).map(zero -> random.nextGaussian());
        for (int element = 0; element < causes; element++) {
            data = data.add(atoms[element * SHIFTS + random.nextInt(SHIFTS)]);
        }
        return point(SHIFTS, atoms, data);
    }

    private static Posterior search(StateSearch search, Candidates candidates) {
        Posterior posterior = new Posterior();
        search.search(candidates, posterior);
        return posterior;
    }

    private static int[] getAtoms(Posterior posterior, int state) {
        return IntStream.range(0, posterior.getActiveCount(state))
                .map(member -> posterior.getAtom(state, member))
                .toArray();
    }

    private static int[] getBestAtoms(Posterior posterior) {
        return Arrays.stream(getAtoms(posterior, posterior.getBestState()))
                .sorted()
                .toArray();
    }

    /** Returns the fraction of 200 overlaps in which {@code search} finds the best state of exact enumeration. */
    private static double measureAgreement(StateSearch search, int causes) {
        int found = 0;
        for (int seed = 0; seed < 200; seed++) {
            PositiveLevelPoint point = createOverlap(seed, causes);
            found += Arrays.equals(getBestAtoms(search(new ExactSearch(), point)), getBestAtoms(search(search, point)))
                    ? 1
                    : 0;
        }
        return found / 200.0;
    }

    @Example
    void findsExactBestStateMoreOftenThanGreedySearch() {
        BeamSearch beam = new BeamSearch(WIDTH, ELEMENTS);
        assertEquals(1, measureAgreement(beam, 0));
        assertEquals(1, measureAgreement(beam, 1));
        assertEquals(1, measureAgreement(beam, 2), 0.05);
        assertEquals(1, measureAgreement(beam, 3), 0.2);
        assertTrue(measureAgreement(new BeamSearch(1, ELEMENTS), 2) < 0.8);
    }

    @Example
    void findsPairWhoseSumIsSimilarToThirdElement() {
        RealVector[] atoms = createShiftedAtoms(
                new double[] {0, -8, 4, 0, 0, 0, 0, 0},
                new double[] {0, 0, -3, -7, 5, 0, 0, 0},
                new double[] {2, -7, 3, -3, -5, 3, 2, 0});
        PositiveLevelPoint point = point(SHIFTS, atoms, atoms[1].add(atoms[SHIFTS + 2]));
        int[] pair = {1, SHIFTS + 2};
        assertArrayEquals(pair, getBestAtoms(search(new ExactSearch(), point)));
        assertArrayEquals(pair, getBestAtoms(search(new BeamSearch(WIDTH, 3), point)));
        assertArrayEquals(new int[] {2 * SHIFTS + 1}, getBestAtoms(search(new BeamSearch(1, 3), point)));
    }

    @Property(tries = 20, seed = "1")
    void returnsDistinctStatesWithinDepthWithGaussianLogJoints(@ForAll long seed) {
        PositiveLevelPoint point = createOverlap(seed, 3);
        Posterior posterior = search(new BeamSearch(WIDTH, 2), point);
        Set<List<Integer>> seen = new HashSet<>();
        for (int state = 0; state < posterior.getStateCount(); state++) {
            int[] atoms = getAtoms(posterior, state);
            assertTrue(seen.add(Arrays.stream(atoms).sorted().boxed().toList()));
            assertTrue(atoms.length < 2 || (atoms.length == 2 && atoms[0] / SHIFTS != atoms[1] / SHIFTS));
            assertEquals(
                    point.point().computeLogJoint(atoms, new int[atoms.length]), posterior.getLogJoint(state), 0.01);
        }
        assertTrue(seen.contains(List.<Integer>of()));
    }

    @Property(tries = 20, seed = "2")
    void retainsInitialState(@ForAll long seed) {
        PositiveLevelPoint point = createOverlap(seed, 4);
        int[] known = getBestAtoms(search(new ExactSearch(), point));
        Posterior posterior = new Posterior();
        new BeamSearch(WIDTH, ELEMENTS).search(point, known, known.length, posterior);
        assertArrayEquals(known, getBestAtoms(posterior));
    }

    @Property(tries = 20, seed = "3")
    void fittedValuesZeroTheGradientOfTheLogJoint(@ForAll long seed) {
        PositiveLevelPoint point = createOverlap(seed, 3);
        BeamSearch beam = new BeamSearch(WIDTH, ELEMENTS);
        Posterior posterior = search(beam, point);
        int[] atoms = getAtoms(posterior, posterior.getBestState());
        float[] values = new float[ELEMENTS];
        beam.fit(point, posterior, posterior.getBestState(), values);
        RealVector residual = point.point().data();
        for (int i = 0; i < atoms.length; i++) {
            residual = residual.combine(1, -values[i], point.point().atoms()[atoms[i]]);
        }
        for (int i = 0; i < atoms.length; i++) {
            assertEquals(
                    (values[i] - 1) / PRIOR_VARIANCE,
                    residual.dotProduct(point.point().atoms()[atoms[i]]),
                    0.01);
        }
    }

    @Example
    void rejectsParametersOutOfRange() {
        assertThrows(IllegalArgumentException.class, () -> new BeamSearch(0, ELEMENTS));
        assertThrows(IllegalArgumentException.class, () -> new BeamSearch(WIDTH, 0));
        Exception error = assertThrows(
                IllegalArgumentException.class, () -> new BeamSearch.Parameters(7, 12, 1.5, 2, 0.03, 2, 0.9));
        assertEquals("seedFraction must be in [0.0, 1.0], got 1.5", error.getMessage());
    }
}

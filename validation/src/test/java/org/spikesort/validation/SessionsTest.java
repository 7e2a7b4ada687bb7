package org.spikesort.validation;

import static org.junit.jupiter.api.Assertions.assertAll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.spikesort.validation.SessionWaveform.createSpike;

import java.util.Arrays;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.spikesort.io.Probe;
import org.spikesort.io.Sorting;
import org.spikesort.io.Unit;
import org.spikesort.sorter.Sorter;
import org.spikesort.validation.SessionWaveform.Shape;
import org.spikesort.validation.scoring.Score;
import org.spikesort.validation.scoring.Scorer;

/** Tests the default sorter on non-stationary firing, extreme waveforms, artefacts and hardware faults. */
class SessionsTest {
    private static final double MIN_GOOD_ACCURACY = 0.8;
    private static final double RATE_HZ = 24_000;
    private static final double NOISE_UV = 9;
    /** Separable tetrode waveforms, also without any one wire. */
    private static final List<SessionWaveform> WAVEFORMS = List.of(
            createSpike(0.9, 185, 60, 35, 80),
            createSpike(1.15, 45, 170, 95, 30),
            createSpike(1.0, 70, 40, 200, 110),
            createSpike(1.2, 30, 105, 45, 160),
            createSpike(0.85, 150, 165, 30, 40),
            createSpike(1.1, 155, 35, 140, 25),
            createSpike(0.95, 25, 120, 150, 145));

    @Test
    void findsEpisodicAndRareNeurons() {
        SessionRecording recording = new SessionRecording(Probe.unlocated(4), 10_000, 1800, NOISE_UV, 1);
        addTonicNeurons(recording, 3);
        for (int i = 0; i < 3; i++) {
            double startS = 170 + 610 * i;
            recording.addNeuron(
                    recording.sampleTimes(3).filter(timeS -> timeS > startS && timeS < startS + 18),
                    WAVEFORMS.get(3 + i));
        }
        recording.addNeuron(recording.sampleTimes(0.035), WAVEFORMS.get(6));
        assertSortingAccuracy(recording, 0.95, 0.9);
    }

    @Test
    void separatesSimilarSparseNeurons() {
        SessionRecording recording = new SessionRecording(Probe.unlocated(4), 12_000, 400, NOISE_UV, 2);
        addTonicNeurons(recording, 4);
        recording.addNeuron(recording.sampleTimes(0.6), createSpike(1.05, 160, 130, 50, 70));
        recording.addNeuron(recording.sampleTimes(0.6), createSpike(1.05, 138, 152, 72, 70));
        assertSortingAccuracy(recording, 0.95, 0.8);
    }

    /** The two trains never overlap in time, so their cross-correlogram resembles one neuron's refractory period. */
    @Test
    void separatesSimilarNeuronsThatAlternate() {
        SessionRecording recording = createTetrode(48, 3);
        recording.addNeuron(recording.sampleTimes(18).filter(timeS -> timeS % 12 < 5), createSpike(1, 50, 145, 40, 85));
        recording.addNeuron(
                recording.sampleTimes(18).filter(timeS -> (timeS + 6) % 12 < 5), createSpike(1, 75, 137, 40, 120));
        assertSortingAccuracy(recording, 0.95, 0.9);
    }

    @Test
    void assignsNoResidualOfLargeSpikesToOtherUnits() {
        SessionRecording recording = createTetrodeWithLargeNeuron(880, 4);
        // This footprint resembles the large neuron's, so its template fits part of that neuron's residual.
        recording.addNeuron(recording.sampleTimes(3), createSpike(0.85, 105, 50, 85, 130));
        assertSortingAccuracy(recording, 0.97, 0.97);
    }

    @Test
    void sortsMillivoltSpikesWithoutMasking() {
        assertSortingAccuracy(createTetrodeWithLargeNeuron(2200, 5), 0.97, 0.97);
    }

    @Test
    void sortsEvokedBurstsWithoutMasking() {
        SessionRecording recording = createTetrode(24, 6);
        for (SessionWaveform waveform : WAVEFORMS.subList(0, 6)) {
            recording.addNeuron(recording.sampleTimes(timeS -> timeS % 1.5 > 1.34 ? 125 : 1.5, 125), waveform);
        }
        assertSortingAccuracy(recording, 0.93, 0.85);
    }

    /** Each electrode records a large and a small neuron of its own, and all neurons burst simultaneously. */
    @Test
    void sortsNetworkBurstsOnElectrodeArray() {
        SessionRecording recording = new SessionRecording(createGrid(4, 4, 250), 16_000, 24, 5.5, 7);
        for (int neuron = 0; neuron < 32; neuron++) {
            int channel = neuron / 2;
            boolean large = neuron % 2 == 0;
            double[] peaksUv = new double[recording.channels()];
            peaksUv[channel] = large ? 105 + 4 * channel : 66 - channel;
            recording.addNeuron(
                    recording.sampleTimes(timeS -> timeS % 3 > 2.75 ? 90 : 1.0, 90),
                    createSpike(large ? 0.9 : 1.35, peaksUv));
        }
        assertSortingAccuracy(recording, 0.93, 0.6);
    }

    @Test
    void sortsIntervalWithOneNoisyWire() {
        SessionRecording recording = createTetrode(60, 8);
        addTonicNeurons(recording, 4);
        recording.setNoiseGain((channel, timeS) -> channel == 2 && timeS > 21 && timeS < 28 ? 12 : 1);
        assertSortingAccuracy(recording, 0.93, 0.88);
    }

    @Test
    void keepsUnitsAfterOneWireFails() {
        SessionRecording recording = createTetrode(50, 9);
        addTonicNeurons(recording, 4);
        recording.setAmplifierGain((channel, timeS) -> channel == 1 && timeS > 32 ? 0 : 1);
        assertSortingAccuracy(recording, 0.93, 0.8);
    }

    @Test
    void keepsUnitsAcrossGainStep() {
        SessionRecording recording = createTetrode(50, 10);
        addTonicNeurons(recording, 4);
        recording.setAmplifierGain((_, timeS) -> timeS > 27 ? 4 : 1);
        assertSortingAccuracy(recording, 0.95, 0.9);
    }

    /** The displacement is close to the distance between neurons, so each takes the position of the next. */
    @Test
    void keepsUnitsDuringTransientMotion() {
        Probe probe = createGrid(1, 12, 22);
        SessionRecording recording = new SessionRecording(probe, 10_000, 240, NOISE_UV, 11);
        for (int neuron = 0; neuron < 7; neuron++) {
            double depthUm = 35 + 24 * neuron;
            double peakUv = 140 + 19 * (3 * neuron % 7);
            double width = 0.9 + 0.06 * (5 * neuron % 7);
            SessionWaveform resting = createProbeSpike(probe, depthUm, peakUv, width);
            SessionWaveform displaced = createProbeSpike(probe, depthUm + 27, peakUv, width);
            recording.addMovingNeuron(
                    recording.sampleTimes(6), timeS -> timeS > 105 && timeS < 117 ? displaced : resting);
        }
        assertSortingAccuracy(recording, 0.98, 0.95);
    }

    /** The transients are not in the ground truth, so a good unit that contains mostly them fails the assertion. */
    @Test
    void labelsNoUnitOfLightArtefactsGood() {
        SessionRecording recording = createTetrode(30, 12);
        addTonicNeurons(recording, 3);
        SessionWaveform onset = createSpike(1, 265, 250, 280, 240)
                .withShape(Shape.LIGHT_TRANSIENT)
                .withVariation(0, 0.015);
        SessionWaveform offset = onset.scalePeaks(-1);
        for (double timeS : recording.sampleTimes(3).toArray()) {
            recording.addEvent(timeS, onset);
            recording.addEvent(timeS + 0.012, offset);
        }
        assertSortingAccuracy(recording, 0.95, 0.9);
    }

    /** Simple spikes at 80 Hz pause for 25 ms after each complex spike. The two kinds are expected as two units. */
    @Test
    void separatesComplexSpikesFromSimpleSpikes() {
        SessionRecording recording = createTetrode(50, 13);
        addTonicNeurons(recording, 2);
        SessionWaveform simpleSpike = WAVEFORMS.get(2).scalePeaks(1.5);
        double[] complexTimesS = recording.sampleRegularTimes(0.8).toArray();
        DoubleStream simpleTimesS = recording
                .sampleRegularTimes(0.0125)
                .filter(timeS -> Arrays.stream(complexTimesS)
                        .noneMatch(complexS -> timeS > complexS - 0.004 && timeS < complexS + 0.025));
        recording.addNeuron(simpleTimesS, simpleSpike);
        recording.addNeuron(
                Arrays.stream(complexTimesS), simpleSpike.scalePeaks(1.15).withShape(Shape.COMPLEX_SPIKE));
        assertSortingAccuracy(recording, 0.95, 0.9);
    }

    /** Subtracting a common reference copies each large spike, inverted and attenuated, to all other channels. */
    @Test
    void addsNoUnitsForCommonModeNoise() {
        Probe probe = createGrid(2, 32, 25);
        SessionRecording recording = new SessionRecording(probe, 16_000, 15, 5, 14);
        int neuronCount = 13;
        for (int neuron = 0; neuron < neuronCount; neuron++) {
            recording.addNeuron(
                    recording.sampleTimes(7),
                    createProbeSpike(probe, 40 + 58 * neuron, 150 + 25 * (5 * neuron % 13), 1.2 - 0.02 * neuron));
        }
        recording.setCommonNoiseUv(28);
        int unitCount = assertSortingAccuracy(recording, 0.95, 0.9).units().size();
        assertTrue(unitCount <= neuronCount + 1, unitCount + " units for " + neuronCount + " neurons");
    }

    /**
     * Sorts {@code recording}, and asserts the neurons' mean and minimum accuracy, and that every unit labelled good
     * has an accuracy of at least {@link #MIN_GOOD_ACCURACY}.
     */
    private static Sorting assertSortingAccuracy(
            SessionRecording recording, double minMeanAccuracy, double minAccuracy) {
        Sorting sorting = Sorter.sort(recording);
        Score score = Scorer.score(recording.getTruth(), sorting.spikes(), recording.rateHz());
        List<String> inaccurateNeurons = score.cells().stream()
                .filter(cell -> cell.all().accuracy() < minAccuracy)
                .map(cell -> "neuron " + cell.name() + ": " + cell.all())
                .toList();
        List<String> inaccurateGoodUnits = sorting.units().stream()
                .filter(unit -> unit.label().equals("good") && getAccuracy(score, unit) < MIN_GOOD_ACCURACY)
                .map(unit -> "unit %d: %d spikes, accuracy %.3f"
                        .formatted(unit.id(), unit.spikes(), getAccuracy(score, unit)))
                .toList();
        assertAll(
                () -> assertTrue(
                        score.accuracy() >= minMeanAccuracy,
                        "mean accuracy " + score.accuracy() + " is below " + minMeanAccuracy),
                () -> assertEquals(List.of(), inaccurateNeurons, "neurons with an accuracy below " + minAccuracy),
                () -> assertEquals(
                        List.of(), inaccurateGoodUnits, "good units with an accuracy below " + MIN_GOOD_ACCURACY));
        return sorting;
    }

    /** Returns the accuracy of the neuron that {@code unit} matches, or 0 if it matches none. */
    private static double getAccuracy(Score score, Unit unit) {
        return score.cells().stream()
                .filter(cell -> cell.unit().equals(OptionalInt.of(unit.id())))
                .mapToDouble(cell -> cell.all().accuracy())
                .findFirst()
                .orElse(0);
    }

    private static SessionRecording createTetrode(double durationS, long seed) {
        return new SessionRecording(Probe.unlocated(4), RATE_HZ, durationS, NOISE_UV, seed);
    }

    /** Returns three tonic neurons, and one of {@code peakUv} whose width varies by 4.5% and amplitude by 9%. */
    private static SessionRecording createTetrodeWithLargeNeuron(double peakUv, long seed) {
        SessionRecording recording = createTetrode(30, seed);
        addTonicNeurons(recording, 3);
        recording.addNeuron(
                recording.sampleTimes(12),
                createSpike(1.15, 0.75, 0.55, 0.85, 1).scalePeaks(peakUv).withVariation(0.045, 0.09));
        return recording;
    }

    /** Adds the first {@code neuronCount} of {@link #WAVEFORMS}, at constant rates from 4 Hz upwards. */
    private static void addTonicNeurons(SessionRecording recording, int neuronCount) {
        for (int neuron = 0; neuron < neuronCount; neuron++) {
            recording.addNeuron(recording.sampleTimes(4 + neuron), WAVEFORMS.get(neuron));
        }
    }

    private static Probe createGrid(int columnCount, int rowCount, double pitchUm) {
        List<Probe.Contact> contacts = IntStream.range(0, columnCount * rowCount)
                .mapToObj(channel -> new Probe.Contact(
                        channel, 0, pitchUm * (channel % columnCount), pitchUm * Math.floorDiv(channel, columnCount)))
                .toList();
        return new Probe(contacts, true);
    }

    /** Returns a spike whose amplitude falls from {@code peakUv} at {@code depthUm} to a quarter at 35 µm from it. */
    private static SessionWaveform createProbeSpike(Probe probe, double depthUm, double peakUv, double width) {
        double[] peaksUv = probe.contacts().stream()
                .mapToDouble(contact -> peakUv * Math.pow(1 + Math.pow((contact.yUm() - depthUm) / 35, 2), -2))
                .toArray();
        return createSpike(width, peaksUv);
    }
}

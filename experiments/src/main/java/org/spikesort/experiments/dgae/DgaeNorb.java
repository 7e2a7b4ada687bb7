package org.spikesort.experiments.dgae;

import java.util.Map;
import java.util.Random;
import org.spikesort.experiments.Experiment;
import org.spikesort.experiments.Experiment.Request;
import org.spikesort.experiments.Outcome;
import org.spikesort.experiments.Preconditions;
import org.spikesort.media.image.Norb;
import org.spikesort.media.image.TransformedPairs;
import org.spikesort.models.dgae.DgaeTrainer;
import org.spikesort.models.dgae.GatedAutoencoder;

/** The thesis's section 4.4.1: analogies between poses of toys, trained and tested on the two sets of small NORB. */
final class DgaeNorb implements Experiment.Method {
    private static final int QUICK_STEPS = 1000;
    private static final int QUICK_PAIRS = 20_000;

    @Override
    public Outcome run(Request request) {
        request.requireMaxInputs(1);
        Preconditions.require(
                !request.inputs().isEmpty(),
                "This experiment needs a directory with the six files of small NORB, from"
                        + " https://cs.nyu.edu/~ylclab/data/norb-v1.0-small/. dgae-analogies takes any photographs.");
        request.progress().update("Reading", 0, 1);
        TransformedPairs trainingPairs = Norb.read(request.inputs().get(0), "training")
                .createPairs()
                .sampleSubset(request.full() ? Integer.MAX_VALUE : QUICK_PAIRS, new Random(request.seed()));
        TransformedPairs testPairs =
                Norb.read(request.inputs().get(0), "testing").createPairs();
        DgaeTrainer trainer = request.full()
                ? createThesisTrainer(request.seed())
                : DgaeTrainer.defaults(GatedAutoencoder.Form.FACTORED, request.seed())
                        .withSteps(QUICK_STEPS);
        DgaeTrainer.Result result = Preconditions.requireConvergence(() ->
                trainer.train(trainingPairs.first(), trainingPairs.second(), request.runner(), request.progress()));
        AnalogyScore score = AnalogyScore.evaluateModel(
                result.model(), trainingPairs, testPairs, Norb::getMovementName, request.runner());
        Map<String, Object> metrics = score.toMetrics(result);
        metrics.put("pairs", trainingPairs.labels().length);
        return new Outcome(
                metrics,
                Map.of("analogies.png", score.figure()::writePng, "model.png", DgaePlots.plotModel(result)::writePng));
    }

    /** Returns the thesis's tensor size, batch size and momentum, for about 10 epochs instead of its 1000. */
    private static DgaeTrainer createThesisTrainer(long seed) {
        DgaeTrainer defaults = DgaeTrainer.defaults(GatedAutoencoder.Form.FULL, seed);
        return new DgaeTrainer(
                defaults.form(), 666, 100, 0.99, true, 30_000, 100, defaults.rate(), 0.9, defaults.dropout(), seed);
    }
}

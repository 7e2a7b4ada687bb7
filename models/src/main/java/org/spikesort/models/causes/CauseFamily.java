package org.spikesort.models.causes;

import java.util.Arrays;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.spikesort.models.em.IterationSettings;
import org.spikesort.models.em.Model;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.linear.DictionaryShape;
import org.spikesort.models.sparse.DataMatrices;
import org.spikesort.models.sparse.Family;

/** The {@link Family} of {@link CausesModel}s with {@code elements} causes that combine by {@code rule}. */
public record CauseFamily(Rule<?> rule, int elements) implements Family<CausesModel> {
    @Override
    public int room() {
        return DictionaryShape.MAX_ATOMS - elements;
    }

    /** Initialises each element midway between the data mean and a random point, plus Gaussian noise. */
    @Override
    public CausesModel start(float[][] points, int extraElements, long seed) {
        DataMatrices.ColumnMoments moments = DataMatrices.computeMoments(points, points[0].length);
        Random random = IterationSettings.PLAIN.createRandom(~seed);
        Cause[] causes = new Cause[elements + extraElements];
        for (int h = 0; h < causes.length; h++) {
            float[] pattern = points[random.nextInt(points.length)].clone();
            for (int d = 0; d < pattern.length; d++) {
                double mean = moments.means()[d];
                double centre = Float.isNaN(pattern[d]) ? mean : (mean + pattern[d]) / 2;
                pattern[d] = (float) (centre + moments.standardDeviation() / 4 * random.nextGaussian());
            }
            causes[h] = rule.newborn(pattern, 1.0 / Math.max(2, causes.length));
        }
        return rule.start(causes, moments.standardDeviation());
    }

    @Override
    public Model<CausesModel, float[][], ?> steps(Truncation truncation, long seed) {
        return new CausesEm<>(rule, truncation);
    }

    @Override
    public Optional<Model<CausesModel, float[][], ?>> closingSteps(CausesModel model, Truncation truncation) {
        return rule.closingSteps(model, truncation);
    }

    @Override
    public CausesModel with(CausesModel model, float[] pattern) {
        Cause[] causes = Arrays.copyOf(model.causes(), model.size() + 1);
        causes[model.size()] = rule.newborn(pattern, model.crowdedness() / model.size() / 2);
        return model.with(causes);
    }

    @Override
    public CausesModel without(CausesModel model, int element) {
        return model.with(IntStream.range(0, model.size())
                .filter(h -> h != element)
                .mapToObj(h -> model.causes()[h])
                .toArray(Cause[]::new));
    }
}

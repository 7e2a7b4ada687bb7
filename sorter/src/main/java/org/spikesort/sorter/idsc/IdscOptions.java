package org.spikesort.sorter.idsc;

import org.spikesort.models.sequence.parameters.IdscParameters;
import org.spikesort.models.sequence.template.TemplateGeometry;
import org.spikesort.sorter.preprocessing.PreprocessedTiles;

/**
 * Options of the default method.
 *
 * @param features the enabled parts of the model
 * @param refractoryPrior whether the inference pass applies the refractory prior
 * @param minIsolationRateFraction a template's isolation ignores templates with at most this fraction of its spike
 *     count
 */
public record IdscOptions(
        TemplateGeometry.Options features,
        boolean refractoryPrior,
        double minIsolationRateFraction,
        LearningSampleParameters sample,
        IdscParameters model) {
    /** Creates the template geometry for the rate, channels and noise of {@code tiles}. */
    public TemplateGeometry createGeometry(PreprocessedTiles tiles) {
        return new TemplateGeometry(
                tiles.getRateHz(),
                tiles.group().findConnectedChannels(model.template().maxContactGapUm()),
                tiles.getPreprocessor().getOutputNoiseSd(),
                features,
                model);
    }
}

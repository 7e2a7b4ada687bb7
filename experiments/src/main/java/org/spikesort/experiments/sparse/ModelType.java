package org.spikesort.experiments.sparse;

import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.spikesort.models.causes.CauseFamily;
import org.spikesort.models.causes.CausesModel;
import org.spikesort.models.causes.Rule;
import org.spikesort.models.dsc.Discrete;
import org.spikesort.models.dsc.DscParameters;
import org.spikesort.models.gsc.Gsc;
import org.spikesort.models.linear.DictionaryShape;
import org.spikesort.models.mca.Mca;
import org.spikesort.models.nmf.Nmf;
import org.spikesort.models.noisyor.NoisyOr;
import org.spikesort.models.sparse.Family;
import org.spikesort.models.sparse.SparseModel;

/** The sparse models that can be fitted and saved. A new {@link Rule} needs only a constant here. */
public enum ModelType {
    DSC(null),
    IDSC(null),
    NMF(null),
    MCA(new Mca(false)),
    GSC(new Gsc()),
    GSC_MAX(new Mca(true)),
    NOISY_OR(new NoisyOr());

    @SuppressWarnings("ImmutableEnumChecker") // Rules hold settings only.
    private final @Nullable Rule<?> rule;

    ModelType(@Nullable Rule<?> rule) {
        this.rule = rule;
    }

    /** Returns the kebab-case name used by {@code --type} and in model files. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Returns whether the model is a {@link DscParameters}, which uses the tree search. */
    boolean isDiscrete() {
        return rule == null;
    }

    Family<?> createFamily(DictionaryShape shape, float[] values) {
        if (rule != null) {
            return new CauseFamily(rule, shape.elements());
        }
        return this == NMF ? new Nmf(shape.elements()) : new Discrete(shape, values);
    }

    SparseModel restoreModel(float[][] elements, int pointLength, Map<String, double[]> parameters) {
        return rule == null
                ? DscParameters.restore(elements, pointLength, parameters)
                : CausesModel.restore(rule, elements, parameters);
    }
}

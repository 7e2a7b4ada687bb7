package org.spikesort.experiments.sparse;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.spikesort.experiments.Outcome;
import org.spikesort.io.model.ModelFile;
import org.spikesort.io.text.Json;
import org.spikesort.models.em.Truncation;
import org.spikesort.models.sparse.SparseModel;

/** A sparse model with the state truncation that it was trained with, as stored in a model file. */
public record SavedModel(ModelType type, SparseModel model, Truncation states) {

    private static final String KIND = "sparse";
    private static final int VERSION = 1;

    /** Returns the model file. The caller may add further arrays. */
    public ModelFile toFile() {
        Map<String, double[]> parameters = new TreeMap<>(model.parameters());
        Map<String, Object> metadata = new LinkedHashMap<>();
        metadata.put("type", type.label());
        metadata.put("point_length", model.pointLength());
        metadata.put("parameters", List.copyOf(parameters.keySet()));
        metadata.put("preselect", states.preselected());
        metadata.put("max_active", states.maxActive());
        metadata.put("shifts", states.shifts());
        metadata.put("margin", Math.min(states.margin(), Float.MAX_VALUE));
        metadata.put("in_turn", states.inTurn());
        ModelFile file = new ModelFile(KIND, VERSION, metadata).put("W", model.elements());
        parameters.forEach(file::put);
        return file;
    }

    /** Reads the model file {@code path}, or the one in the result directory {@code path}. */
    public static SavedModel read(Path path) {
        return of(ModelFile.read(Outcome.modelFile(path)));
    }

    /** Restores the model stored in {@code file}. */
    public static SavedModel of(ModelFile file) {
        Json metadata = file.requireKind(KIND, VERSION).getMetadata();
        ModelType type = Arrays.stream(ModelType.values())
                .filter(each -> each.label().equals(metadata.get("type").asText()))
                .findFirst()
                .orElseThrow(() -> file.createFormatError("its type of model is unknown"));
        Truncation states;
        SparseModel model;
        try {
            states = new Truncation(
                    metadata.get("preselect").asInt(),
                    metadata.get("max_active").asInt(),
                    metadata.get("shifts").asInt(),
                    metadata.get("margin").asNumber(),
                    Boolean.TRUE.equals(metadata.get("in_turn").getValue()));
            model = type.restoreModel(
                    file.getFloats("W"),
                    metadata.get("point_length").asInt(),
                    metadata.get("parameters").asList().stream()
                            .collect(Collectors.toMap(Json::asText, name -> file.getDoubles(name.asText())[0])));
        } catch (IllegalArgumentException | IndexOutOfBoundsException | ArithmeticException e) {
            throw file.createFormatError("its arrays and settings do not fit together");
        }
        return new SavedModel(type, model, states);
    }
}

package org.spikesort.experiments.image;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.spikesort.experiments.Experiment.Request;
import org.spikesort.io.BadInputException;
import org.spikesort.media.image.Image;
import org.spikesort.media.image.ImageFiles;
import org.spikesort.media.image.Mosaic;
import org.spikesort.models.sparse.SparseModel;
import org.spikesort.report.plot.Figure;
import org.spikesort.report.plot.HeatmapPanel;

/** The input handling and figure panels shared by the image experiments. */
final class ImagePanels {
    private static final int FIGURE_WIDTH = 1200;
    private static final int LABEL_HEIGHT = 14;
    private static final int COLUMNS = 25;

    private ImagePanels() {}

    static List<Path> listPhotographs(Request request) {
        if (request.inputs().isEmpty()) {
            throw new BadInputException(
                    "Give photographs of nature, or a directory of them. The papers use the van Hateren"
                            + " data set (Proc. R. Soc. B 265:359, 1998); convert its raw files to 16-bit PNG first.");
        }
        return ImageFiles.listFiles(request.inputs());
    }

    /** Reads the single input of {@code request} as a greyscale image. */
    static Image readTestImage(Request request) {
        request.requireMaxInputs(1);
        if (request.inputs().isEmpty()) {
            throw new BadInputException("Give a clean image of about 256 x 256 pixels. The papers use `house`, one of"
                    + " the standard test images that come with the BM3D software.");
        }
        Image image = ImageFiles.read(request.inputs().get(0));
        return Image.createGrey(image.width(), image.height(), image.computeLuma());
    }

    /** Pairs {@code image} with {@code label} and its PSNR relative to {@code truth}. */
    static Map.Entry<String, Image> labelWithPsnr(String label, Image image, Image truth) {
        return Map.entry(String.format(Locale.ROOT, "%s, %.2f dB", label, image.computePsnr(truth)), image);
    }

    /** Adds a row of labelled greyscale images of equal size. Missing pixels are black. */
    static Figure addRow(Figure figure, List<Map.Entry<String, Image>> images) {
        Image first = images.get(0).getValue();
        int height = (int) Math.min(FIGURE_WIDTH, (long) FIGURE_WIDTH / images.size() * first.height() / first.width());
        List<HeatmapPanel> panels = images.stream()
                .map(each -> new HeatmapPanel(each.getKey(), each.getValue().computeLuma(), first.width(), 0, 1))
                .toList();
        return figure.addGrid(height + LABEL_HEIGHT, panels.size(), panels);
    }

    /** Adds the elements of {@code model}, the most frequently active first. */
    static Figure addElements(Figure figure, String label, SparseModel model, int side) {
        float[][] elements = model.byActivity().mapToObj(model::element).toArray(float[][]::new);
        return addElements(figure, label, elements, side);
    }

    static Figure addElements(Figure figure, String label, float[][] elements, int side) {
        return addRow(figure, List.of(Map.entry(label, Mosaic.renderElements(elements, side, COLUMNS))));
    }

    /** Counts the elements of each {@link ReceptiveFieldType}. */
    static Map<String, Long> countFieldTypes(SparseModel model, int side) {
        Map<String, Long> counts = new LinkedHashMap<>();
        for (ReceptiveFieldType type : ReceptiveFieldType.values()) {
            counts.put(type.getLabel(), (long) type.selectElements(model.elements(), side).length);
        }
        return counts;
    }
}

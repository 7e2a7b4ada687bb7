package org.spikesort.report.plot;

import java.awt.Color;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.imageio.ImageIO;

/** Rows of panels, rendered as one PNG image. */
public final class Figure {
    private static final int WIDTH = 1200;
    private static final int CAPTION_HEIGHT = 28;

    private record Row(int height, int columnCount, List<? extends Panel> panels) {}

    private final List<Row> rows = new ArrayList<>();

    /** Adds one row of {@code panels}, {@code height} pixels high. */
    public Figure addRow(int height, Panel... panels) {
        return addGrid(height, panels.length, List.of(panels));
    }

    /** Adds {@code panels} in rows of {@code columnCount}. */
    public Figure addGrid(int rowHeight, int columnCount, List<? extends Panel> panels) {
        for (int first = 0; first < panels.size(); first += columnCount) {
            rows.add(new Row(
                    rowHeight, columnCount, panels.subList(first, Math.min(panels.size(), first + columnCount))));
        }
        return this;
    }

    /** Adds a heading for the rows that follow. */
    public Figure addCaption(String text) {
        return addRow(CAPTION_HEIGHT, new Caption(text));
    }

    /** Renders all rows and writes {@code file} directly, not atomically. */
    public void writePng(Path file) throws IOException {
        int height = rows.stream().mapToInt(Row::height).sum();
        BufferedImage image = new BufferedImage(WIDTH, height, BufferedImage.TYPE_INT_RGB);
        Graphics2D graphics = image.createGraphics();
        graphics.setColor(Color.WHITE);
        graphics.fillRect(0, 0, WIDTH, height);
        for (Row row : rows) {
            int width = WIDTH / row.columnCount();
            for (int column = 0; column < row.panels().size(); column++) {
                Graphics2D panelGraphics = (Graphics2D) graphics.create(column * width, 0, width, row.height());
                row.panels().get(column).paint(panelGraphics, width, row.height());
                panelGraphics.dispose();
            }
            graphics.translate(0, row.height());
        }
        graphics.dispose();
        ImageIO.write(image, "png", file.toFile());
    }
}

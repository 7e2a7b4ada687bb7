package org.spikesort.report.plot;

import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.image.BufferedImage;

/**
 * A row-major matrix in grey scale, scaled to fill its grid cell.
 *
 * @param label drawn above the matrix, unless empty
 * @param black the value that maps to black
 * @param white the value that maps to white
 */
public record HeatmapPanel(String label, float[] values, int columns, double black, double white) implements Panel {
    private static final int GAP = 3;
    private static final int LABEL_HEIGHT = 14;

    @Override
    public void paint(Graphics2D graphics, int width, int height) {
        int top = GAP + (label.isEmpty() ? 0 : LABEL_HEIGHT);
        graphics.drawImage(renderImage(), GAP, top, width - 2 * GAP, height - top - GAP, null);
        graphics.setColor(Color.GRAY);
        graphics.drawRect(GAP, top, width - 2 * GAP, height - top - GAP);
        graphics.setRenderingHint(RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
        graphics.setColor(Color.BLACK);
        graphics.setFont(new Font(Font.SANS_SERIF, Font.PLAIN, 11));
        graphics.drawString(label, GAP, LABEL_HEIGHT);
    }

    /** Returns an image with one pixel for each value. */
    BufferedImage renderImage() {
        BufferedImage image = new BufferedImage(columns, values.length / columns, BufferedImage.TYPE_INT_RGB);
        for (int i = 0; i < values.length; i++) {
            float grey = white > black ? (float) Math.clamp((values[i] - black) / (white - black), 0, 1) : 0.5f;
            image.setRGB(i % columns, i / columns, new Color(grey, grey, grey).getRGB());
        }
        return image;
    }
}

package org.spikesort.report.plot;

import java.awt.Color;
import java.awt.Graphics2D;

/**
 * A square row-major patch in grey scale.
 *
 * @param limit the value that maps to white; its negative maps to black
 */
public record PatchPanel(float[] values, int side, double limit) implements Panel {
    private static final int GAP = 4;

    @Override
    public void paint(Graphics2D graphics, int width, int height) {
        int size = Math.min(width, height) - 2 * GAP;
        graphics.translate((width - size) / 2, (height - size) / 2);
        graphics.drawImage(new HeatmapPanel("", values, side, -limit, limit).renderImage(), 0, 0, size, size, null);
        graphics.setColor(Color.GRAY);
        graphics.drawRect(0, 0, size, size);
    }
}

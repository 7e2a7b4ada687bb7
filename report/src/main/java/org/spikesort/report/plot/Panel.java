package org.spikesort.report.plot;

import java.awt.Graphics2D;

/** One grid cell of a {@link Figure}. */
@FunctionalInterface
public interface Panel {
    /** Paints into the rectangle of {@code width} by {@code height} pixels at the origin. */
    void paint(Graphics2D graphics, int width, int height);
}

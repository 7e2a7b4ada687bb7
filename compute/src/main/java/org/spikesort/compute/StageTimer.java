package org.spikesort.compute;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Forwards progress to a listener, and accumulates the wall time of each stage, which ends when the next is reported.
 */
public final class StageTimer implements Progress {
    private final Progress listener;
    private final Map<String, Double> seconds = new LinkedHashMap<>();
    private String currentStage = "";
    private String suffix = "";
    private long stageStartNanos = System.nanoTime();

    public StageTimer(Progress listener) {
        this.listener = listener;
    }

    /** Sets the channel group that the following stage names mention, if {@code groupCount} exceeds 1. */
    public void enterGroup(int groupIndex, int groupCount) {
        suffix = groupCount > 1 ? " (group " + (groupIndex + 1) + " of " + groupCount + ")" : "";
    }

    @Override
    public void update(String stage, long done, long total) {
        if (!stage.equals(currentStage)) {
            getStageSeconds();
            currentStage = stage;
        }
        listener.update(stage + suffix, done, total);
    }

    /** Returns the accumulated seconds of each stage. */
    public Map<String, Double> getStageSeconds() {
        long now = System.nanoTime();
        if (!currentStage.isEmpty()) {
            seconds.put(currentStage, seconds.getOrDefault(currentStage, 0.0) + (now - stageStartNanos) / 1e9);
        }
        stageStartNanos = now;
        return seconds;
    }
}

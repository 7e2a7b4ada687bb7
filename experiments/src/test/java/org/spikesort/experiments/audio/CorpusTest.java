package org.spikesort.experiments.audio;

import static org.junit.jupiter.api.Assertions.assertSame;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.spikesort.media.audio.AudioFrontEnd;
import org.spikesort.media.audio.AudioWindows;

class CorpusTest {
    @Test
    void selectsLongestNonSilentClipAsExample() {
        AudioWindows click = new AudioWindows(new float[] {1, 0}, 2, 1);
        AudioWindows word = new AudioWindows(new float[] {1, -1, 1}, 2, 1);
        AudioWindows silence = new AudioWindows(new float[9], 2, 1);
        assertSame(word, new Corpus(new AudioFrontEnd(8000, false, 2), List.of(click, word, silence)).selectExample());
    }
}

/**
 * From a recording to whitened, motion-corrected tiles. Entry points: {@code ChannelSelection}, {@code
 * ChannelGroup}, {@code PreprocessedTiles} and {@code MotionEstimator}.
 */
package org.spikesort.sorter.preprocessing;

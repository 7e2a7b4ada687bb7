/**
 * Multichannel buffers and interpolation: {@link org.spikesort.compute.signal.Signal}, the thread-local {@link
 * org.spikesort.compute.signal.ScratchBuffer}, and the {@link org.spikesort.compute.signal.Sinc} kernel.
 */
package org.spikesort.compute.signal;

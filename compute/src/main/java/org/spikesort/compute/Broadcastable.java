package org.spikesort.compute;

import java.io.Serializable;

/** Marks an immutable object that successive tasks reference, so that a distributed runner sends it only once. */
public interface Broadcastable extends Serializable {}

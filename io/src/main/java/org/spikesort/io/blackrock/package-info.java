/** Reads Blackrock NSx recordings. The entry point is {@link NsxReader}. */
package org.spikesort.io.blackrock;

/**
 * File system access: positional reads ({@code BinaryFile}), atomic writes ({@code AtomicOutput}), names and listings
 * ({@code FileNames}), and range checks on header values ({@code Limits}).
 */
package org.spikesort.io.files;

/**
 * Text formats, with errors that name the file and the cause. {@code Table}, {@code Json}, {@code Xml}, {@code Yaml},
 * {@code HeaderFields} and {@code PythonLiteralParser} read them, and {@code CsvWriter} writes tables.
 */
package org.spikesort.io.text;

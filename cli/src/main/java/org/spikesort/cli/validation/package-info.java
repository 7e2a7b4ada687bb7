/**
 * The commands that simulate recordings and score sortings: {@code demo}, {@code simulate}, {@code validate} and
 * {@code henze}.
 */
package org.spikesort.cli.validation;

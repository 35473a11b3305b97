/** Confluent's wire format and a client of its schema registry. */
@NullMarked
package dev.millrace.internal.formats.registry;

import org.jspecify.annotations.NullMarked;

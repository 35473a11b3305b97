/** What the functions of CSV, Avro and Protobuf share. */
@NullMarked
package dev.millrace.internal.formats;

import org.jspecify.annotations.NullMarked;

/** The errors that Millrace reports, each under an error class such as Spark's. */
@NullMarked
package dev.millrace.errors;

import org.jspecify.annotations.NullMarked;

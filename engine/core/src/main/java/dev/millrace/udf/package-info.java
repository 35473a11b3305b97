/** The interfaces of users' functions, with Spark's names. */
@NullMarked
package dev.millrace.udf;

import org.jspecify.annotations.NullMarked;

/** Reading what users type as options: keys, numbers, durations and near misses. */
@NullMarked
package dev.millrace.internal.options;

import org.jspecify.annotations.NullMarked;

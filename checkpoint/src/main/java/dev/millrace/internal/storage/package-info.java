/** Where checkpoints are kept: named files that appear whole or not at all. */
@NullMarked
package dev.millrace.internal.storage;

import org.jspecify.annotations.NullMarked;

package dev.millrace.internal.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A STRING argument that arrives as an object made from it, such as a compiled pattern: once if the
 * argument is constant, else through a small cache. The class needs a public constructor or static
 * {@code of} method that takes a String, optionally followed by a {@link CallSite}. The object
 * belongs to one call site of one task, so it may hold scratch space.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface Prepared {}

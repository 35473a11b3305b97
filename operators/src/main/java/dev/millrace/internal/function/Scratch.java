package dev.millrace.internal.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Not an argument but an object that each task makes once for each call site, with the class's
 * public constructor: the one that takes a {@link CallSite} if it has one. That one is also tried
 * during analysis, so it may refuse the call. A {@link BytesBuilder} arrives empty.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface Scratch {}

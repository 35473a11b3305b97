package dev.millrace.internal.broker.junit;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.ClassTemplate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Runs a test class once for each {@link TestedClient}. A run fails if it opens a reader or writer
 * of the other client, or none at all.
 */
@Target(ElementType.TYPE)
@Retention(RetentionPolicy.RUNTIME)
@Tag("kafka")
@ClassTemplate
@ExtendWith(BothClientsExtension.class)
public @interface OnBothClients {}

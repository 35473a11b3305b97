package dev.millrace.internal.benchmark.engine;

import dev.millrace.internal.benchmark.workload.Workload;
import java.nio.file.Path;

/**
 * What an engine is asked to do.
 *
 * @param folder empty, and the engine's to use
 * @param merchants the table to look up, as CSV
 */
public record Job(
    Workload workload,
    Measure measure,
    String brokers,
    String inputTopic,
    String outputTopic,
    Path folder,
    Path merchants) {}

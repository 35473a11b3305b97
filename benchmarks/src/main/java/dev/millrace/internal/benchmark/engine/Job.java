package dev.millrace.internal.benchmark.engine;

import dev.millrace.internal.benchmark.workload.Workload;
import java.nio.file.Path;

/**
 * What an engine is asked to do.
 *
 * @param folder empty, and the engine's to use
 */
public record Job(
    Workload workload, String brokers, String inputTopic, String outputTopic, Path folder) {}

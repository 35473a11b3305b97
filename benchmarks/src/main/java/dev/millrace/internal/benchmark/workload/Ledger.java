package dev.millrace.internal.benchmark.workload;

import java.util.OptionalLong;

/** Checks one run's outputs against its inputs. */
public interface Ledger {
  /** Gives the time that the output's payment carried; nothing if it is wrong or repeated. */
  OptionalLong accept(byte[] output);

  /** Outputs that are due and have not come. */
  int missing();

  int wrong();

  int repeated();
}

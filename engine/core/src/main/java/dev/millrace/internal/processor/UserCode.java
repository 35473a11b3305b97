package dev.millrace.internal.processor;

import dev.millrace.errors.MillraceException;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Calls users' code, so that what it throws says whose fault it is. */
public final class UserCode {
  private UserCode() {}

  /** Code without a result. */
  public interface Action {
    void run() throws Exception;
  }

  public static void run(String who, Action action) {
    call(
        who,
        () -> {
          action.run();
          return who;
        });
  }

  public static <T> T call(String who, Callable<T> code) {
    T result;
    try {
      result = code.call();
    } catch (MillraceException explained) {
      throw explained;
    } catch (InterruptedException stopped) {
      Thread.currentThread().interrupt();
      throw failed(who, stopped);
    } catch (Exception fault) {
      throw failed(who, fault);
    }
    if (result == null) {
      throw new MillraceException(
          "USER_CODE_FAILED",
          "%s gave null. For no rows, return an empty iterator.".formatted(who));
    }
    return result;
  }

  static MillraceException failed(String who, Throwable fault) {
    String place =
        Stream.of(fault.getStackTrace())
            .filter(frame -> frame.getModuleName() == null)
            .findFirst()
            .map(frame -> " at " + frame)
            .orElse("");
    return new MillraceException(
        "USER_CODE_FAILED", "%s threw %s%s.".formatted(who, fault, place), fault);
  }
}

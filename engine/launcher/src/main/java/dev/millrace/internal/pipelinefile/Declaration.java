package dev.millrace.internal.pipelinefile;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.Place;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * The elements behind one call to the pipeline API, among which that call's error is placed.
 *
 * @param whole where an error with no better place goes
 * @param options those that the call may complain about, the most specific first
 * @param texts SQL and schemas that the call may parse
 */
record Declaration(Element whole, List<Element> options, List<Element> texts) {
  <T> T check(Supplier<T> call) {
    try {
      return call.get();
    } catch (AnalysisException e) {
      throw placeAtOption(e)
          .or(() -> texts.stream().flatMap(text -> text.placeInText(e).stream()).findFirst())
          .orElseGet(() -> whole.errorAtKey(e.getErrorClass(), e.getDetail()));
    }
  }

  void run(Runnable call) {
    check(
        () -> {
          call.run();
          return this;
        });
  }

  private Optional<PipelineFileException> placeAtOption(AnalysisException e) {
    if (!(e.getPlace().orElse(null) instanceof Place.InOption place)) {
      return Optional.empty();
    }
    return options.stream()
        .filter(option -> option.name().equalsIgnoreCase(place.key()))
        .findFirst()
        .map(
            option ->
                e.getErrorClass().equals("INVALID_OPTION_VALUE")
                    ? option.errorAtValue(e.getErrorClass(), e.getDetail())
                    : option.errorAtKey(e.getErrorClass(), e.getDetail()));
  }
}

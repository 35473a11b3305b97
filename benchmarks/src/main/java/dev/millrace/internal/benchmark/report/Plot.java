package dev.millrace.internal.benchmark.report;

import static java.util.stream.Collectors.joining;

import dev.millrace.internal.benchmark.engine.Engine;
import dev.millrace.internal.benchmark.engine.Measure;
import dev.millrace.internal.benchmark.result.Outcome;
import dev.millrace.internal.benchmark.result.Results;
import java.math.BigDecimal;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Warm latency by percentile as SVG, with a line for each engine. Both axes are logarithmic. */
public final class Plot {
  private static final int LEFT = 70;
  private static final int RIGHT = 620;
  private static final int TOP = 40;
  private static final int BOTTOM = 380;
  private static final double LEAST_MS = 0.01;
  private static final List<String> PERCENTILES = List.of("0", "50", "90", "99", "99.9", "99.99");

  /** Okabe and Ito's colours, which the colour-blind can tell apart, and a grey. */
  private static final List<String> COLOURS =
      List.of(
          "#d55e00", "#e69f00", "#999999", "#000000", "#0072b2", "#009e73", "#56b4e9", "#cc79a7");

  private final StringBuilder svg = new StringBuilder();

  /** The powers of ten at the ends of the latency axis. */
  private final int lowest;

  private final int highest;

  private Plot(DoubleSummaryStatistics millis) {
    lowest = (int) Math.floor(exponent(millis.getMin()));
    highest = Math.max(lowest + 1, (int) Math.ceil(exponent(millis.getMax())));
  }

  /** Nothing if the results hold no latencies of that measure. */
  public static Optional<String> of(Results results, Measure measure) {
    List<String> engines = Engine.all("", Map.of()).stream().map(Engine::name).toList();
    List<List<Double>> curves =
        engines.stream().map(engine -> results.curveMs(measure, "sum", engine)).toList();
    DoubleSummaryStatistics millis =
        curves.stream().flatMap(List::stream).mapToDouble(Double::doubleValue).summaryStatistics();
    if (millis.getCount() == 0) {
      return Optional.empty();
    }
    Plot plot = new Plot(millis);
    plot.frame(measure);
    int legendY = TOP + 10;
    for (int index = 0; index < engines.size(); index++) {
      if (!curves.get(index).isEmpty()) {
        plot.curve(
            engines.get(index), curves.get(index), COLOURS.get(index % COLOURS.size()), legendY);
        legendY += 22;
      }
    }
    return Optional.of(plot.svg + "</svg>\n");
  }

  private void frame(Measure measure) {
    add(
        "<svg xmlns='http://www.w3.org/2000/svg' width='780' height='430' viewBox='0 0 780 430' font-family='sans-serif' font-size='13'>");
    add("<rect width='780' height='430' fill='white'/>");
    add(
        "<text x='%d' y='24' font-size='15'>Kafka to Kafka, grouped sum at %,d records a second, warm</text>",
        LEFT, measure.rate());
    for (String percentile : PERCENTILES) {
      double x = across(Double.parseDouble(percentile));
      add("<path d='M%.1f %dV%d' stroke='#ddd'/>", x, TOP, BOTTOM);
      add("<text x='%.1f' y='%d' text-anchor='middle'>%s</text>", x, BOTTOM + 18, percentile);
    }
    add(
        "<text x='%d' y='%d' text-anchor='middle'>percentile</text>",
        (LEFT + RIGHT) / 2, BOTTOM + 38);
    for (int power = lowest; power < highest; power++) {
      for (int multiple : List.of(1, 2, 5)) {
        level(BigDecimal.valueOf(multiple).scaleByPowerOfTen(power));
      }
    }
    level(BigDecimal.ONE.scaleByPowerOfTen(highest));
  }

  private void level(BigDecimal millis) {
    double y = down(millis.doubleValue());
    add("<path d='M%d %.1fH%d' stroke='#ddd'/>", LEFT, y, RIGHT);
    add(
        "<text x='%d' y='%.1f' text-anchor='end'>%s ms</text>",
        LEFT - 6, y + 4, millis.toPlainString());
  }

  private void curve(String engine, List<Double> millis, String colour, int legendY) {
    String points =
        IntStream.range(0, millis.size())
            .mapToObj(
                point ->
                    String.format(
                        Locale.ROOT,
                        "%.1f,%.1f",
                        across(Outcome.CURVE_PERCENTILES.get(point)),
                        down(millis.get(point))))
            .collect(joining(" "));
    String stroke =
        "stroke='%s' stroke-width='%s'"
            .formatted(colour, engine.equals(Engine.MILLRACE) ? "3" : "1.5");
    add("<polyline points='%s' fill='none' %s/>", points, stroke);
    add("<path d='M%d %dh24' %s/>", RIGHT + 16, legendY, stroke);
    add("<text x='%d' y='%d'>%s</text>", RIGHT + 46, legendY + 4, engine);
  }

  private static double across(double percentile) {
    double last = Outcome.CURVE_PERCENTILES.get(Outcome.CURVE_PERCENTILES.size() - 1);
    return LEFT + (RIGHT - LEFT) * Math.log(1 - percentile / 100) / Math.log(1 - last / 100);
  }

  private double down(double millis) {
    return BOTTOM - (BOTTOM - TOP) * (exponent(millis) - lowest) / (highest - lowest);
  }

  private static double exponent(double millis) {
    return Math.log10(Math.max(LEAST_MS, millis));
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation is not on the class path.
  private void add(String pattern, Object... values) {
    svg.append(String.format(Locale.ROOT, pattern, values)).append('\n');
  }
}

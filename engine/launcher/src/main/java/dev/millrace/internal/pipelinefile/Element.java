package dev.millrace.internal.pipelinefile;

import dev.millrace.errors.AnalysisException;
import dev.millrace.errors.Place;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;

/**
 * A value in a pipeline file, with the key that it stands under.
 *
 * @param name what errors call it: its key, as written
 * @param key the node that errors about the value as a whole point at
 */
record Element(SourceText source, Variables variables, String name, Node key, Node value) {
  static final String INVALID = "INVALID_PIPELINE_FILE";
  private static final Pattern TYPOGRAPHIC_QUOTE = Pattern.compile("^[“”„‘’]");

  boolean isNull() {
    return value.getTag().equals(Tag.NULL);
  }

  /** The value as text, with variables put in. Numbers and booleans keep their spelling. */
  String text() {
    if (isNull()) {
      throw errorAtKey(
          INVALID,
          "`%s` needs a value, after a colon and a space. Write \"\" for empty text."
              .formatted(label()));
    }
    if (!(value instanceof ScalarNode scalar)) {
      throw errorAtValue(
          INVALID,
          "`%s` must be text. Put it in quotes if it starts with a brace or a bracket."
              .formatted(label()));
    }
    if (scalar.isPlain() && TYPOGRAPHIC_QUOTE.matcher(scalar.getValue()).find()) {
      throw errorAtValue(
          INVALID, "`%s` is in typographic quotes. Use straight ones: \" or '.".formatted(label()));
    }
    try {
      return variables.expand(scalar.getValue());
    } catch (AnalysisException e) {
      Place.InText place = (Place.InText) e.getPlace().orElseThrow();
      throw errorInScalar(scalar, place.start(), place.start() + place.length(), e);
    }
  }

  boolean bool() {
    return switch (text().strip().toLowerCase(Locale.ROOT)) {
      case "true", "yes", "on" -> true;
      case "false", "no", "off" -> false;
      default -> throw errorAtValue(INVALID, "`%s` must be true or false.".formatted(label()));
    };
  }

  /** Hands the text to a parser, and moves the place of its error from the text to the file. */
  <T> T parse(Function<String, T> parser) {
    String text = text();
    try {
      return parser.apply(text);
    } catch (AnalysisException e) {
      throw placeInText(e).orElseGet(() -> errorAtValue(e.getErrorClass(), e.getDetail()));
    }
  }

  /** As {@link #parse}, where a value in braces is also handed over, as it is written. */
  <T> T parseTextOrJson(Function<String, T> parser) {
    int start = source.offset(value.getStartMark());
    if (!(value instanceof MappingNode) || !source.text().startsWith("{", start)) {
      return parse(parser);
    }
    try {
      return parser.apply(source.text().substring(start, source.offset(value.getEndMark())));
    } catch (AnalysisException e) {
      if (e.getPlace().orElse(null) instanceof Place.InText place) {
        throw source.error(
            start + place.start(),
            start + place.start() + place.length(),
            e.getErrorClass(),
            e.getDetail());
      }
      throw errorAtValue(e.getErrorClass(), e.getDetail());
    }
  }

  /** The error at its place in this value's text, if that is the text which it speaks of. */
  Optional<PipelineFileException> placeInText(AnalysisException e) {
    if (!(e.getPlace().orElse(null) instanceof Place.InText place)
        || !(value instanceof ScalarNode scalar)
        || !text().contains(place.text())) {
      return Optional.empty();
    }
    int start = text().indexOf(place.text()) + place.start();
    return Optional.of(
        errorInScalar(
            scalar,
            variables.writtenOffset(scalar.getValue(), start),
            variables.writtenOffset(scalar.getValue(), start + place.length()),
            e));
  }

  List<Element> items() {
    if (!(value instanceof SequenceNode sequence)) {
      throw errorAtKey(
          INVALID, "`%s` must be a list: start each item with `- `.".formatted(label()));
    }
    return sequence.getValue().stream()
        .map(item -> new Element(source, variables, name, item, item))
        .toList();
  }

  /** The entries of a mapping, in order. Keys ignore case, and none may come twice. */
  List<Element> entries() {
    if (!(value instanceof MappingNode mapping)) {
      throw errorAtValue(
          INVALID, "Expected `key: value` pairs here, with a space after each colon.");
    }
    Map<String, Element> entries = new LinkedHashMap<>();
    for (NodeTuple tuple : mapping.getValue()) {
      String keyText = tuple.getKeyNode() instanceof ScalarNode scalar ? scalar.getValue() : "";
      Element entry =
          new Element(source, variables, keyText, tuple.getKeyNode(), tuple.getValueNode());
      if (keyText.isBlank()) {
        throw entry.errorAtKey(INVALID, "Expected a name here.");
      }
      if (keyText.indexOf('\u00a0') >= 0) {
        throw entry.errorAtKey(
            INVALID, "This key holds a no-break space (U+00A0). Use plain spaces.");
      }
      if (entries.put(keyText.toLowerCase(Locale.ROOT), entry) != null) {
        throw entry.errorAtKey(
            "DUPLICATE_KEY", "`%s` is given twice. Remove one.".formatted(entry.label()));
      }
    }
    return List.copyOf(entries.values());
  }

  /** The name for messages. Without its colon, a line of {@code key=secret} is all key. */
  String label() {
    return SecretMask.apply(name);
  }

  PipelineFileException errorAtKey(String errorClass, String detail) {
    return errorAt(key, errorClass, detail);
  }

  PipelineFileException errorAtValue(String errorClass, String detail) {
    return errorAt(value, errorClass, detail);
  }

  private PipelineFileException errorAt(Node node, String errorClass, String detail) {
    return source.error(
        source.offset(node.getStartMark()), source.offset(node.getEndMark()), errorClass, detail);
  }

  private PipelineFileException errorInScalar(
      ScalarNode scalar, int start, int end, AnalysisException e) {
    return source.error(
        ScalarPositions.at(source, scalar, start),
        ScalarPositions.after(source, scalar, end),
        e.getErrorClass(),
        e.getDetail());
  }
}

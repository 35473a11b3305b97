package dev.millrace.internal.kafka;

import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.ConfigDef.ConfigKey;

/** Takes secret settings out of the clients' messages, which quote the pieces they cannot parse. */
final class Secrets {
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");
  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i)password|secret|token|credential|user\\.info|key$");

  /**
   * The parts of a JAAS line that are not secret: its login module, its flag and the usual keys.
   */
  private static final Pattern JAAS_SYNTAX =
      Pattern.compile("^\\s*[\\w.]+LoginModule(\\s+required)?|\\b(username|password)\\s*=");

  private final Set<String> words = new HashSet<>();

  Secrets(Map<String, String> settings, Map<String, ConfigKey> known) {
    settings.forEach(
        (name, value) -> {
          ConfigKey key = known.get(name);
          if (key == null
              ? SECRET_NAME.matcher(name).find()
              : key.type == ConfigDef.Type.PASSWORD) {
            String secret =
                name.equals("sasl.jaas.config")
                    ? JAAS_SYNTAX.matcher(value).replaceAll(" ")
                    : value;
            WORD.matcher(secret).results().forEach(word -> words.add(word.group()));
          }
        });
  }

  String hide(String message) {
    return WORD.matcher(message)
        .replaceAll(word -> words.contains(word.group()) ? "***" : word.group());
  }
}

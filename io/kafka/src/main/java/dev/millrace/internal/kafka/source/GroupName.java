package dev.millrace.internal.kafka.source;

import dev.millrace.internal.kafka.ClientSettings;
import dev.millrace.internal.options.Options;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Names the consumer group that shows a flow's progress. */
record GroupName(@Nullable String given, String prefix) {
  static final GroupName NONE = new GroupName("", "");

  static GroupName of(Options options, ClientSettings client) {
    return new GroupName(
        client.groupId(), options.string("groupIdPrefix").map(String::strip).orElse("millrace"));
  }

  /** Empty if the user wants no group. */
  Optional<String> forFlow(String flow) {
    return given == null
        ? Optional.of(prefix + "-" + flow)
        : Optional.of(given.strip()).filter(name -> !name.isEmpty());
  }
}

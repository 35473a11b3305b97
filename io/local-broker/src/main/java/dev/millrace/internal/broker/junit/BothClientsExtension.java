package dev.millrace.internal.broker.junit;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterClassTemplateInvocationCallback;
import org.junit.jupiter.api.extension.BeforeClassTemplateInvocationCallback;
import org.junit.jupiter.api.extension.ClassTemplateInvocationContext;
import org.junit.jupiter.api.extension.ClassTemplateInvocationContextProvider;
import org.junit.jupiter.api.extension.Extension;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The work of {@link OnBothClients}. */
final class BothClientsExtension implements ClassTemplateInvocationContextProvider {
  @Override
  public boolean supportsClassTemplate(ExtensionContext context) {
    return true;
  }

  @Override
  public Stream<ClassTemplateInvocationContext> provideClassTemplateInvocationContexts(
      ExtensionContext context) {
    return Stream.of(TestedClient.values()).map(Run::new);
  }

  private static final class Run
      implements ClassTemplateInvocationContext,
          BeforeClassTemplateInvocationCallback,
          AfterClassTemplateInvocationCallback {
    private final TestedClient client;
    private @Nullable OpenedClients opened;

    Run(TestedClient client) {
      this.client = client;
    }

    @Override
    public String getDisplayName(int invocationIndex) {
      return client.value();
    }

    @Override
    public List<Extension> getAdditionalExtensions() {
      return List.of(this);
    }

    @Override
    public void beforeClassTemplateInvocation(ExtensionContext context) {
      System.setProperty(TestedClient.KEY, client.value());
      opened = new OpenedClients();
    }

    @Override
    public void afterClassTemplateInvocation(ExtensionContext context) {
      System.clearProperty(TestedClient.KEY);
      requireNonNull(opened).close();
      Set<String> classes = opened.classesFor("");
      if (classes.isEmpty() || !Set.of(client.reader(), client.writer()).containsAll(classes)) {
        throw new AssertionError(
            "The tests asked for the %s client, but opened %s.".formatted(client.value(), classes));
      }
    }
  }
}

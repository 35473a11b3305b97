package dev.millrace.internal.function;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class FunctionRegistryTest {
  @Test
  void everyFunctionIsWellDeclaredAndDocumented() {
    for (String name : FunctionRegistry.LIBRARY.names()) {
      List<Signature> overloads = FunctionRegistry.LIBRARY.overloads(name);
      assertThat(name).isEqualTo(name.toLowerCase(Locale.ROOT));
      assertThat(overloads)
          .as(name)
          .anyMatch(
              overload -> name.startsWith("sample_") || !overload.function().summary().isEmpty());
    }
  }

  @Test
  void aLookUpLoadsOnlyTheClassesThatMentionTheName() {
    List<String> loaded = new ArrayList<>();
    ClassLoader recording =
        new ClassLoader(getClass().getClassLoader()) {
          @Override
          public Class<?> loadClass(String name) throws ClassNotFoundException {
            loaded.add(name);
            return super.loadClass(name);
          }
        };
    assertThat(new FunctionRegistry(recording).overloads("sample_shift")).hasSize(1);
    assertThat(loaded).containsExactly(SampleFunctions.class.getName());
  }
}

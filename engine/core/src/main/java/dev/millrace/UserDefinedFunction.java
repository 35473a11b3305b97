package dev.millrace;

/** A registered function, for use in DataFrames. */
public final class UserDefinedFunction {
  private final String name;

  UserDefinedFunction(String name) {
    this.name = name;
  }

  public Column apply(Column... arguments) {
    return Functions.call_function(name, arguments);
  }
}

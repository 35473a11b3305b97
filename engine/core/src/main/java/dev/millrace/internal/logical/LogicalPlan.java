package dev.millrace.internal.logical;

import static java.util.stream.Collectors.toSet;

import dev.millrace.internal.expr.AggregateCall;
import dev.millrace.internal.expr.Expr;
import dev.millrace.internal.expr.Literal;
import dev.millrace.internal.generator.Generator;
import dev.millrace.internal.io.Source;
import dev.millrace.internal.io.Table;
import dev.millrace.internal.types.StructType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** A relation whose names and types are settled. Expressions refer to input columns by position. */
public interface LogicalPlan {
  StructType schema();

  /** The relations that this one reads. */
  List<LogicalPlan> inputs();

  /** The same step over other inputs of the same schemas. */
  LogicalPlan withInputs(List<LogicalPlan> inputs);

  /** For each input, the columns that it must give for this step to give the wanted ones. */
  List<Set<Integer>> inputColumns(Set<Integer> wanted);

  /** The same step, free to leave NULL in the columns that are not wanted. */
  default LogicalPlan computingOnly(Set<Integer> wanted) {
    return this;
  }

  /**
   * The columns that are not before the watermark, unless the row is late; given those of the
   * inputs. Of a window, that holds for its last microsecond.
   */
  default Set<Integer> eventTimes(List<Set<Integer>> ofInputs) {
    return Set.of();
  }

  default boolean keepsState() {
    return false;
  }

  /** This relation and all that it reads, each once however often it is used, inputs first. */
  default List<LogicalPlan> inputsFirst() {
    List<LogicalPlan> plans = new ArrayList<>();
    collect(plans, Collections.newSetFromMap(new IdentityHashMap<>()));
    return plans;
  }

  private void collect(List<LogicalPlan> plans, Set<LogicalPlan> seen) {
    if (seen.add(this)) {
      for (LogicalPlan input : inputs()) {
        input.collect(plans, seen);
      }
      plans.add(this);
    }
  }

  /** A relation that reads no other. */
  interface Leaf extends LogicalPlan {
    @Override
    default List<Set<Integer>> inputColumns(Set<Integer> wanted) {
      return List.of();
    }

    @Override
    default List<LogicalPlan> inputs() {
      return List.of();
    }

    @Override
    default LogicalPlan withInputs(List<LogicalPlan> inputs) {
      return this;
    }
  }

  /** A relation that reads one other. */
  interface Unary extends LogicalPlan {
    LogicalPlan input();

    @Override
    default List<LogicalPlan> inputs() {
      return List.of(input());
    }
  }

  /** A source, under the name that its positions are stored by. */
  record Scan(String name, Source source) implements Leaf {
    @Override
    public StructType schema() {
      return source.schema();
    }
  }

  /** A static table, whose rows are all there before the flow starts. */
  record TableScan(String name, Table table) implements Leaf {
    @Override
    public StructType schema() {
      return table.schema();
    }
  }

  /** The one row without columns that a SELECT with no FROM reads. */
  record OneRow() implements Leaf {
    @Override
    public StructType schema() {
      return StructType.EMPTY;
    }
  }

  /** One column for each expression. */
  record Project(LogicalPlan input, List<Expr> expressions, StructType schema) implements Unary {
    @Override
    public LogicalPlan withInputs(List<LogicalPlan> inputs) {
      return new Project(inputs.get(0), expressions, schema);
    }

    @Override
    public List<Set<Integer>> inputColumns(Set<Integer> wanted) {
      return List.of(Columns.readBy(wanted.stream().map(expressions::get).toList()));
    }

    @Override
    public LogicalPlan computingOnly(Set<Integer> wanted) {
      List<Expr> kept =
          IntStream.range(0, schema.size())
              .mapToObj(
                  i -> wanted.contains(i) ? expressions.get(i) : Literal.of(null, schema.type(i)))
              .toList();
      return new Project(input, kept, schema);
    }

    @Override
    public Set<Integer> eventTimes(List<Set<Integer>> ofInputs) {
      return Columns.eventTimesAmong(expressions, ofInputs.get(0));
    }
  }

  /** Each row once for each row of the generator, whose columns follow the input's. */
  record Generate(LogicalPlan input, Generator generator, StructType schema) implements Unary {
    public Generate(LogicalPlan input, Generator generator) {
      this(input, generator, input.schema().concat(generator.columns()));
    }

    @Override
    public LogicalPlan withInputs(List<LogicalPlan> inputs) {
      return new Generate(inputs.get(0), generator, schema);
    }

    @Override
    public List<Set<Integer>> inputColumns(Set<Integer> wanted) {
      return List.of(
          Columns.union(
              Columns.slice(wanted, 0, input.schema().size()),
              Columns.readBy(List.of(generator.collection()))));
    }

    @Override
    public Set<Integer> eventTimes(List<Set<Integer>> ofInputs) {
      return ofInputs.get(0);
    }
  }

  /** The rows of all inputs, each of which has this schema. */
  record Union(List<LogicalPlan> inputs, StructType schema) implements LogicalPlan {
    @Override
    public LogicalPlan withInputs(List<LogicalPlan> others) {
      return new Union(others, schema);
    }

    @Override
    public List<Set<Integer>> inputColumns(Set<Integer> wanted) {
      return Collections.nCopies(inputs.size(), wanted);
    }

    @Override
    public Set<Integer> eventTimes(List<Set<Integer>> ofInputs) {
      return ofInputs.get(0).stream()
          .filter(column -> ofInputs.stream().allMatch(times -> times.contains(column)))
          .collect(toSet());
    }
  }

  /** The rows for which the condition is true. */
  record Filter(LogicalPlan input, Expr condition, StructType schema) implements Unary {
    public Filter(LogicalPlan input, Expr condition) {
      this(input, condition, input.schema());
    }

    @Override
    public LogicalPlan withInputs(List<LogicalPlan> inputs) {
      return new Filter(inputs.get(0), condition, schema);
    }

    @Override
    public List<Set<Integer>> inputColumns(Set<Integer> wanted) {
      return List.of(Columns.union(wanted, Columns.readBy(List.of(condition))));
    }

    @Override
    public Set<Integer> eventTimes(List<Set<Integer>> ofInputs) {
      return ofInputs.get(0);
    }
  }

  /** Declares a TIMESTAMP column to be the event time. */
  record Watermark(LogicalPlan input, int column, Duration delay) implements Unary {
    @Override
    public StructType schema() {
      return input.schema();
    }

    @Override
    public LogicalPlan withInputs(List<LogicalPlan> inputs) {
      return new Watermark(inputs.get(0), column, delay);
    }

    @Override
    public List<Set<Integer>> inputColumns(Set<Integer> wanted) {
      return List.of(Columns.union(wanted, Set.of(column)));
    }

    @Override
    public Set<Integer> eventTimes(List<Set<Integer>> ofInputs) {
      return Set.of(column);
    }
  }

  /** The keys, then the aggregates; both are expressions of the input. */
  record Aggregate(
      LogicalPlan input, List<Expr> keys, List<AggregateCall> aggregates, StructType schema)
      implements Unary {
    @Override
    public LogicalPlan withInputs(List<LogicalPlan> inputs) {
      return new Aggregate(inputs.get(0), keys, aggregates, schema);
    }

    @Override
    public boolean keepsState() {
      return true;
    }

    @Override
    public Set<Integer> eventTimes(List<Set<Integer>> ofInputs) {
      return Columns.eventTimesAmong(keys, ofInputs.get(0));
    }

    /** Unread aggregates stay: a later edit of the select list must find their state whole. */
    @Override
    public List<Set<Integer>> inputColumns(Set<Integer> wanted) {
      List<Expr> read = new ArrayList<>(keys);
      for (AggregateCall call : aggregates) {
        read.addAll(call.arguments());
        Optional.ofNullable(call.filter()).ifPresent(read::add);
      }
      return List.of(Columns.readBy(read));
    }
  }
}

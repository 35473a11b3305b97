package dev.millrace.internal.peer.spark;

import dev.millrace.internal.peer.common.Trial;
import javassist.CannotCompileException;
import javassist.ClassPool;
import javassist.CtClass;
import javassist.NotFoundException;
import org.apache.spark.SparkThrowable;
import org.apache.spark.network.server.RpcHandler;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.DataStreamReader;
import org.apache.spark.sql.streaming.DataStreamWriter;
import org.apache.spark.sql.streaming.Trigger;

/** Structured Streaming in local mode. A real-time batch ends with a checkpoint. */
public final class SparkPeer {
  private SparkPeer() {}

  public static void main(String[] arguments) throws Exception {
    bindServersToLoopback();
    DataStreamReader reader =
        session()
            .readStream()
            .format("kafka")
            .option("subscribe", Trial.INPUT_TOPIC)
            .option("startingOffsets", "earliest");
    Trial.consumer().forEach((key, value) -> reader.option("kafka." + key, value.toString()));

    DataStreamWriter<Row> writer =
        Queries.of(reader.load())
            .writeStream()
            .format("kafka")
            .outputMode(Trial.WORKLOAD.windowMillis() == 0 ? "update" : "append")
            .option("topic", Trial.OUTPUT_TOPIC)
            .option("checkpointLocation", Trial.STATE_FOLDER + "/checkpoint")
            .trigger(Trigger.RealTime(Trial.CHECKPOINT_MILLIS));
    Trial.producer().forEach((key, value) -> writer.option("kafka." + key, value.toString()));
    try {
      writer.start().awaitTermination();
    } catch (Exception e) {
      if (!(e instanceof SparkThrowable error
          && String.valueOf(error.getCondition()).startsWith("STREAMING_REAL_TIME_MODE."))) {
        throw e;
      }
      Trial.refuse(String.valueOf(e.getMessage()).replace('\n', ' '));
    }
  }

  private static SparkSession session() {
    return SparkSession.builder()
        // Real-time mode runs every task of every stage at once, so it needs a slot for each.
        .master("local[8]")
        .config("spark.ui.enabled", false)
        .config("spark.log.level", "WARN")
        .config("spark.driver.host", Trial.LOOPBACK)
        .config("spark.driver.bindAddress", Trial.LOOPBACK)
        .config("spark.sql.warehouse.dir", Trial.STATE_FOLDER + "/warehouse")
        .config("spark.sql.shuffle.partitions", 1)
        .config("spark.shuffle.streaming.networkBufferMaxWaitTimeMs", Trial.DRAIN ? 50 : 1)
        .config("spark.shuffle.streaming.networkBufferSize", Trial.DRAIN ? 262_144 : 32_768)
        .config("spark.shuffle.streaming.checksum.enabled", false)
        .config("spark.sql.streaming.stateStore.rocksdb.trackTotalNumberOfRows", false)
        .getOrCreate();
  }

  /** The streaming shuffle names no address to listen on, and no setting gives it one. */
  private static void bindServersToLoopback() throws NotFoundException, CannotCompileException {
    CtClass server = ClassPool.getDefault().get("org.apache.spark.network.server.TransportServer");
    server.getDeclaredMethod("init").insertBefore("$1 = \"" + Trial.LOOPBACK + "\";");
    server.toClass(RpcHandler.class);
  }
}

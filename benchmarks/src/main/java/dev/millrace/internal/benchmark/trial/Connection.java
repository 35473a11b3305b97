package dev.millrace.internal.benchmark.trial;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.ByteBufferAccessor;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.protocol.Readable;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.requests.RequestUtils;
import org.apache.kafka.common.requests.ResponseHeader;
import org.apache.kafka.common.utils.Utils;

/**
 * A blocking connection to the one broker. The harness shares its cores with the engine, and the
 * stock clients would cost it several times as much.
 */
final class Connection implements AutoCloseable {
  private final SocketChannel channel;
  private final ByteBuffer size = ByteBuffer.allocate(Integer.BYTES);
  private ByteBuffer response = ByteBuffer.allocate(0);

  Connection(String address) throws IOException {
    channel =
        SocketChannel.open(new InetSocketAddress(Utils.getHost(address), Utils.getPort(address)));
    channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
  }

  static void check(short errorCode) throws IOException {
    if (errorCode != Errors.NONE.code()) {
      throw new IOException(
          "The broker refused the harness: " + Errors.forCode(errorCode).message());
    }
  }

  void send(ApiMessage request, short version) throws IOException {
    RequestHeader header =
        new RequestHeader(ApiKeys.forId(request.apiKey()), version, "harness", 0);
    ByteBuffer body =
        RequestUtils.serialize(header.data(), header.headerVersion(), request, version);
    ByteBuffer[] message = {size.clear().putInt(0, body.remaining()), body};
    while (body.hasRemaining()) {
      channel.write(message);
    }
  }

  /** The body of the next response, valid until the one after. */
  Readable receive(ApiKeys api, short version) throws IOException {
    int length = fill(size.clear()).getInt();
    if (response.capacity() < length) {
      response = ByteBuffer.allocate(2 * length);
    }
    ResponseHeader.parse(fill(response.clear().limit(length)), api.responseHeaderVersion(version));
    return new ByteBufferAccessor(response);
  }

  private ByteBuffer fill(ByteBuffer buffer) throws IOException {
    while (buffer.hasRemaining()) {
      if (channel.read(buffer) < 0) {
        throw new IOException("The broker has closed the harness's connection.");
      }
    }
    return buffer.flip();
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}

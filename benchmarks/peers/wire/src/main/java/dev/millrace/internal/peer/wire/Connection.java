package dev.millrace.internal.peer.wire;

import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** A blocking connection to the only broker. */
final class Connection {
  private static final int BUFFER_BYTES = 4 << 20;

  private final SocketChannel channel;
  private final ByteBuffer request = ByteBuffer.allocate(BUFFER_BYTES);
  private final ByteBuffer response = ByteBuffer.allocate(BUFFER_BYTES);

  Connection(String address) throws IOException {
    int colon = address.lastIndexOf(':');
    channel =
        SocketChannel.open(
            new InetSocketAddress(
                address.substring(0, colon), Integer.parseInt(address.substring(colon + 1))));
    channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
  }

  /**
   * Writes a header, with no correlation id and no client id, and returns the place for the body.
   */
  ByteBuffer begin(int apiKey, int version) {
    return request
        .clear()
        .putInt(0)
        .putShort((short) apiKey)
        .putShort((short) version)
        .putInt(0)
        .putShort((short) -1);
  }

  void send() throws IOException {
    request.flip().putInt(0, request.limit() - Integer.BYTES);
    while (request.hasRemaining()) {
      channel.write(request);
    }
  }

  /** The next response, from its correlation id on. */
  ByteBuffer receive() throws IOException {
    return read(read(Integer.BYTES).getInt());
  }

  private ByteBuffer read(int size) throws IOException {
    response.clear().limit(size);
    while (response.hasRemaining()) {
      if (channel.read(response) < 0) {
        throw new EOFException("The broker closed the connection.");
      }
    }
    return response.flip();
  }
}

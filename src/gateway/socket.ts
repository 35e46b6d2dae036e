import type { WebSocket } from 'ws';
import { decode, FrameWriter, type ServerMessage } from '../protocol/index.js';
import type { Principal } from './operations/index.js';
import type { Sessions } from './sessions.js';

const FRAME_BYTES_MAX = 256 * 1024 * 1024;
/** A client that leaves this much unread is not read from either, which bounds what it can ask for. */
const UNSENT_BYTES_MAX = 32 * 1024 * 1024;
const PING_INTERVAL_MS = 30_000;
const SERVICE_RESTART = 1012;
const CLOSE_WAIT_MS = 1000;

/** Serves an authenticated WebSocket until either side closes it. */
export function serveSocket(sessions: Sessions, principal: Principal, socket: WebSocket): void {
  const onSent = (): void => {
    if (socket.isPaused && socket.bufferedAmount < UNSENT_BYTES_MAX) socket.resume();
  };
  const frames: FrameWriter<ServerMessage> = new FrameWriter(
    FRAME_BYTES_MAX,
    (frame) => {
      socket.send(frame, onSent);
      if (socket.bufferedAmount > UNSENT_BYTES_MAX) socket.pause();
    },
    ([kind, id]) => {
      // A job that fits no frame is left to its time-out.
      if (kind === 'share') session.close('A value is too large to send');
      else if (kind !== 'job')
        frames.send(['refused', id, 'PAYLOAD_TOO_LARGE', 'The answer is too large to send']);
    },
  );

  let heard = true;
  const pinger = setInterval(() => {
    if (!heard) socket.terminate();
    heard = false;
    socket.ping();
  }, PING_INTERVAL_MS);

  const session = sessions.open(principal, {
    send: (message) => frames.send(message),
    close: (reason) => {
      clearInterval(pinger);
      frames.flush();
      socket.close(SERVICE_RESTART, reason);
      setTimeout(() => socket.terminate(), CLOSE_WAIT_MS).unref();
    },
  });

  socket.on('pong', () => (heard = true));
  socket.on('close', () => session.close());
  socket.on('error', () => session.close());
  socket.on('message', (data: Buffer) => {
    heard = true;
    let messages: unknown;
    try {
      messages = decode(data.toString());
    } catch {
      return session.close('A frame is malformed');
    }
    if (!Array.isArray(messages)) return session.close('A frame must be a list of messages');
    for (const message of messages) session.receive(message);
  });
}

import { encode } from './codec.js';

/** A frame this long is sent without waiting, so that the other side works while more are made. */
const FRAME_MESSAGES = 256;

/** Gathers the messages of one turn of the event loop into frames. */
export class FrameWriter<Message> {
  private messages: Message[] = [];
  private scheduled = false;

  constructor(
    private readonly bytesMax: number,
    private readonly write: (frame: string) => void,
    /** Gets a message that fits no frame. */
    private readonly onUnfit: (message: Message) => void,
  ) {}

  send(message: Message): void {
    if (this.messages.push(message) >= FRAME_MESSAGES) return this.flush();
    if (this.scheduled) return;
    this.scheduled = true;
    setImmediate(() => {
      this.scheduled = false;
      this.flush();
    });
  }

  flush(): void {
    const { messages } = this;
    this.messages = [];
    if (messages.length > 0) this.writeFrames(messages);
  }

  private writeFrames(messages: Message[]): void {
    const frame = this.encodeIfFits(messages);
    if (frame !== undefined) return this.write(frame);
    if (messages.length === 1) return this.onUnfit(messages[0] as Message);
    for (const message of messages) this.writeFrames([message]);
  }

  private encodeIfFits(messages: Message[]): string | undefined {
    try {
      const frame = encode(messages);
      return frame.length * 3 <= this.bytesMax || Buffer.byteLength(frame) <= this.bytesMax
        ? frame
        : undefined;
    } catch {
      // Longer than a string can be, or not a value at all.
      return undefined;
    }
  }
}

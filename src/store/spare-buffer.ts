const KEPT_BYTES_MAX = 16 * 1024 * 1024;

/** Keeps one batch's buffer for the next. With a fresh one's page faults, packing 1 MB took 1 ms, not 0.2. */
export class SpareBuffer {
  #spare: ArrayBuffer | undefined;

  /** Never from Node's shared pool, so that it can be transferred. */
  take(size: number): ArrayBuffer {
    const spare = this.#spare;
    this.#spare = undefined;
    if (spare !== undefined && spare.byteLength >= size) return spare;
    return Buffer.allocUnsafeSlow(Math.ceil(1.5 * size)).buffer;
  }

  keep(buffer: ArrayBuffer): void {
    if (buffer.byteLength <= KEPT_BYTES_MAX) this.#spare = buffer;
  }
}

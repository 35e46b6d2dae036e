/** Gives callers their turn in the order they asked. */
export class Mutex {
  #last: Promise<void> = Promise.resolve();

  /** Resolves to the function that ends the turn. */
  acquire(): Promise<() => void> {
    const previous = this.#last;
    return new Promise((grant) => {
      this.#last = new Promise((release) => void previous.then(() => grant(release)));
    });
  }

  async run<T>(work: () => Promise<T>): Promise<T> {
    const release = await this.acquire();
    try {
      return await work();
    } finally {
      release();
    }
  }
}

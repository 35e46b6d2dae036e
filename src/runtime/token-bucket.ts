/** It begins full. The rate and the size are given with each call, so that they can change. */
export class TokenBucket {
  private tokens = Infinity;
  private filledAt = performance.now();

  take(perSecond: number, size: number): boolean {
    const now = performance.now();
    this.tokens = Math.min(size, this.tokens + ((now - this.filledAt) * perSecond) / 1000);
    this.filledAt = now;
    if (this.tokens < 1) return false;
    this.tokens--;
    return true;
  }
}

export interface TimeSource {
  /** Epoch milliseconds. */
  now(): number;
}

/** The time that models see. Leases and keys use the real one, so pinning this harms neither. */
export class Clock implements TimeSource {
  private pinned: number | undefined;

  constructor(private readonly source: TimeSource = Date) {}

  now(): number {
    return this.pinned ?? this.source.now();
  }

  pin(time: number): void {
    this.pinned = time;
  }

  reset(): void {
    this.pinned = undefined;
  }
}

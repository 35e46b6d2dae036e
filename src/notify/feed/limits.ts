export const FEED_LIMITS = {
  pageEventsMax: 5000,
  /** A page ends once it has read this much stored history, or has worked this long. */
  pageBytesMax: 1024 * 1024,
  pageMsMax: 1000,
  waitMsMax: 20_000,
  /** Of one tenant at once, waiting ones too. */
  readsMax: 64,
  /** Processes or types in a filter. */
  namesMax: 100,
  /** Roughly, for the states of unfinished instances that are kept between pages. */
  keptBytesMax: 64 * 1024 * 1024,
} as const;

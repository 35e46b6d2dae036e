import type { Connector } from '../connector.js';

/** Mail and brokers, by job type. Each is loaded with its first job. */
export const MESSAGING_CONNECTORS: Readonly<Record<string, () => Promise<Connector>>> = {};

// The entry point `tidemill/testing`. Whatever is exported here is kept in every later release.
export { Coverage, type ProcessCoverage } from './coverage.js';
export { createTestEngine, type TestEngine, type TestEngineOptions } from './test-engine.js';
export type { TestInstance } from './test-instance.js';

// The entry point `tidemill`. Whatever is exported here is kept in every later release.
export * from './client/public.js';
export { createEngine, type EngineOptions } from './create-engine.js';
export { defineProcess, type Path, type ProcessBuilder, type ScopeKind } from './builder/index.js';
export { check } from './check.js';

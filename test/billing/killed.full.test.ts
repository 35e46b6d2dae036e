import { test } from 'vitest';
import { statementEqualsCountAfterKills } from './killed.js';

test(
  'after kills under load, a statement equals an independent count',
  statementEqualsCountAfterKills,
  240_000,
);

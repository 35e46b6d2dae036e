// Conditions as SQL that means the same on both databases as filter.ts does in memory.
import { type RawBuilder, sql } from 'kysely';
import type { Column, Field, Scalar, Stored } from './fields.js';
import type { Condition, Filter } from './filter.js';
import { escapeSqlLike, toSqlLike } from './like.js';

export type Sql = RawBuilder<unknown>;

const SIGNS = { $gt: '>', $gte: '>=', $lt: '<', $lte: '<=' } as const;

export function allOf(tests: readonly Sql[]): Sql {
  return tests.length === 0 ? sql`1 = 1` : sql`(${sql.join(tests, sql` and `)})`;
}

export function anyOf(tests: readonly Sql[]): Sql {
  return tests.length === 0 ? sql`1 = 0` : sql`(${sql.join(tests, sql` or `)})`;
}

export function columnOf({ column }: Field): Column {
  if (!column) throw new Error('A field that is searched in SQL has no column');
  return column;
}

export function storedOf({ toStored }: Column, value: Scalar): Stored | undefined {
  return toStored ? toStored(value) : (value as Stored);
}

function membership(column: Column, values: readonly Scalar[]): Sql {
  const stored = values.flatMap((value) => storedOf(column, value) ?? []);
  return stored.length === 0 ? anyOf([]) : sql`${column.sql} in (${sql.join(stored)})`;
}

/** The column holds a JSON list, in which only a member's opening quote can follow `[` or `,` unescaped. */
function hasMember(column: Column, member: Scalar): Sql {
  const quoted = escapeSqlLike(JSON.stringify(member));
  return anyOf(
    [`[${quoted}%`, `%,${quoted}%`].map((pattern) => sql`${column.sql} like ${pattern} escape '!'`),
  );
}

/** Whether SQL can say exactly what a condition means. Where it cannot, it lets every row through. */
export function isExact({ field, operator }: Condition): boolean {
  return !field.ofList || ['$in', '$notIn', '$exists'].includes(operator);
}

function membersSql(column: Column, { operator, operand }: Condition): Sql {
  const isFilled = column.among?.(allOf([])) ?? sql`${column.sql} <> '[]'`;
  if (operator === '$exists') return operand ? isFilled : sql`not (${isFilled})`;
  if (operator !== '$in' && operator !== '$notIn') return allOf([]);
  const hasAny =
    column.among?.(membership(column, operand)) ?? anyOf(operand.map((member) => hasMember(column, member)));
  return operator === '$in' ? hasAny : sql`not (${hasAny})`;
}

function conditionSql(condition: Condition): Sql {
  const { field, operator, operand, accepts } = condition;
  const column = columnOf(field);
  if (field.ofList) return membersSql(column, condition);
  if (column.is) return anyOf((field.values ?? [false, true]).filter(accepts).map(column.is));
  switch (operator) {
    case '$in':
      return membership(column, operand);
    case '$notIn':
      return sql`(${column.sql} is null or not (${membership(column, operand)}))`;
    case 'contains':
      return allOf(operand.map((member) => hasMember(column, member)));
    case '$exists':
      return operand ? sql`${column.sql} is not null` : sql`${column.sql} is null`;
    case '$like':
      return sql`${column.sql} like ${toSqlLike(operand)} escape '!'`;
    default:
      return sql`${column.sql} ${sql.raw(SIGNS[operator])} ${storedOf(column, operand)}`;
  }
}

export function filterSql(tenant: string, { conditions, alternatives }: Filter): Sql {
  const tests = [sql`tenant = ${tenant}`, ...conditions.map(conditionSql)];
  if (alternatives.length > 0) tests.push(anyOf(alternatives.map((other) => allOf(other.map(conditionSql)))));
  return allOf(tests);
}

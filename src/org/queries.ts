// Lists of people, and the tree.
import type { UnitTree, UserName, UserPage, UserQuery } from '../protocol/index.js';
import type { Chart } from './chart.js';
import { ORG_LIMITS } from './limits.js';
import { byId, isAway, type UserRecord } from './records.js';
import { positionView, unitView, userView } from './views.js';

const PAGE_SIZE = 100;
const LOOK_UPS = 20;

const fold = (text: string): string => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();

const foldedNames = new WeakMap<UserRecord, string>();

function namesOf(user: UserRecord): string {
  let names = foldedNames.get(user);
  if (names === undefined)
    foldedNames.set(user, (names = fold(`${user.id} ${user.name} ${user.duty ?? ''}`)));
  return names;
}

const wordsOf = (text = ''): string[] => fold(text).match(/\S+/g) ?? [];

export function findUsers(chart: Chart, query: UserQuery, now: number): UserPage {
  const { status, unit, position, group, role, manager, after = '', limit = PAGE_SIZE } = query;
  const words = wordsOf(query.text);
  const hasStatus = (user: UserRecord): boolean => {
    if (status === undefined) return !user.isWrittenOff;
    if (user.isWrittenOff) return status === 'written-off' || status === 'any';
    return status === 'any' || status === (isAway(user, now) ? 'on-leave' : 'active');
  };
  const found = chart
    .usersInOrder()
    .filter(
      (user) =>
        hasStatus(user) &&
        (position === undefined || user.positions.includes(position)) &&
        (group === undefined || user.groups.includes(group)) &&
        words.every((word) => namesOf(user).includes(word) || user.email?.toLowerCase().includes(word)) &&
        (unit === undefined || chart.memberOf(user, now).units.has(unit)) &&
        (role === undefined || chart.memberOf(user, now).roles.has(role)) &&
        (manager === undefined || chart.memberOf(user, now).manager === manager),
    );
  const rest = found.filter(({ id }) => id > after);
  const items = rest.slice(0, limit).map((user) => userView(chart, user, now));
  const endCursor = rest.length > limit ? (items.at(-1)?.username ?? null) : null;
  return { items, page: { totalItems: found.length, endCursor } };
}

/** Matches only on what it shows, so that it cannot be used to guess at addresses. */
export function lookUpUsers(chart: Chart, { text, limit = LOOK_UPS }: UserQuery, now: number): UserName[] {
  const words = wordsOf(text);
  const exact = chart.find('user', text ?? '');
  const found = new Set(exact && !exact.isWrittenOff ? [exact] : []);
  for (const user of chart.usersInOrder()) {
    if (found.size >= limit) break;
    if (!user.isWrittenOff && words.every((word) => namesOf(user).includes(word))) found.add(user);
  }
  return [...found].map((user) => {
    const { username, displayName, status, deputy } = chart.memberOf(user, now);
    return { username, displayName, duty: user.duty, status, deputy };
  });
}

/** Without what is written off. */
export function treeOf(chart: Chart, top: string | undefined): UnitTree[] {
  const units = new Map<string, UnitTree>();
  for (const unit of [...chart.all('unit')].sort(byId)) {
    if (unit.isWrittenOff) continue;
    const head = chart.heads().get(unit.id)?.[0] ?? null;
    units.set(unit.id, {
      ...unitView(unit),
      head,
      userCount: 0,
      totalUserCount: 0,
      positions: [],
      units: [],
    });
  }
  const positions = new Map<string, UnitTree['positions'][number]>();
  for (const position of [...chart.all('position')].sort(byId)) {
    if (position.isWrittenOff) continue;
    const view = { ...positionView(position), holderCount: 0, holders: [] };
    positions.set(position.id, view);
    units.get(position.unit)?.positions.push(view);
  }
  const among = <T>(all: Map<string, T>, ids: readonly string[]): T[] =>
    [...new Set(ids)].flatMap((id) => all.get(id) ?? []);
  for (const user of chart.usersInOrder()) {
    if (user.isWrittenOff) continue;
    for (const unit of among(units, chart.ownUnitsOf(user))) unit.userCount++;
    for (const unit of among(units, chart.unitsOf(user))) unit.totalUserCount++;
    for (const position of among(positions, user.positions))
      if (++position.holderCount <= ORG_LIMITS.holdersShownMax) position.holders.push(user.id);
  }
  for (const unit of units.values()) if (unit.parent !== null) units.get(unit.parent)?.units.push(unit);
  if (top !== undefined) return among(units, [chart.get('unit', top).id]);
  return [...units.values()].filter(({ parent }) => parent === null);
}

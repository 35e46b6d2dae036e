import { messageOf } from '../../protocol/index.js';
import { unreadableFile } from '../../tabular/index.js';
import { ORG_LIMITS } from '../limits.js';
import { RECORD_TYPES } from '../records.js';
import { type FileContents, quoted } from './rows.js';

const LISTS = RECORD_TYPES.map((type) => `${type}s`);
const SHAPE = `one object with the lists ${LISTS.join(', ')}`;
/** A record's lists are on level 4. */
const DEPTH_MAX = 8;

/** The line on which each item begins, for each of the top object's members in turn. Also bounds the parsing. */
function itemLines(text: string): number[][] {
  const members: number[][] = [];
  let [line, depth, count, isItemNext] = [1, 0, 0, false];
  for (let at = 0; at < text.length; at++) {
    const character = text.charAt(at);
    if (character === '\n' || (character === '\r' && text[at + 1] !== '\n')) line++;
    if (character <= ' ') continue;
    if (isItemNext && character !== ']') {
      members.at(-1)?.push(line);
      if (++count > ORG_LIMITS.importRowsMax)
        throw unreadableFile(`it has more than ${ORG_LIMITS.importRowsMax} records`);
    }
    if (character === '"') for (at++; at < text.length && text[at] !== '"';) at += text[at] === '\\' ? 2 : 1;
    else if (character === '{' || character === '[') depth++;
    else if (character === '}' || character === ']') depth--;
    else if (character === ':' && depth === 1) members.push([]);
    if (depth > DEPTH_MAX) throw unreadableFile(`on line ${line}, it is nested too deeply to be ${SHAPE}`);
    isItemNext = depth === 2 && (character === '[' || character === ',');
  }
  return members;
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const [, reason = messageOf(error), position] =
      /^(.*?)(?: in JSON)? at position (\d+)/.exec(messageOf(error)) ?? [];
    const where = position ? ` on line ${text.slice(0, Number(position)).split(/\r\n|\n|\r/).length}` : '';
    throw unreadableFile(`it is not valid JSON${where}: ${reason}`);
  }
}

export function readJson(text: string): FileContents {
  const lines = itemLines(text);
  const document = parse(text);
  if (typeof document !== 'object' || document === null || Array.isArray(document))
    throw unreadableFile(`it must be ${SHAPE}`);
  const members = Object.entries(document);
  if (members.length < lines.length) throw unreadableFile('it has two lists of the same name: join them');
  const rows = members.flatMap(([name, items], member) => {
    const type = RECORD_TYPES[LISTS.indexOf(name)];
    if (!type) throw unreadableFile(`it has the unknown member ${quoted(name)}, and must be ${SHAPE}`);
    if (!Array.isArray(items)) throw unreadableFile(`${name} must be a list`);
    return items.map((values: unknown, item) => ({ line: lines[member]?.[item] ?? 1, type, values }));
  });
  return { rows, problems: [], titleLines: [], nameOf: (path) => path };
}

// Reads the two switches' call records into one form, and checks it.

const HOME_PREFIX = '+44';
const SUBSCRIBER = /^\+447700900\d{3}$/;
const PHONE_NUMBER = /^\+[1-9]\d{7,14}$/;
const PART_LENGTH_MAX = 160;
const PARTS_MAX = 255;

/** Milliseconds since 1970, or null. `Date.parse` alone would take 30 February for 2 March. */
function parseTime(text) {
  const match = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d(?:\.\d+)?)(Z|[+-]\d\d:?\d\d)$/.exec(text);
  if (!match) return null;
  const [, day, time, zone] = match;
  const instant = Date.parse(`${day}T${time}${zone}`);
  return Number.isNaN(instant) || new Date(day).getUTCDate() !== Number(day.slice(8)) ? null : instant;
}

/** As dialled at home: 00 leads abroad, and a single 0 stays in the country. */
function fromDialled(number) {
  if (number.startsWith('00')) return `+${number.slice(2)}`;
  return number.startsWith('0') ? HOME_PREFIX + number.slice(1) : number;
}

function parseSegment(text, pattern, radix) {
  if (text === '') return { part: 1, parts: 1 };
  const found = pattern.exec(text)?.groups;
  if (!found) return { part: null, parts: null };
  return { part: parseInt(found.part, radix), parts: parseInt(found.parts, radix) };
}

const FORMATS = new Map(
  Object.entries({
    // International numbers, ISO 8601 times, and "2 of 3".
    alpha: (field) => ({
      sender: field('sender'),
      recipient: field('recipient'),
      sentAt: parseTime(field('sentat')),
      ...parseSegment(field('segment'), /^(?<part>\d{1,3}) of (?<parts>\d{1,3})$/i, 10),
    }),
    // Numbers as dialled, YYYYMMDDhhmmss in UTC, and the message's concatenation header in hexadecimal.
    beta: (field) => ({
      sender: fromDialled(field('sender')),
      recipient: fromDialled(field('recipient')),
      sentAt: parseTime(field('sentat').replace(/^(\d{4})(..)(..)(..)(..)(..)$/, '$1-$2-$3T$4:$5:$6Z')),
      ...parseSegment(field('segment'), /^050003[\da-f]{2}(?<parts>[\da-f]{2})(?<part>[\da-f]{2})$/i, 16),
    }),
  }),
);

/** Looks columns up whatever their spelling: `sent_at`, `Sent At` and `SENT-AT` are all `sentat`. */
function fieldsOf(row) {
  const fields = new Map();
  for (const name in row) fields.set(name.toLowerCase().replace(/[^a-z]/g, ''), row[name]);
  return Object.assign((name) => String(fields.get(name) ?? '').trim(), { has: (name) => fields.has(name) });
}

/** What cannot be read becomes null, for `problemOf` to name. */
export function readCallRecord(row) {
  const field = fieldsOf(row);
  const source = field('switch').toLowerCase();
  // A spreadsheet may save 42 as 42.0 or 4.2E+01.
  const length = field('length') === '' ? NaN : Number(field('length'));
  return {
    source,
    messageId: field('messageid'),
    length: Number.isInteger(length) && length >= 0 ? length : null,
    // An empty segment means a short message, so without the column each part would be charged as one.
    hasSegment: field.has('segment'),
    ...FORMATS.get(source)?.(field),
  };
}

/** Why a record cannot be charged, or null. */
export function problemOf({ source, messageId, sender, recipient, sentAt, part, parts, length, hasSegment }) {
  if (!FORMATS.has(source)) return 'switch is neither alpha nor beta';
  if (messageId === '') return 'message_id is missing';
  if (!PHONE_NUMBER.test(sender)) return 'sender is not a phone number: has it lost its + or leading 0?';
  if (!SUBSCRIBER.test(sender)) return 'sender is not a subscriber';
  if (!PHONE_NUMBER.test(recipient)) return 'recipient is not a phone number';
  if (sentAt === null) return "sent_at is not a time in the switch's format";
  if (!hasSegment) return 'the segment column is missing';
  if (part === null || part < 1 || part > parts || parts > PARTS_MAX)
    return 'segment is not a part of a message';
  if (length === null || length > PART_LENGTH_MAX)
    return `length is not a whole number from 0 to ${PART_LENGTH_MAX}`;
  return null;
}

// Invents call records, and works out what they should cost. It shares no code with the workers, so
// that its total is a check on theirs. All numbers are from ranges reserved for fiction.

export const COLUMNS = ['switch', 'message_id', 'sender', 'recipient', 'sent_at', 'segment', 'length'];

const FIRST_DAY = Date.UTC(2025, 2, 3);
/** Records wait in a pool of this size and leave it at random, which scatters parts and duplicates. */
const POOL_SIZE = 64;

const FAULTS = [
  { switch: 'gamma' },
  { message_id: '' },
  { sender: '7700900123' },
  { recipient: 'unknown' },
  { switch: 'beta', sent_at: '20250230120000' },
  { switch: 'alpha', segment: '4 of 3' },
  { length: '900' },
];

/** Returns a function that gives a whole number below its argument. */
function seededRandom(seed) {
  let state = seed >>> 0;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

const digits = (number, width, radix = 10) => number.toString(radix).toUpperCase().padStart(width, '0');

function inventMessage(id, random, partsMax) {
  const abroad = random(8) === 0;
  return {
    id,
    subscriber: random(1000),
    abroad,
    recipient: abroad ? `+120255501${digits(random(100), 2)}` : `+447700900${digits(random(1000), 3)}`,
    day: random(7),
    secondOfDay: random(86_400),
    parts: Math.min(random(7) === 0 ? 2 + random(3) : 1, partsMax),
    reference: random(256),
    lastLength: 1 + random(150),
  };
}

function expectedPence({ subscriber, abroad, secondOfDay, parts }) {
  const saver = subscriber >= 500;
  const rate = abroad ? (saver ? 18 : 25) : saver ? 5 : 10;
  const prices = [rate * parts];
  if (!abroad && (secondOfDay < 6 * 3600 || secondOfDay >= 22 * 3600)) prices.push((rate * parts) >> 1);
  if (saver) prices.push(rate * 2);
  return Math.min(...prices);
}

function writeRecord(message, part, source) {
  const { id, subscriber, recipient, day, secondOfDay, parts, reference, lastLength } = message;
  const alpha = source === 'alpha';
  const time = new Date(FIRST_DAY + (day * 86_400 + secondOfDay + part - 1) * 1000)
    .toISOString()
    .slice(0, 19);
  const segment = alpha
    ? `${part} of ${parts}`
    : `050003${[reference, parts, part].map((byte) => digits(byte, 2, 16)).join('')}`;
  return {
    switch: source,
    message_id: id,
    sender: `${alpha ? '+44' : '0'}7700900${digits(subscriber, 3)}`,
    recipient: alpha ? recipient : recipient.replace('+44', '0').replace('+', '00'),
    sent_at: alpha ? `${time}Z` : time.replace(/\D/g, ''),
    segment: parts === 1 ? '' : segment,
    length: String(part < parts ? 153 : lastLength),
  };
}

/** One message's records, at most `room` of them, with their due added to `expected`. */
function inventRecords(id, random, room, expected) {
  const message = inventMessage(id, random, room);
  const anySwitch = () => (random(2) === 0 ? 'alpha' : 'beta');
  if (random(50) === 0) {
    const fault = FAULTS[random(FAULTS.length)];
    expected.rejected++;
    return [{ ...writeRecord(message, 1, fault.switch ?? anySwitch()), ...fault }];
  }
  const source = anySwitch();
  const records = Array.from({ length: message.parts }, (_, index) =>
    writeRecord(message, index + 1, source),
  );
  expected.pence += expectedPence(message);
  expected.charged++;
  expected.part += message.parts - 1;
  if (random(25) === 0 && records.length < room) {
    // Either the same row again, or the other switch's report of it.
    records.push(writeRecord(message, 1 + random(message.parts), anySwitch()));
    expected.duplicate++;
  }
  return records;
}

/**
 * Yields `count` records, or never ends. Then returns the total in pence and the number of records with
 * each outcome. Different seeds give different message ids.
 */
export function* generateTraffic({ seed, count = Infinity }) {
  const random = seededRandom(seed);
  const expected = { pence: 0, charged: 0, part: 0, duplicate: 0, rejected: 0 };
  const pool = [];
  for (let made = 0, serial = 1; made < count || pool.length > 0;) {
    if (made < count && pool.length < POOL_SIZE) {
      const id = `M${seed.toString(36)}-${digits(serial++, 7)}`;
      const records = inventRecords(id, random, count - made, expected);
      made += records.length;
      pool.push(...records);
    } else {
      yield pool.splice(random(pool.length), 1)[0];
    }
  }
  return expected;
}

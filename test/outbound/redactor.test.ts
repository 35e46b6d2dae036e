import { expect, test } from 'vitest';
import { Redactor } from '../../src/outbound/index.js';

function redactorOf(...secrets) {
  const redactor = new Redactor();
  for (const secret of secrets) redactor.add(secret);
  return redactor;
}

const SECRET = 'pä ss/w"rd<&>?~42';

test.each([
  SECRET,
  JSON.stringify(SECRET).slice(1, -1),
  'p\\u00e4 ss\\/w\\"rd\\u003c\\u0026\\u003e?~42',
  encodeURIComponent(SECRET),
  encodeURIComponent(encodeURIComponent(SECRET)).toLowerCase(),
  new URLSearchParams({ a: SECRET }).toString().slice(2),
  'p&#228; ss&#x2F;w&quot;rd&lt;&amp;&gt;?~42',
  Buffer.from(SECRET).toString('latin1'),
  ...['base64', 'base64url', 'hex'].map((encoding) => Buffer.from(SECRET).toString(encoding)),
])('blanks %s', (form) => expect(redactorOf(SECRET).text(`(${form})`)).toBe('(***)'));

test.each(['u:', 'us:', 'use:'])('blanks a secret inside base64 after "%s"', (before) => {
  const blanked = redactorOf(SECRET).text(Buffer.from(`${before}${SECRET}!`).toString('base64'));
  expect(blanked).toMatch(/^.{2,6}\*\*\*.{1,6}$/);
});

test('blanks overlapping, long and short secrets, and leaves the rest', () => {
  expect(redactorOf('abcdefgh', 'efghijkl').text('abcdefghijkl abcdefg')).toBe('*** abcdefg');
  const long = Array.from({ length: 400 }, (_, index) => `${index}/`).join('');
  expect(redactorOf(long).text(`a ${long} b`)).toBe('a *** b');
  expect(redactorOf('bob').text('bob bobs')).toBe('*** bobs');
});

test('a secret that looks like escapes is found, and needs no exponential search', () => {
  const secret = 'a\\\\b%25c&amp;d';
  for (const form of [
    secret,
    encodeURIComponent(secret),
    JSON.stringify(secret).slice(1, -1),
    secret.replace('&', '&amp;').replace('\\\\', '%5C%5C').replace('%25', '&#37;25'),
  ])
    expect(redactorOf(secret).text(`(${form})`)).toBe('(***)');
  const text = '\\'.repeat(300);
  expect(redactorOf(`${'\\'.repeat(200)}x`).value(text)).toBe(text);
});

test('blanks names, numbers and bytes', () => {
  const value = { 12345678: [12345678, 7], bytes: new TextEncoder().encode('a12345678') };
  expect(redactorOf('12345678').value(value)).toEqual({
    '***': ['***', 7],
    bytes: new TextEncoder().encode('a***'),
  });
});

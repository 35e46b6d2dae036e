// From the bytes of an answer or a file to text.
import { isUtf8 } from 'node:buffer';
import { decodeBuffer } from 'encoding-sniffer';

function decodeUtf32(bytes: Buffer, isLittleEndian: boolean): string {
  let text = '';
  for (let at = 0; at + 4 <= bytes.length; at += 4) {
    const point = isLittleEndian ? bytes.readUInt32LE(at) : bytes.readUInt32BE(at);
    text += String.fromCodePoint(point > 0x10ffff ? 0xfffd : point);
  }
  return text;
}

/** JSON, YAML and XML begin with an ASCII character, so its zero bytes give a wide encoding away. */
function decodeWide(bytes: Buffer): string | undefined {
  const start = bytes.subarray(0, 4).toString('hex');
  if (/^(fffe0000|(?!00)..000000)/.test(start)) return decodeUtf32(bytes, true);
  if (/^(0000feff|000000(?!00))/.test(start)) return decodeUtf32(bytes, false);
  if (/^(fffe|(?!00)..00)/.test(start)) return new TextDecoder('utf-16le').decode(bytes);
  return /^(feff|00(?!00))/.test(start) ? new TextDecoder('utf-16be').decode(bytes) : undefined;
}

/** By byte order mark, then by the declared character set. Without either it is UTF-8, or else Windows-1252. */
export function decodeText(bytes: Buffer, contentType = ''): string {
  const declared =
    /charset="?([\w:.-]+)/i.exec(contentType)?.[1] ??
    /^\s*<\?xml[^>]*encoding=["']([\w:.-]+)/.exec(bytes.toString('latin1', 0, 200))?.[1];
  // Had it been in a wide encoding, as some files claim, `decodeWide` would have seen it.
  const label = declared === undefined || /^utf/i.test(declared) ? undefined : declared;
  const fallback = isUtf8(bytes) ? 'utf-8' : 'windows-1252';
  const text =
    decodeWide(bytes) ??
    decodeBuffer(bytes, { transportLayerEncodingLabel: label ?? fallback, defaultEncoding: fallback });
  return text.replace(/^\uFEFF+/, '');
}

/** FNV-1a. It decides which partition keeps a key, so it must never change. */
export function hashText(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index++)
    hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  // The low bits of FNV depend only on the low bits of each character.
  return (hash ^ (hash >>> 15)) >>> 0;
}

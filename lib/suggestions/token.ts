/** A term as a 30-bit number (FNV-1a), which fits a Postgres integer and an unboxed JavaScript one. */
export function hashTerm(term: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < term.length; at++) hash = Math.imul(hash ^ term.charCodeAt(at), 0x01000193);
  return (hash ^ (hash >>> 15)) & 0x3fffffff;
}

/** A term within one field. The same function is a different token as a crash frame and as a free frame. */
export function tokenOf(termHash: number, fieldNumber: number): number {
  return (termHash ^ Math.imul(fieldNumber + 1, 0x9e3779b1)) & 0x3fffffff;
}

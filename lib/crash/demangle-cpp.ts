const NAME = /^_Z(?<nested>N[KVRO]{0,3})?L?/;
const PART = /(\d{1,3})|([CD])\d/y;
/** Rust's legacy mangling is C++'s, with a hash as the last part. */
const RUST_HASH = /^h[\da-f]{16}$/;

/** The qualified name in an Itanium C++ symbol, without template arguments and parameters. Any other, as it is. */
export function demangleCpp(symbol: string): string {
  const start = NAME.exec(symbol);
  if (!start) return symbol;
  const parts: string[] = [];
  PART.lastIndex = start[0].length;
  for (let part = PART.exec(symbol); part; part = start.groups?.nested ? PART.exec(symbol) : null) {
    const [, length = 0, special] = part;
    const end = PART.lastIndex + Number(length);
    if (end > symbol.length) return symbol;
    parts.push(special ? `${special === "D" ? "~" : ""}${parts.at(-1)}` : symbol.slice(PART.lastIndex, end));
    PART.lastIndex = end;
  }
  return parts.filter((part) => !RUST_HASH.test(part)).join("::") || symbol;
}

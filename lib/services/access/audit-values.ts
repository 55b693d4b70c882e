const SECRET_NAME = /password|secret|credential|^link$|key$|token$/i;
/** An address can carry a password before its host, and a key in its query. */
const SECRET_IN_URL = /(?<=:\/\/)[^\s/]*(?=@)|(?<=[?&][\w-]{0,30}(?:key|token|secret|password|signature)=)[^\s&]+/gi;
const HIDDEN = "(hidden)";

const LONGEST_TEXT = 300;
const LONGEST_LIST = 200;

function auditableText(text: string): string {
  // A patch or a log is kept where it can be deleted again, and the audit log cannot be.
  const isBody = text.length > LONGEST_TEXT || text.trim().split("\n").length > 3;
  return isBody ? `(${text.length} characters)` : text.replace(SECRET_IN_URL, HIDDEN);
}

/** A value as the audit log may keep it: plain JSON, without secrets or bodies. */
export function auditable(value: unknown): unknown {
  if (typeof value === "string") return auditableText(value);
  if (typeof value === "bigint") return String(value);
  if (value instanceof Date) return value.toISOString();
  if (Array.isArray(value)) {
    const more = value.length > LONGEST_LIST ? [`(${value.length - LONGEST_LIST} more)`] : [];
    return [...value.slice(0, LONGEST_LIST).map(auditable), ...more];
  }
  if (typeof value !== "object" || value === null) return value;
  const given = Object.entries(value).filter(([, item]) => item !== undefined);
  return Object.fromEntries(given.map(([name, item]) => [name, SECRET_NAME.test(name) ? HIDDEN : auditable(item)]));
}

/** The ids and counts of a result. Its texts stay out, since a new token or link is one. */
export function figuresOf(result: unknown): object | undefined {
  if (result?.constructor !== Object) return undefined;
  const figures = Object.entries(result as object).filter(([, value]) => typeof value === "number");
  return figures.length > 0 ? Object.fromEntries(figures) : undefined;
}

function inWords(value: unknown): string {
  if (Array.isArray(value)) return value.map(inWords).join(", ") || "none";
  if (typeof value !== "object" || value === null) return String(value ?? "none");
  return `(${Object.entries(value)
    .map(([name, item]) => `${name}: ${inWords(item)}`)
    .join("; ")})`;
}

/** One line a field, such as "role: viewer → admin". */
export function describeValues(values: unknown): string[] {
  const { before, result, preview: _, ...given } = values as Record<string, Record<string, unknown> | null>;
  return Object.entries({ ...before, ...given, ...result }).map(([name, value]) => {
    const [old, now] = [inWords(before && name in before ? before[name] : value), inWords(value)];
    return old === now ? `${name}: ${now}` : `${name}: ${old} → ${now}`;
  });
}

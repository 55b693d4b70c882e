export const DAY_MS = 86_400_000;

const ISO_DATE =
  /^(\d{4})[-/](\d\d?)[-/](\d\d?)(?:[T ](\d\d?):(\d\d)(?::(\d\d)(\.\d+)?)?\s*(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$/i;

/** Reads a year-first date, with or without a time. No zone means UTC. Anything else, 30 February too, is null. */
export function parseIsoDate(text: string): Date | null {
  const match = ISO_DATE.exec(text.trim());
  if (!match) return null;
  const [year = 0, month = 0, day = 0, hour = 0, minute = 0, second = 0, fraction = 0] = match
    .slice(1, 8)
    .map((part) => Number(part ?? 0));
  const date = new Date(Date.UTC(year, month - 1, day, hour, minute, second, fraction * 1000));
  const isReal = date.getUTCFullYear() === year && date.getUTCMonth() === month - 1 && date.getUTCDate() === day;
  if (!isReal || minute > 59 || second > 59) return null;
  const [, sign, zoneHours = 0, zoneMinutes = 0] = /^([+-])(\d\d):?(\d\d)?$/.exec(match[8] ?? "") ?? [];
  const offsetMinutes = (sign === "-" ? -1 : 1) * (Number(zoneHours) * 60 + Number(zoneMinutes));
  return new Date(+date - offsetMinutes * 60_000);
}

/** 2026-03-14, in UTC. */
export function formatDay(date: Date | string): string {
  return new Date(date).toISOString().slice(0, 10);
}

/** 2026-03-14 09:26 UTC. A date that came without a time of day is shown without one. */
export function formatTime(date: Date | string): string {
  const iso = new Date(date).toISOString();
  return iso.endsWith("T00:00:00.000Z") ? formatDay(date) : `${iso.slice(0, 10)} ${iso.slice(11, 16)} UTC`;
}

import { Refusal } from "@/lib/errors";

/** More than a working year in one entry is a typing mistake. */
export const MAX_MINUTES = 2000 * 60;

const AMOUNT = String.raw`(\d+(?:[.,]\d+)?|[.,]\d+)`;
const HOURS = "(?:h|hrs?|hours?)";
const MINUTES = "(?:m|mins?|minutes?|')";
const SECONDS = "(?:s|secs?|seconds?)";
const WITH_UNITS = new RegExp(
  `^(?:${AMOUNT} ?${HOURS}\\.?,? ?)?(?:${AMOUNT} ?${MINUTES}\\.? ?)?(?:${AMOUNT} ?${SECONDS})?$`,
);
const HOURS_THEN_MINUTES = new RegExp(`^(\\d+) ?${HOURS} ?(\\d{1,2})$`);
const CLOCK = /^(\d+):([0-5]\d)(?::([0-5]\d))?$/;
const BARE = new RegExp(`^${AMOUNT}$`);
const MAYBE_THOUSANDS = /(?<![\d.,])[1-9]\d{0,2}[.,]\d{3}(?!\d)/;

/** Reads `90`, `45m`, `1.5h`, `1,5 h`, `1h30`, `1h 30min` or `1:30`. Blank is unknown, which is not zero. */
export function parseMinutes(typed: string): number | null {
  const text = typed.trim().toLowerCase().replace(/\s+/g, " ");
  if (text === "") return null;
  const shown = typed.trim().slice(0, 40);
  if (MAYBE_THOUSANDS.test(text)) {
    throw new Refusal("invalid_input", `"${shown}" could be thousands or a fraction. Write it like 1500 or 1.5h.`);
  }
  const minutes = text.length <= 40 ? minutesOf(text) : null;
  if (minutes === null) {
    throw new Refusal("invalid_input", `"${shown}" is not a length of time. Write it like 90, 1.5h or 1h30.`);
  }
  return checkedMinutes(minutes);
}

/** Rounds to a hundredth of a minute and holds the limits of one entry. */
export function checkedMinutes(minutes: number): number {
  if (!(minutes >= 0 && minutes <= MAX_MINUTES)) {
    throw new Refusal("invalid_input", `Time in one entry must lie between 0 and ${MAX_MINUTES / 60} hours.`);
  }
  return Math.round(minutes * 100) / 100;
}

function minutesOf(text: string): number | null {
  if (BARE.test(text)) return amount(text);
  const match = CLOCK.exec(text) ?? HOURS_THEN_MINUTES.exec(text) ?? WITH_UNITS.exec(text);
  if (!match) return null;
  return amount(match[1]) * 60 + amount(match[2]) + amount(match[3]) / 60;
}

function amount(text: string | undefined): number {
  return text === undefined ? 0 : Number(text.replace(",", "."));
}

/** Effort: "40 s", "45 min", "1 h 30 min". `parseMinutes` reads it back. */
export function formatMinutes(minutes: number | null): string {
  if (minutes === null) return "unknown";
  const seconds = Math.round(minutes * 60);
  if (seconds > 0 && seconds < 60) return `${seconds} s`;
  const whole = Math.round(minutes);
  if (whole < 60) return `${whole} min`;
  const hours = `${Math.floor(whole / 60)} h`;
  return whole % 60 === 0 ? hours : `${hours} ${whole % 60} min`;
}

/** Effort in bulk: "412 h". */
export function formatHours(minutes: number | null): string {
  if (minutes === null || minutes < 60) return formatMinutes(minutes);
  return `${(minutes / 60).toLocaleString("en-US", { maximumFractionDigits: minutes < 600 ? 1 : 0 })} h`;
}

/** Elapsed time, in days so that it is never mistaken for effort. */
export function formatDays(days: number | null): string {
  if (days === null) return "unknown";
  if (days > 0 && days < 0.05) return "< 0.1 days";
  const rounded = days >= 10 ? Math.round(days) : Math.round(days * 10) / 10;
  return `${rounded.toLocaleString("en-US")} ${rounded === 1 ? "day" : "days"}`;
}

export function daysBetween(from: Date, to: Date): number {
  return (to.getTime() - from.getTime()) / 86_400_000;
}

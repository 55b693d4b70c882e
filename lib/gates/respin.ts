export type DatedVersion = { version: number; date: Date | null };

/** Hours since the latest posting of a lower version. A resend of the same version is no respin. */
export function hoursSincePreviousVersion(posting: DatedVersion, series: DatedVersion[]): number | null {
  const sentAt = posting.date?.getTime();
  if (sentAt === undefined) return null;
  const earlier = series.flatMap(({ version, date }) =>
    date && version < posting.version && date.getTime() <= sentAt ? [date.getTime()] : [],
  );
  return earlier.length > 0 ? (sentAt - Math.max(...earlier)) / 3_600_000 : null;
}

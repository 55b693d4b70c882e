type Stamped = {
  text: string;
  uptime: number | null;
  /** syslogd copied it to a terminal, which may be showing the log as well. */
  isBanner: boolean;
};

const REMEMBERED_LINES = 128;

/** Spots lines that reached the log twice, through two consoles or two syslog rules. */
export class RepeatFilter {
  private readonly recent: Stamped[] = [];
  private count = 0;
  private previous = "";
  private latest = 0;
  private replaying = false;

  isRepeat(line: Stamped): boolean {
    if (line.text === "") return false;
    if (line.text === this.previous) return true;
    if (line.isBanner && this.recent.some((seen) => seen.text === line.text && !seen.isBanner)) return true;
    if (line.uptime !== null) {
      // Coarse clocks give many lines one stamp, so only a clock that went back shows a replay.
      const wentBack = line.uptime < this.latest || (this.replaying && line.uptime === this.latest);
      this.replaying = wentBack && this.recent.some((seen) => seen.uptime === line.uptime && seen.text === line.text);
      if (this.replaying) return true;
      this.latest = line.uptime;
    }
    this.recent[this.count++ % REMEMBERED_LINES] = line;
    this.previous = line.text;
    return false;
  }
}

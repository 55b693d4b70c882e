/** Something that could not be read, and where. */
export type Rejection = { file: string; line?: number; reason: string };

export function describeRejection({ file, line, reason }: Rejection): string {
  return `${file}${line === undefined ? "" : `:${line}`}: ${reason}`;
}

const LISTED_OF_A_RUN = 5;

/** A file of the wrong kind fails on every line for one reason. After its first few lines, such a run is said once. */
export class RejectionLog {
  private last?: Rejection;
  private runLength = 0;

  constructor(private readonly write: (text: string) => void) {}

  add(rejection: Rejection): void {
    if (!this.continuesRun(rejection)) this.finish();
    if (++this.runLength <= LISTED_OF_A_RUN) this.write(describeRejection(rejection));
    this.last = rejection;
  }

  /** Writes what is held back. */
  finish(): void {
    const [last, held] = [this.last, this.runLength - LISTED_OF_A_RUN];
    if (last?.line && held === 1) this.write(describeRejection(last));
    if (last?.line && held > 1) this.write(`${last.file}:${last.line - held + 1}-${last.line}: ${last.reason}`);
    this.runLength = 0;
  }

  private continuesRun({ file, line, reason }: Rejection): boolean {
    const { last } = this;
    return last?.line !== undefined && line === last.line + 1 && file === last.file && reason === last.reason;
  }
}

export function describeRejections(rejections: Rejection[]): string[] {
  const lines: string[] = [];
  const log = new RejectionLog((text) => lines.push(text));
  for (const rejection of rejections) log.add(rejection);
  log.finish();
  return lines;
}

import { setTimeout as sleep } from "node:timers/promises";
import type { Database } from "./client";

const PATIENCE_MS = 5000;

export function databaseAnswers(db: Database): Promise<boolean> {
  const answered = db.$queryRaw`SELECT 1`.then(
    () => true,
    () => false,
  );
  return Promise.race([answered, sleep(PATIENCE_MS, false, { ref: false })]);
}

import PgBoss from "pg-boss";
import type { Database } from "./client";

/** A worker that has not renewed its claim for this long counts as dead. */
export const CLAIM_SECONDS = 45;

export type Claim = { id: string; key: string };

/** pg-boss, with at most one waiting and one running job for each name and key. */
export class Queue {
  private constructor(
    private readonly boss: PgBoss,
    private readonly db: Database,
  ) {}

  static async open(url: string, db: Database, names: string[], onError: (error: Error) => void): Promise<Queue> {
    const boss = new PgBoss({
      connectionString: url,
      max: 2,
      schedule: false,
      maintenanceIntervalSeconds: 15,
      archiveCompletedAfterSeconds: 3600,
      deleteAfterHours: 1,
    });
    await boss.on("error", onError).start();
    for (const name of names) await boss.createQueue(name, { name, policy: "stately" });
    return new Queue(boss, db);
  }

  /** Offers the keys that no worker holds, and claims one. */
  async claim(name: string, keys: string[]): Promise<Claim | undefined> {
    const held = await this.db.$queryRaw<{ key: string }[]>`
      SELECT singleton_key AS key FROM pgboss.job WHERE name = ${name} AND state = 'active'`;
    const free = keys.filter((key) => !held.some((job) => job.key === key));
    // Two workers may both have offered a key. The spare offer could not start, and would block the keys behind it.
    await this.db.$executeRaw`
      DELETE FROM pgboss.job WHERE name = ${name} AND state = 'created' AND singleton_key <> ALL(${free}::text[])`;
    if (!free[0]) return undefined;
    // No retries: work that is not done is still due, and is offered again.
    await this.boss.send(
      name,
      { key: free[0] },
      { singletonKey: free[0], retryLimit: 0, expireInSeconds: CLAIM_SECONDS },
    );
    const [job] = await this.boss.fetch<{ key: string }>(name);
    return job && { id: job.id, key: job.data.key };
  }

  /** This version of pg-boss has no heartbeat, and counts a job's time from `started_on`. False if the claim is lost. */
  async renew(name: string, { id }: Claim): Promise<boolean> {
    const renewed = await this.db.$executeRaw`
      UPDATE pgboss.job SET started_on = now() WHERE name = ${name} AND id = ${id}::uuid AND state = 'active'`;
    return renewed > 0;
  }

  async release(name: string, { id }: Claim): Promise<void> {
    await this.boss.deleteJob(name, id);
  }

  async close(): Promise<void> {
    await this.boss.stop({ graceful: false });
  }
}

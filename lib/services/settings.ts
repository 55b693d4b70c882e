import type { z } from "zod";
import type { Prisma, Queryable } from "@/lib/db/client";
import { read } from "@/lib/db/read";

/** An installation-wide value. Declare one beside the services that use it. */
export type Setting<Value> = { key: string; schema: z.ZodType<Value>; fallback: Value };

export async function readSetting<Value>(db: Queryable, setting: Setting<Value>): Promise<Value> {
  const [row] = await read<{ value: unknown }>(db)`SELECT value FROM "Setting" WHERE key = ${setting.key}`;
  return row ? setting.schema.parse(row.value) : setting.fallback;
}

export async function writeSetting<Value>(db: Queryable, setting: Setting<Value>, given: Value): Promise<void> {
  const value = setting.schema.parse(given) as Prisma.InputJsonValue;
  await db.setting.upsert({ where: { key: setting.key }, create: { key: setting.key, value }, update: { value } });
}

import { z } from "zod";
import type { Database, Guidance, Queryable } from "@/lib/db/client";
import { exclusively } from "@/lib/db/lock";
import { read } from "@/lib/db/read";
import { orNotFound, Refusal } from "@/lib/errors";
import { type Actor, can, signedBy } from "@/lib/services/actor";
import { noteField, subsystemField } from "@/lib/services/fields";

const MAX_GUIDANCE_CHARACTERS = 100_000;

export const guidanceSchema = z.object({
  subsystem: subsystemField,
  markdown: z.string().trim().min(1).max(MAX_GUIDANCE_CHARACTERS),
  note: noteField.describe("What changed, and why."),
  baseVersion: z.coerce.number().int().min(0).describe("The version that was edited; 0 for the first."),
});

export type GuidanceVersion = Omit<Guidance, "markdown">;

/** The latest version of each subsystem's. */
export function listGuidance(db: Queryable): Promise<GuidanceVersion[]> {
  return db.guidance.findMany({
    omit: { markdown: true },
    distinct: "subsystem",
    orderBy: [{ subsystem: "asc" }, { version: "desc" }],
  });
}

/** Newest first. */
export function guidanceVersions(db: Queryable, subsystem: string): Promise<GuidanceVersion[]> {
  return db.guidance.findMany({ where: { subsystem }, omit: { markdown: true }, orderBy: { version: "desc" } });
}

/** The latest, unless a version is named. */
export function findGuidance(db: Queryable, subsystem: string, version?: number): Promise<Guidance | null> {
  return db.guidance.findFirst({ where: { subsystem, version }, orderBy: { version: "desc" } });
}

/** The subsystems of this posting that have guidance. */
export async function guidedSubsystems(db: Queryable, postingId: number): Promise<string[]> {
  const rows = await read<{ subsystem: string }>(db)`
    SELECT DISTINCT subsystem FROM "Guidance" JOIN "Posting" p ON subsystem = ANY(subsystems) WHERE p.id = ${postingId} ORDER BY 1`;
  return rows.map((row) => row.subsystem);
}

/** Admins, maintainers who list the subsystem as theirs, and any maintainer while nobody does. */
export async function mayEditGuidance(db: Queryable, actor: Actor, subsystem: string): Promise<boolean> {
  if (can(actor, "admin") || !can(actor, "maintainer")) return can(actor, "admin");
  const owners = await db.user.findMany({
    where: { subsystems: { has: subsystem }, removedAt: null, role: { in: ["maintainer", "admin"] } },
    select: { id: true },
  });
  return owners.length === 0 || owners.some(({ id }) => id === actor.userId);
}

export function saveGuidance(
  db: Database,
  actor: Actor,
  { subsystem, baseVersion, note, ...input }: z.output<typeof guidanceSchema>,
): Promise<{ version: number }> {
  const markdown = input.markdown.replace(/\r\n?/g, "\n");
  return exclusively(db, `guidance ${subsystem}`, async (tx) => {
    if (!(await mayEditGuidance(tx, actor, subsystem))) {
      throw new Refusal("forbidden", `Only maintainers who list ${subsystem} among their subsystems can edit this.`);
    }
    const latest = await findGuidance(tx, subsystem);
    if (latest?.markdown === markdown) return { version: latest.version };
    if ((latest?.version ?? 0) !== baseVersion) {
      const news = latest
        ? `${latest.actorName} saved version ${latest.version} meanwhile`
        : "There is no such version";
      throw new Refusal("conflict", `${news}. Copy your text, reload the page and merge the two.`);
    }
    const data = { subsystem, version: baseVersion + 1, markdown, note: note || null, ...signedBy(actor) };
    return tx.guidance.create({ data, select: { version: true } });
  });
}

/** In the form of Sashiko's subsystem guides: one Markdown file under a "Subsystem Details" title. */
export async function guidancePrompt(db: Queryable, subsystem: string, version?: number): Promise<string> {
  const guidance = orNotFound(await findGuidance(db, subsystem, version), "That guidance");
  const title = guidance.markdown.startsWith("# ") ? "" : `# ${subsystem} Subsystem Details\n\n`;
  return `${title}${guidance.markdown}\n\n<!-- Review guidance for ${subsystem}, version ${guidance.version} -->\n`;
}

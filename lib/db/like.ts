/** Prisma's `contains` passes % and _ on to LIKE, and kernel names are full of underscores. */
export function containing(text: string): { contains: string; mode: "insensitive" } {
  return { contains: text.replace(/[\\%_]/g, "\\$&"), mode: "insensitive" };
}

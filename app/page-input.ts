import { notFound } from "next/navigation";
import type { z } from "zod";
import { ignoredFilters } from "@/components/ui/ignored-filters";
import { idField } from "@/lib/services/fields";
import { storable } from "@/lib/text/decode";

export type RouteProps<Params = { id: string }> = {
  params: Promise<Params>;
  searchParams: Promise<Record<string, string | string[] | undefined>>;
};

/** A page's query. A parameter that is not valid falls back to its default, and the page says so. */
export async function readQuery<Schema extends z.ZodObject>(
  schema: Schema,
  { searchParams }: Pick<RouteProps, "searchParams">,
): Promise<z.output<Schema>> {
  const valid: Record<string, string> = {};
  for (const [name, given] of Object.entries(await searchParams)) {
    const value = storable(String(given ?? ""));
    if (!value || !Object.hasOwn(schema.shape, name)) continue;
    if (schema.shape[name].safeParse(value).success) valid[name] = value;
    else ignoredFilters().add(`${name}=${value.slice(0, 60)}`);
  }
  return schema.parse(valid);
}

export async function readId({ params }: Pick<RouteProps, "params">): Promise<number> {
  return idField.safeParse((await params).id).data ?? notFound();
}

import { notFound } from "next/navigation";
import type { z } from "zod";
import { idField } from "@/lib/services/fields";
import { storable } from "@/lib/text/decode";

export type RouteProps<Params = { id: string }> = {
  params: Promise<Params>;
  searchParams: Promise<Record<string, string | string[] | undefined>>;
};

/** A page's query. A parameter that is not valid falls back to its default, so every field needs one or is optional. */
export async function readQuery<Schema extends z.ZodObject>(
  schema: Schema,
  { searchParams }: Pick<RouteProps, "searchParams">,
): Promise<z.output<Schema>> {
  const valid = Object.entries(await searchParams)
    .map(([name, value]) => [name, storable(String(value ?? ""))] as const)
    .filter(
      ([name, value]) => value && Object.hasOwn(schema.shape, name) && schema.shape[name].safeParse(value).success,
    );
  return schema.parse(Object.fromEntries(valid));
}

export async function readId({ params }: Pick<RouteProps, "params">): Promise<number> {
  return idField.safeParse((await params).id).data ?? notFound();
}

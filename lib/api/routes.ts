// The API as its callers see it, derived from the operations. These are types alone, so the pages' scripts may import them.
import type { z } from "zod";
import type { OPERATION_GROUPS } from "./operations";

type Groups = typeof OPERATION_GROUPS;
type AnyOperation = { [Tag in keyof Groups]: Groups[Tag][keyof Groups[Tag]] }[keyof Groups];
type Operations = { [Op in AnyOperation as Op["route"]]: Op };

/** Such as "GET /clusters/{id}". */
export type Route = keyof Operations;

/** A value after its way through JSON. */
export type Serialised<T> = T extends Date | bigint
  ? string
  : T extends object
    ? { [Key in keyof T]: Serialised<T[Key]> }
    : T;

/** A field that coerces accepts anything, so it is given the type that it coerces to. */
type Fields<Given, Parsed> = {
  [Name in keyof Given]: unknown extends Given[Name] ? Serialised<Parsed[Name & keyof Parsed]> : Given[Name];
};

type Inputs = { [R in Route]: Fields<z.input<Operations[R]["input"]>, z.output<Operations[R]["input"]>> };

/** The path's parameters together with the query's or the body's fields. */
export type InputOf<R extends Route> = Inputs[R];

export type FieldOf<R extends Route> = R extends Route ? keyof InputOf<R> & string : never;

type PathParameter<Path> = Path extends `${string}{${infer Name}}${infer Rest}` ? Name | PathParameter<Rest> : never;

/** The path's parameters and any other fields. A form has the rest. */
export type PartOfInput<R extends Route> = Pick<InputOf<R>, PathParameter<R> & keyof InputOf<R>> & Partial<InputOf<R>>;

/** One of some routes with what its address needs, for a component that adds the other fields. */
export type Target<R extends Route> = R extends Route ? { route: R; input: PartOfInput<R> } : never;

/** The build describes these for OpenAPI: see scripts/reply-schemas.mjs. */
type Results = { [R in Route]: Awaited<ReturnType<Operations[R]["run"]>> };

type AsJson<Result> = Result extends Response
  ? never
  : Result extends object
    ? Serialised<Result>
    : Record<never, never>;

export type ReplyOf<R extends Route> = AsJson<Results[R]>;

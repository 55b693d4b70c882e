// Turns what each operation returns into the `content` of its OpenAPI response, by asking the type checker.
// The libraries for this need TypeScript 5, which takes ten times as long over these types.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { API, SymbolFlags, TypeFlags } from "typescript/unstable/sync";

/** @import { Checker, Type, Symbol as Member } from "typescript/unstable/sync" */
/** @typedef {Record<string, unknown>} Schema */

/** @type {[number, Schema][]} */
const PLAIN_TYPES = [
  [TypeFlags.Any | TypeFlags.Unknown | TypeFlags.NonPrimitive, {}],
  [TypeFlags.Never, { not: {} }],
  [TypeFlags.StringLike, { type: "string" }],
  [TypeFlags.NumberLike, { type: "number" }],
  [TypeFlags.BooleanLike, { type: "boolean" }],
  [TypeFlags.BigIntLike, { type: "string", pattern: "^-?\\d+$" }],
  [TypeFlags.Null | TypeFlags.VoidLike, { type: "null" }],
];

/** @type {(type: Type) => readonly Type[]} */
const choicesOf = (type) => (type.isUnionType() ? type.getTypes() : [type]);

/** @type {(type: Type) => boolean} */
const isAbsent = (type) => Boolean(type.flags & TypeFlags.VoidLike);

class Describer {
  /** Types that have a name, for OpenAPI's `components`. @type {Record<string, Schema>} */
  schemas = {};
  /** @type {Map<Type, Schema>} */
  described = new Map();

  /** @param {Checker} checker */
  constructor(checker) {
    this.checker = checker;
  }

  /** @type {(member: Member) => Type} */
  typeOf = (member) => this.checker.getTypeOfSymbol(member) ?? this.checker.getUnknownType();

  /** @type {(types: readonly Type[]) => Schema} */
  anyOf = (types) => {
    const isBoolean = types.filter((type) => type.isBooleanLiteralType()).length === 2;
    const literals = types.filter((type) => type.isLiteralType());
    const values = literals.map(({ value }) => value).filter((value) => !isBoolean || typeof value !== "boolean");
    const all = [
      ...(isBoolean ? [{ type: "boolean" }] : []),
      ...(values.length > 0 ? [{ enum: values }] : []),
      ...types.filter((type) => !type.isLiteralType()).map(this.describe),
    ];
    return all.length > 1 ? { anyOf: all } : (all[0] ?? { not: {} });
  };

  /** @type {(type: Type) => Schema} */
  describe = (type) => {
    if (type.isUnionType() || type.isLiteralType()) return this.anyOf(choicesOf(type));
    const known = PLAIN_TYPES.find(([flags]) => type.flags & flags)?.[1] ?? this.described.get(type);
    if (known) return known;
    if (type.getSymbol()?.name === "Date") return { type: "string", format: "date-time" };
    let name = type.getAliasTypeArguments().length === 0 && type.getAliasSymbol()?.name;
    while (name && name in this.schemas) name += "_";
    // Set first, since a type may hold itself.
    const reference = name ? { $ref: `#/components/schemas/${name}` } : {};
    this.described.set(type, reference);
    if (name) this.schemas[name] = {};
    const schema = this.describeObject(type);
    if (name) this.schemas[name] = schema;
    else this.described.set(type, schema);
    return name ? reference : schema;
  };

  /** @type {(type: Type) => Schema} */
  describeObject = (type) => {
    const [index] = this.checker.getIndexInfosOfType(type);
    const others = index && this.describe(index.valueType);
    if (this.checker.isArrayLikeType(type)) return { type: "array", items: others };
    const fields = this.checker.getPropertiesOfType(type).map((member) => {
      const choices = choicesOf(this.typeOf(member));
      const description = member.getDocumentationComment(this.checker) || undefined;
      const schema = { ...this.anyOf(choices.filter((choice) => !isAbsent(choice))), description };
      return {
        name: member.name,
        schema,
        isRequired: !(member.flags & SymbolFlags.Optional || choices.some(isAbsent)),
      };
    });
    return {
      type: "object",
      properties: Object.fromEntries(fields.map(({ name, schema }) => [name, schema])),
      required: fields.filter(({ isRequired }) => isRequired).map(({ name }) => name),
      additionalProperties: others,
    };
  };

  /** A Response goes out as it is, and nothing at all as `{}`. @type {(result: Type) => Schema} */
  content = (result) => {
    const responses = choicesOf(result).filter((type) => this.checker.getPropertyOfType(type, "bodyUsed"));
    const mediaTypes = responses
      .flatMap((type) => this.checker.getPropertyOfType(type, "mediaType") ?? [])
      .flatMap((member) => choicesOf(this.typeOf(member)).filter((type) => type.isStringLiteralType()));
    const json = choicesOf(result).filter((type) => !responses.includes(type));
    const schema = json.some(isAbsent) ? { type: "object", properties: {} } : this.anyOf(json);
    return {
      ...(json.length > 0 && { "application/json": { schema } }),
      ...Object.fromEntries(mediaTypes.map(({ value }) => [value, {}])),
    };
  };
}

/** @type {(root: string) => { contents: Record<string, Schema>, schemas: Record<string, Schema> }} */
export function describeReplies(root) {
  const api = new API({ cwd: root });
  try {
    const file = join(root, "lib/api/routes.ts");
    const [project] = api.updateSnapshot({ openProjects: [join(root, "tsconfig.json")] }).getProjects();
    const results = project?.checker.getTypeAtPosition(file, readFileSync(file, "utf8").indexOf("Results ="));
    if (!project || !results) throw new Error(`${file} has no type Results.`);
    const { content, typeOf, schemas } = new Describer(project.checker);
    const routes = project.checker.getPropertiesOfType(results);
    return { contents: Object.fromEntries(routes.map((route) => [route.name, content(typeOf(route))])), schemas };
  } finally {
    api.close();
  }
}

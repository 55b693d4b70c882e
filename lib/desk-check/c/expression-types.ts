import { type Declared, readTypeName } from "./declarations";
import { inside, splitAt, type Token } from "./tokens";
import { returnsVoidPointer, VOID_POINTER_MEMBERS } from "./void-pointers";

/** The declarations in sight of an expression. */
export type Scope = {
  named: (name: string) => Declared | undefined;
  member: (record: string, name: string) => Declared | undefined;
};

/** `type` is "" unless the declarations in sight prove it. `end` is the index after the operand. */
export type Operand = { type: string; end: number };

const MAX_NESTING = 20;
const RESULTS = new Map([
  ["strlen", "size_t"],
  ["strnlen", "size_t"],
  ["PTR_ERR", "long"],
  ["atomic_read", "int"],
  ["nla_len", "int"],
  ["kstrdup", "char *"],
  ["ip_hdr", "struct iphdr *"],
  ["ipv6_hdr", "struct ipv6hdr *"],
  ["tcp_hdr", "struct tcphdr *"],
  ["udp_hdr", "struct udphdr *"],
  ["eth_hdr", "struct ethhdr *"],
]);

function pointerTo(type: string): string {
  return type && `${type}${type.endsWith("*") ? "*" : " *"}`;
}

function pointedTo(type: string): string {
  return type.endsWith("*") ? type.slice(0, -1).trimEnd() : "";
}

function valueType(declared: Declared | undefined): string {
  if (!declared || declared.kind === "function") return "";
  return declared.kind === "array" ? pointerTo(declared.type) : declared.type;
}

function resultType(name: string, scope: Scope): string {
  const declared = scope.named(name);
  if (declared) return declared.kind === "function" ? declared.type : "";
  if (returnsVoidPointer(name)) return "void *";
  const width = /^(?:nla_get_|get_unaligned_[lb]e|[lb]e)(?:u(?=\d))?(8|16|32|64)(?:_to_cpu)?$/.exec(name)?.[1];
  return width ? `u${width}` : (RESULTS.get(name) ?? "");
}

function memberType(record: string, name: string, scope: Scope): string {
  const bare = record.replace(/^const /, "");
  const isKnownVoid = bare.startsWith("struct ") && VOID_POINTER_MEMBERS[bare]?.includes(name);
  const member = scope.member(bare, name);
  // The elements of an array in a const structure are const too.
  if (member?.kind === "array" && bare !== record) return "";
  return valueType(member) || (isKnownVoid ? "void *" : "");
}

/** The type named by the cast that opens at `index`, or null when that parenthesis is no cast. */
export function castAt(tokens: Token[], index: number): string | null {
  const [before, open] = [tokens[index - 1], tokens[index]];
  if (open?.text !== "(" || open.span < 2 || open.span > 9) return null;
  if (before?.kind === "word" && before.text !== "return" && before.text !== "else") return null;
  const after = tokens[index + open.span + 1];
  if (!after || (after.kind === "punctuation" && !"(&*".includes(after.text))) return null;
  return readTypeName(inside(tokens, index));
}

function readPrimary(tokens: Token[], start: number, scope: Scope, depth: number): Operand {
  const [token, next] = [tokens[start] as Token, tokens[start + 1]];
  if (token.text === "(") {
    const inner = readOperand(tokens, start + 1, scope, depth + 1);
    return { type: inner.end === start + token.span ? inner.type : "", end: start + token.span + 1 };
  }
  if (/^(?:container_of|list_(?:first_|last_)?entry)$/.test(token.text) && next?.text === "(") {
    const record = readTypeName(splitAt(inside(tokens, start + 1), ",")[1] ?? []);
    return { type: pointerTo(record ?? ""), end: start + next.span + 2 };
  }
  if (token.kind === "word" && next?.text === "(") {
    return { type: token.text === "sizeof" ? "size_t" : resultType(token.text, scope), end: start + next.span + 2 };
  }
  if (token.kind === "word") return { type: valueType(scope.named(token.text)), end: start + 1 };
  return { type: /^\d{1,9}$/.test(token.text) ? "int" : "", end: start + 1 };
}

/** Reads what a cast applies to: a name, call or parenthesis with its prefixes, members and subscripts. */
export function readOperand(tokens: Token[], start: number, scope: Scope, depth = 0): Operand {
  const token = tokens[start];
  if (!token || depth > MAX_NESTING) return { type: "", end: start + 1 };
  const cast = castAt(tokens, start);
  if (cast) return { type: cast, end: readOperand(tokens, start + token.span + 1, scope, depth + 1).end };
  if (token.text === "&" || token.text === "*") {
    const { type, end } = readOperand(tokens, start + 1, scope, depth + 1);
    // An array's address is not a pointer to a pointer, and arrays are not told from pointers here.
    return { type: token.text === "*" ? pointedTo(type) : type.endsWith("*") ? "" : pointerTo(type), end };
  }
  let { type, end } = readPrimary(tokens, start, scope, depth);
  for (let next = tokens[end]; next; next = tokens[end]) {
    if (next.text === "->" || next.text === ".") {
      type = memberType(next.text === "." ? type : pointedTo(type), tokens[end + 1]?.text ?? "", scope);
      end += 2;
    } else if (next.text === "[" || next.text === "(") {
      type = next.text === "[" ? pointedTo(type) : "";
      end += next.span + 1;
    } else break;
  }
  return { type, end };
}

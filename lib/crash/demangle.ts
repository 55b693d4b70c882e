import { demangleCpp } from "./demangle-cpp";

/** Rust's v0 symbol mangling (RFC 2603), printed as rustc-demangle does without crate hashes. */

const BASIC_TYPES: Record<string, string> = {
  a: "i8",
  b: "bool",
  c: "char",
  d: "f64",
  e: "str",
  f: "f32",
  h: "u8",
  i: "isize",
  j: "usize",
  l: "i32",
  m: "u32",
  n: "i128",
  o: "u128",
  p: "_",
  s: "i16",
  t: "u16",
  u: "()",
  v: "...",
  x: "i64",
  y: "u64",
  z: "!",
};
const BASE_62 = "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
/** Back references can nest to make a short symbol exponentially long. */
const MOST_STEPS = 400;
/** Not an Error, whose stack trace costs more than the demangling. */
const MALFORMED = Symbol("malformed");

class Demangler {
  private at = 0;
  private steps = 0;

  constructor(private readonly symbol: string) {}

  path(inValue: boolean): string {
    const tag = this.next();
    switch (tag) {
      case "C":
        this.disambiguator();
        return this.identifier();
      case "N":
        return this.nestedPath(inValue);
      case "M":
      case "X":
        this.disambiguator();
        this.path(false);
        return tag === "M" ? `<${this.type()}>` : `<${this.type()} as ${this.path(false)}>`;
      case "Y":
        return `<${this.type()} as ${this.path(false)}>`;
      case "I":
        return `${this.path(inValue)}${inValue ? "::" : ""}<${this.list(() => this.genericArgument()).join(", ")}>`;
      case "B":
        return this.backReference(() => this.path(inValue));
      default:
        throw MALFORMED;
    }
  }

  private nestedPath(inValue: boolean): string {
    const namespace = this.next();
    const parent = this.path(inValue);
    const index = this.disambiguator();
    const name = this.identifier();
    if (namespace >= "a") return name ? `${parent}::${name}` : parent;
    const kind = namespace === "C" ? "closure" : namespace === "S" ? "shim" : namespace;
    return `${parent}::{${kind}${name ? `:${name}` : ""}#${index}}`;
  }

  private type(): string {
    const tag = this.next();
    switch (tag) {
      case "R":
      case "Q":
        if (this.eat("L")) this.base62();
        return `&${tag === "Q" ? "mut " : ""}${this.type()}`;
      case "P":
      case "O":
        return `*${tag === "O" ? "mut" : "const"} ${this.type()}`;
      case "A":
        return `[${this.type()}; ${this.constant()}]`;
      case "S":
        return `[${this.type()}]`;
      case "T": {
        const members = this.list(() => this.type());
        return `(${members.join(", ")}${members.length === 1 ? "," : ""})`;
      }
      case "F":
        return this.functionType();
      case "D":
        return this.traitObject();
      case "B":
        return this.backReference(() => this.type());
      default:
        if (BASIC_TYPES[tag]) return BASIC_TYPES[tag];
        this.at--;
        return this.path(false);
    }
  }

  private functionType(): string {
    if (this.eat("G")) this.base62();
    const unsafe = this.eat("U") ? "unsafe " : "";
    const abi = this.eat("K") ? `extern "${this.eat("C") ? "C" : this.identifier()}" ` : "";
    const parameters = this.list(() => this.type()).join(", ");
    const result = this.type();
    return `${unsafe}${abi}fn(${parameters})${result === "()" ? "" : ` -> ${result}`}`;
  }

  private traitObject(): string {
    if (this.eat("G")) this.base62();
    const traits = this.list(() => {
      const trait = this.path(false);
      const bindings: string[] = [];
      while (this.eat("p")) bindings.push(`${this.identifier()} = ${this.type()}`);
      if (bindings.length === 0) return trait;
      return `${trait.endsWith(">") ? `${trait.slice(0, -1)}, ` : `${trait}<`}${bindings.join(", ")}>`;
    });
    if (this.eat("L")) this.base62();
    return `dyn ${traits.join(" + ")}`;
  }

  private genericArgument(): string {
    if (!this.eat("L")) return this.eat("K") ? this.constant() : this.type();
    this.base62();
    return "'_";
  }

  private constant(): string {
    const tag = this.next();
    if (tag === "p") return "_";
    if (tag === "B") return this.backReference(() => this.constant());
    const sign = this.eat("n") ? "-" : "";
    const value = BigInt(`0x0${this.take(/[\da-f]{0,32}/y)}`);
    if (!this.eat("_")) throw MALFORMED;
    return tag === "b" ? String(value === 1n) : `${sign}${value}`;
  }

  private identifier(): string {
    this.eat("u");
    const length = Number(this.take(/0|[1-9]\d{0,3}/y));
    this.eat("_");
    this.at += length;
    if (this.at > this.symbol.length) throw MALFORMED;
    return this.symbol.slice(this.at - length, this.at);
  }

  private disambiguator(): number {
    return this.eat("s") ? this.base62() + 1 : 0;
  }

  private base62(): number {
    const digits = this.take(/[\da-zA-Z]{0,12}_/y).slice(0, -1);
    return digits === "" ? 0 : [...digits].reduce((value, digit) => value * 62 + BASE_62.indexOf(digit), 0) + 1;
  }

  private backReference(read: () => string): string {
    const target = this.base62();
    const resume = this.at;
    this.at = target;
    const text = read();
    this.at = resume;
    return text;
  }

  private list(read: () => string): string[] {
    const items: string[] = [];
    while (!this.eat("E")) items.push(read());
    return items;
  }

  private take(pattern: RegExp): string {
    pattern.lastIndex = this.at;
    const text = pattern.exec(this.symbol)?.[0];
    if (text === undefined) throw MALFORMED;
    this.at += text.length;
    return text;
  }

  private eat(tag: string): boolean {
    if (this.symbol[this.at] !== tag) return false;
    this.at++;
    return true;
  }

  private next(): string {
    const tag = this.symbol[this.at++];
    if (tag === undefined || ++this.steps > MOST_STEPS) throw MALFORMED;
    return tag;
  }
}

const LONGEST_NAME = 512;

/** Returns any other symbol, or a damaged one, as it is. */
export function demangle(symbol: string): string {
  if (symbol[0] !== "_") return symbol;
  if (symbol[1] !== "R") return demangleCpp(symbol);
  try {
    return new Demangler(symbol.slice(2)).path(true).slice(0, LONGEST_NAME) || symbol;
  } catch (error) {
    if (error === MALFORMED) return symbol;
    throw error;
  }
}

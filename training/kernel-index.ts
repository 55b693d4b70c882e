/** Where a kernel's functions are defined and who calls them, read from its source without compiling it. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

export type Definition = { name: string; file: string; calls: string[] };

const FOLDERS =
  `arch/x86 arch/arm arch/arm64 arch/riscv arch/powerpc arch/s390 arch/loongarch arch/mips block crypto drivers
  fs include init io_uring ipc kernel lib mm net rust security sound virt`.split(/\s+/);
const TEST_CODE = /(?:^|[/_-])(?:self)?tests?[/_.-]|kunit|torture|\/(?:boot|tools|vdso|purgatory)\//;

/** The kernel's style puts a function's braces, and nothing else's, alone in the first column. */
const BODY = /^\{\n[\s\S]*?^\}/gm;
const NAME_ABOVE_BODY = /(?:^|\n)(?:[A-Za-z_][^\n(;]*?[ *])?([A-Za-z_]\w*)\((?![\s\S]*\n[A-Za-z_}#/][^\n]*\()/;
const MACRO = /^#\s*define (\w+)\((?:.*\\\n)*.*/gm;
const ASSEMBLY = /^SYM_(?:TYPED_)?FUNC_(?:START|ALIAS)\w*\((\w+)/gm;
const CALL = /\b[a-z_]\w*(?=\()/g;
const COMMENT = /\/\*[\s\S]*?\*\//g;
const SIGNATURE_CHARACTERS = 600;

function callsIn(code: string): string[] {
  return [...new Set(code.replace(COMMENT, "").match(CALL))];
}

function* definitionsIn(file: string, text: string): Generator<Definition> {
  for (const body of text.matchAll(BODY)) {
    const above = text.slice(Math.max(0, body.index - SIGNATURE_CHARACTERS), body.index);
    const name = NAME_ABOVE_BODY.exec(above.slice(above.lastIndexOf("\n\n") + 1))?.[1];
    if (name) yield { name, file, calls: callsIn(body[0]) };
  }
  if (file.endsWith(".h"))
    for (const [code, name = ""] of text.matchAll(MACRO)) yield { name, file, calls: callsIn(code) };
  if (file.endsWith(".S")) for (const [, name = ""] of text.matchAll(ASSEMBLY)) yield { name, file, calls: [] };
}

export function readDefinitions(tree: string): Definition[] {
  const files = FOLDERS.flatMap((folder) =>
    readdirSync(join(tree, folder), { recursive: true, encoding: "utf8" }).map((path) => `${folder}/${path}`),
  );
  return files
    .filter((file) => /\.[cS]$|^(?:arch\/\w+\/)?include\/.*\.h$/.test(file) && !TEST_CODE.test(file))
    .sort()
    .flatMap((file) => structuredClone([...definitionsIn(file, readFileSync(join(tree, file), "latin1"))]));
}

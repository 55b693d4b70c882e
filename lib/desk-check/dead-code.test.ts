import { describe, expect, test } from "vitest";
import { hunk } from "@/lib/series/hunk";
import { findings, newFile, seriesOf } from "@/lib/testing/patches";
import { measure } from "./desk-check";

const inFile = (text: string) => findings("dead-code", seriesOf(newFile("net/a.c", text)));
const inBody = (body: string) => inFile(`int f(int n)\n{\n\t${body}\n}`);
const inHunk = (body: string) => findings("dead-code", seriesOf(hunk("net/a.c", 10, body)));
const HELPER = "static int helper(void)\n{\n\treturn 1;\n}";
const asAdded = (text: string) => text.replace(/^/gm, "+");

describe("unused statics", () => {
  test.each([
    [HELPER, "function helper()"],
    [`${HELPER}\n/* helper() */\nchar *name = "helper";`, "function helper()"],
    [`${HELPER}\nint g(void) { return ops->helper(); }`, "function helper()"],
    ["static int helper(int n) { return helper(n - 1); }", "function helper()"],
    ["static const struct ops table[] = { { 1 }, };", "variable table"],
    ["static DEFINE_MUTEX(lock);", "variable lock"],
    ["static int used, spare; int g(void) { return used; }", "variable spare"],
  ])("finds %j", (text, what) => expect(inFile(text)).toEqual([`1: Static ${what} is added and never used.`]));

  test("finds two functions that only call each other", () => {
    expect(
      inFile("static int b(void);\nstatic int a(void) { return b(); }\nstatic int b(void) { return a(); }"),
    ).toHaveLength(2);
  });

  test.each([
    `${HELPER}\nstruct ops ops = { .run = helper };`,
    `${HELPER}\n#define RUN() helper()`,
    `${HELPER}\nmodule_init(helper);`,
    `__attribute__((constructor))\n${HELPER}`,
    "static int __used helper(void) { return 1; }",
    "static ssize_t speed_show(char *buf) { return 0; }\nstatic DEVICE_ATTR_RO(speed);",
  ])("accepts %j", (text) => expect(inFile(text)).toEqual([]));

  test("a later patch may use it, or remove it", () => {
    const first = newFile("net/a.c", HELPER);
    expect(findings("dead-code", seriesOf(first, hunk("net/a.c", 4, " }\n+int g(void) { return helper(); }")))).toEqual(
      [],
    );
    expect(findings("dead-code", seriesOf(first, hunk("net/a.c", 1, HELPER.replace(/^/gm, "-"))))).toEqual([]);
  });

  test("a changed signature may have callers out of sight, unless the tree shows the file", () => {
    const input = seriesOf(hunk("net/a.c", 1, "-static long helper(void)\n+static int helper(void)\n {"));
    expect(findings("dead-code", input)).toEqual([]);
    const baseFiles = new Map([["net/a.c", `/* moved down */\n${HELPER.replace("int", "long")}\n`]]);
    expect(findings("dead-code", { ...input, baseFiles })).toEqual([
      "1: Static function helper() is added and never used.",
    ]);
  });

  test("a tree that the hunks do not fit is ignored", () => {
    const input = seriesOf(hunk("net/a.c", 1, ` int x;\n${asAdded(HELPER)}`));
    expect(findings("dead-code", { ...input, baseFiles: new Map([["net/a.c", "other\n"]]) })).toHaveLength(1);
  });

  test("while patches are missing they cannot add up to a return", () => {
    const input = seriesOf(newFile("net/a.c", "static int a, b, c, d, e, f;"));
    expect(measure({ ...input, complete: false })["dead-code"].metrics.deadCode).toBe(1);
  });
});

test("an unused local variable is found, and a structure's new member is not one", () => {
  expect(inBody("int spare = 0; return n;")).toEqual(["3: Variable spare is added and never used."]);
  expect(inHunk(" \tint first;\n+\tint second;\n };")).toEqual([]);
});

describe("initialisers", () => {
  test.each([
    "int err = 0; err = g(); return err;",
    "int err = 0; if (n) return 1; err = g(); return err;",
    "int err = 0; if (n) err = 1; else err = 2; return err;",
    "int err = 0; if ((err = g()) < 0) return err;",
    "int err = 0; for (err = 1; err < n; err++) g();",
    "int err = 0; if (n < sizeof(err)) goto out; err = g(); h(err); out: h(n);",
    "int err; err = 0; err = g(); return err;",
  ])("finds %j", (body) =>
    expect(inBody(body)).toEqual(["3: The initial value of err is never read: line 3 overwrites it."]),
  );

  test.each([
    "int err = 0; if (n) err = g(); return err;",
    "int err = 0; err = err + 1; return err;",
    "int err = 0; g(&err); err = 1; return err;",
    "int err = 0; if (n) goto out; err = g(); out: return err;",
    "int err = 0; while (n--) if (g()) goto out; err = g(); out: h(n); last: return err;",
    "int err = 0; while (n--) err = g(); return err;",
    "int err = 0; if (n && (err = g())) n++; return err;",
    "int err = 0, copy = err; err = copy; return err;",
    "static int err = 0; err = g(); return err;",
    "void *err __free(kfree) = NULL; err = g();",
    "int err = 0; CHECK_OR_JUMP(n); err = g(); return err;",
    "int err = 0;\n#ifdef A\n\terr = g();\n#endif\n\treturn err;",
  ])("accepts %j", (body) => expect(inBody(body)).toEqual([]));
});

describe("unreachable statements", () => {
  test.each([
    "return 1; g();",
    "while (n) { continue; n--; }",
    "if (n) return 1; else return 2; g();",
    "for (;;) { g(); } return 0;",
    "if (0 && n) g();",
  ])("finds %j", (body) => expect(inBody(body)).toHaveLength(1));

  test.each([
    "if (n) return 1; g();",
    "return 1; out: g();",
    "switch (n) { case 1: return 1; default: g(); }",
    "list_for_each(n, &head) return 1; g();",
    "for (;;) { if (g()) break; } return 0;",
    "do { g(); } while (0);",
    "\n#ifdef A\n\treturn 1;\n#endif\n\treturn 2;",
    'g("return 1; g();"); /* return; */ g();',
  ])("accepts %j", (body) => expect(inBody(body)).toEqual([]));

  test.each([
    " \t\treturn 1;\n+\tg();",
    " \t    second_half)\n \t\treturn 1;\n+\tg();",
    "  * return 1; then\n+ * g();\n  */",
    " \treturn 1;\n \tg();\n+\th();",
  ])("claims nothing of the hunk %j", (body) => expect(inHunk(body)).toEqual([]));
});

test("#if 0 is one finding, whatever it holds", () => {
  expect(inFile(`#if 0\n${HELPER}\n#ifdef A\n#endif\nstatic int x;\n#endif\n/*\n#if 0\n*/`)).toEqual([
    "1: #if 0 adds code that is never compiled.",
  ]);
});

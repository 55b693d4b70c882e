import { expect, test } from "vitest";
import { hunk } from "@/lib/series/hunk";
import { findings, newFile, seriesOf } from "@/lib/testing/patches";

const PRELUDE = "struct flow { u32 id; u8 key[4]; u8 bit : 1; }; \nvoid *lookup(int n);\nu16 port_of(int n);";
const inBody = (body: string) =>
  findings(
    "casts",
    seriesOf(newFile("net/a.c", `${PRELUDE}\nint f(struct flow *flow, void *data, unsigned n)\n{\n\t${body}\n}`)),
  );

test.each([
  ["(void)n;", "(void)n only silences a warning: use n, or remove it."],
  ["if (flow) (void) (n);", "(void)n only silences a warning: use n, or remove it."],
  ["flow = (struct flow *)kzalloc(8, GFP_KERNEL);", "kzalloc() is a void *, which needs no cast to struct flow *."],
  ["return (u8 *)lookup(n);", "lookup() is a void *, which needs no cast to u8 *."],
  ["u8 *bytes = (u8 *)data;", "data is a void *, which needs no cast to u8 *."],
  ["g((unsigned int)n);", "n is cast to unsigned int, the type that it already has."],
  ["g((u32)flow->id);", "flow->id is cast to u32, the type that it already has."],
  ["g((u8 *)flow->key);", "flow->key is cast to u8 *, the type that it already has."],
  ["g((u16)port_of(n));", "port_of() is cast to u16, the type that it already has."],
])("finds %j", (body, message) => expect(inBody(body)).toEqual([`6: ${message}`]));

test.each([
  "(void)g(n);",
  "g(((struct flow *)data)->id);",
  "data = (u8 *)data + n;",
  "g((u8 __user *)data);",
  "g((u64)n * n, (unsigned int)(n + flow->id), (u8)flow->bit);",
  "{ u64 n = g(); g((unsigned int)n); }",
  "g(sizeof(u32) * flow->id, (u32)unknown);",
  'g("(void)n;"); /* (void)n; */',
])("accepts %j", (body) => expect(inBody(body)).toEqual([]));

test("a hunk's heading gives the parameters' types, until the function ends", () => {
  const body = "+\tg((u32)len);\n }\n int h(u64 len)\n {\n+\tg((u32)len);";
  expect(findings("casts", seriesOf(hunk("net/a.c", 20, body, "static int f(u32 len, struct sk_buff *skb,")))).toEqual([
    "20: len is cast to u32, the type that it already has.",
  ]);
});

import { Ajv2020 } from "ajv/dist/2020";
import { expect, test } from "vitest";
import { createToken } from "@/lib/services/access/tokens";
import { loadSample } from "@/lib/services/sample/sample-set";
import { type ApiCaller, apiWithToken } from "@/lib/testing/api";
import { testDatabase, testUser } from "@/lib/testing/database";
import { callOf, plantNumberedDesk } from "@/lib/testing/every-route";
import { OPERATIONS } from "./operations";

const db = testDatabase();

const readDocument = async () => (await apiWithToken(db, null)("GET", "/openapi.json")).text();

/** Stricter than the document, which lets a reply gain fields: one that its type does not name may be a leak. */
async function replyChecker() {
  const { paths, components } = JSON.parse(await readDocument(), (_, part) =>
    part?.type === "object" && part.properties ? { additionalProperties: false, ...part } : part,
  );
  const ajv = new Ajv2020({ strict: false, inlineRefs: false, formats: { "date-time": /^\d{4}-.+T.+Z$/ } });
  ajv.addSchema({ paths, components }, "api");
  return async (method: string, path: string, reply: Response) => {
    const mediaType = reply.headers.get("content-type")!.split(";")[0]!;
    const steps = ["paths", path, method.toLowerCase(), "responses", "200", "content", mediaType];
    const pointer = `api#/${steps.map((step) => encodeURIComponent(step.replaceAll("/", "~1"))).join("/")}`;
    if (!paths[path][method.toLowerCase()].responses[200].content[mediaType]) return [`is not ${mediaType}`];
    if (mediaType !== "application/json") return [];
    const validate = ajv.getSchema(`${pointer}/schema`)!;
    validate(await reply.clone().json());
    return (validate.errors ?? []).map(({ instancePath, message, params }) =>
      [instancePath, message, params.additionalProperty].join(" ").trim(),
    );
  };
}

test("the document has every route, with the fields that it validates", async () => {
  const { paths } = JSON.parse(await readDocument());
  const described = Object.values<Record<string, { operationId: string }>>(paths).flatMap(Object.values);
  expect(new Set(described.map(({ operationId }) => operationId)).size).toBe(OPERATIONS.length);
  expect(paths["/clusters/{id}/same"].post).toMatchObject({
    parameters: [{ name: "id", in: "path" }],
    requestBody: { content: { "application/json": { schema: { required: ["otherId"] } } } },
  });
});

test("a reply that differs from its schema is noticed", async () => {
  const check = await replyChecker();
  const problemsOf = (reply: object) => check("POST", "/clusters/{id}/same", Response.json(reply));
  expect(await problemsOf({ decisionId: 1, clusterId: 2 })).toEqual([]);
  expect(await problemsOf({ decisionId: "1", clusterId: 2 })).toEqual(["/decisionId must be number"]);
  expect(await problemsOf({ decisionId: 1 })).toEqual(["must have required property 'clusterId'"]);
  expect(await problemsOf({ decisionId: 1, clusterId: 2, secret: 3 })).toEqual([expect.stringContaining("secret")]);
});

test("the replies of a full desk are as the document describes them", async () => {
  const check = await replyChecker();
  const admin = apiWithToken(
    db,
    (await createToken(db, await testUser(db, "admin"), { name: "t", role: "admin" })).token,
  );
  const routes = OPERATIONS.toSorted((a, b) => a.path.split("{").length - b.path.split("{").length);
  const problems = new Map<string, string[]>();
  const api: ApiCaller = async (method, address, body) => {
    const reply = await admin(method, address, body);
    const { path } = routes.find(
      (route) => route.method === method && address.match(`^${route.path.replace(/{\w+}/g, "[^/?]+")}(\\?|$)`),
    )!;
    const route = `${method} ${path}`;
    if (reply.ok) problems.set(route, [...(problems.get(route) ?? []), ...(await check(method, path, reply))]);
    return reply;
  };
  const id = await plantNumberedDesk(db, api, "open", "team");
  await loadSample(db);
  // What deletes comes last.
  for (const methods of [/POST|PUT|PATCH/, /GET/, /DELETE/]) {
    for (const operation of OPERATIONS.filter(
      ({ method, path }) => methods.test(method) && !/^.(imports|tokens|users)./.test(path),
    ))
      for (const offset of methods.test("GET") ? [0, 1] : [0]) await api(...callOf(operation, id + offset, "open"));
  }
  expect([...problems].flatMap(([route, found]) => [...new Set(found)].map((text) => `${route} ${text}`))).toEqual([]);
  expect(problems.size).toBeGreaterThan(OPERATIONS.length * 0.6);
});

import { openApiDocument } from "../openapi";
import { type Operation, operation } from "../operation";
import * as access from "./access";
import * as activity from "./activity";
import * as candidates from "./candidates";
import * as clusters from "./clusters";
import * as decisions from "./decisions";
import * as deskCheck from "./desk-check";
import * as duplicates from "./duplicates";
import * as encoder from "./encoder";
import * as imports from "./imports";
import * as inbox from "./inbox";
import * as lineage from "./lineage";
import * as matches from "./matches";
import * as parsing from "./parsing";
import * as privacy from "./privacy";
import * as removal from "./removal";
import * as reports from "./reports";
import * as reviews from "./reviews";
import * as series from "./series";
import * as sources from "./sources";
import * as tests from "./tests";

const getOpenApi = operation("GET /openapi.json", {
  summary: "Describe this API",
  access: "anyone",
  run: async (): Promise<object> => openApiDocument(OPERATION_GROUPS),
});

/** Each module exports operations and nothing else. An export's name is its operationId in the OpenAPI document. */
export const OPERATION_GROUPS = {
  imports,
  clusters,
  reports,
  decisions,
  privacy,
  removal,
  inbox,
  activity,
  duplicates,
  matches,
  encoder,
  lineage,
  parsing,
  series,
  reviews,
  deskCheck,
  candidates,
  tests,
  sources,
  access,
  about: { getOpenApi },
} satisfies Record<string, Record<string, Operation>>;

export const OPERATIONS: Operation[] = Object.values(OPERATION_GROUPS).flatMap((group) => Object.values(group));

import { z } from "zod";
import { changeClusters, clusterChangeSchema } from "@/lib/services/decisions/change-clusters";
import { judgePair } from "@/lib/services/decisions/judge-pair";
import { splitBugs } from "@/lib/services/decisions/split-bugs";
import { splitReports } from "@/lib/services/decisions/split-reports";
import { undoDecision } from "@/lib/services/decisions/undo";
import { flagField, idField, listField, noteField } from "@/lib/services/fields";
import { operation } from "../operation";

const decided = z.object({ id: idField, reason: noteField });

export const postSame = operation("POST /clusters/{id}/same", {
  summary: "Mark another cluster as a duplicate of this one",
  access: "maintainer",
  input: decided.extend({ otherId: idField }),
  run: (input, { db, actor }) => judgePair(db, actor, { ...input, kind: "same" }),
});

export const postDifferent = operation("POST /clusters/{id}/different", {
  summary: "Record that two clusters are different bugs",
  access: "maintainer",
  records: true,
  input: decided.extend({ otherId: idField }),
  run: (input, { db, actor }) => judgePair(db, actor, { ...input, kind: "different" }),
});

export const postSplitBugs = operation("POST /clusters/{id}/split", {
  summary: "Split bugs out of a cluster",
  access: "maintainer",
  input: decided.extend({ bugIds: listField(idField, 1000) }),
  run: (input, { db, actor }) => splitBugs(db, actor, input),
});

export const postSplitReports = operation("POST /bugs/{id}/split", {
  summary: "Split reports out of a bug",
  access: "maintainer",
  input: decided.extend({ reportIds: listField(idField, 10_000) }),
  run: (input, { db, actor }) => splitReports(db, actor, input),
});

export const postClusterChange = operation("POST /clusters/changes", {
  summary: "Set the status or subsystems of clusters, or merge them",
  access: "maintainer",
  input: clusterChangeSchema,
  run: (input, { db, actor }) => changeClusters(db, actor, input),
});

export const postUndo = operation("POST /decisions/{id}/undo", {
  summary: "Undo a decision",
  access: "maintainer",
  input: decided.extend({ wholeBatch: flagField.optional().describe("Also undo the rest of its bulk action.") }),
  run: (input, { db, actor }) => undoDecision(db, actor, input),
});

import type { Prisma } from "../generated/client";

/** An SQL condition on a table's row, given one that says whether a `circleId` is closed to the reader. */
type Rule = (closed: string) => string;

const everyone: Rule = () => "true";
const adminsOnly: Rule = () => "false";
const ownCircle: Rule = (closed) => `NOT (${closed})`;

/** `hidden` selects what the column must not be. An empty column points at nothing private. */
function notAmong(column: string, hidden: (closed: string) => string): Rule {
  return (closed) => `("${column}" IS NULL OR "${column}" NOT IN (${hidden(closed)}))`;
}

const hiddenIn =
  (table: "Bug" | "Series" | "Posting" | "Message", key = "id") =>
  (closed: string): string =>
    `SELECT "${key}" FROM public."${table}" WHERE ${closed}`;

const ofBug = (column = "bugId"): Rule => notAmong(column, hiddenIn("Bug"));
const ofSeries = (column = "seriesId"): Rule => notAmong(column, hiddenIn("Series"));
const ofPosting = (column = "postingId"): Rule => notAmong(column, hiddenIn("Posting"));
const ofMessage = (column = "messageId"): Rule => notAmong(column, hiddenIn("Message"));
const ofMessageId = (column = "messageId"): Rule => notAmong(column, hiddenIn("Message", "messageId"));

/** For a row that is hidden with those rows of `table` whose `parent` column names something hidden. */
function through(column: string, table: Prisma.ModelName, key: string, parent: "bugId" | "postingId"): Rule {
  const hidden = hiddenIn(parent === "bugId" ? "Bug" : "Posting");
  return notAmong(
    column,
    (closed) => `SELECT "${key}" FROM public."${table}" WHERE "${parent}" = ANY(ARRAY(${hidden(closed)}))`,
  );
}

const ofPatch = (column = "patchId"): Rule => through(column, "Patch", "id", "postingId");

function allOf(...rules: Rule[]): Rule {
  return (closed) => rules.map((rule) => rule(closed)).join(" AND ");
}

/** Which rows a signed-in reader who is no admin may see. A new table does not compile until it has its line. */
export const ROW_RULES: Record<Prisma.ModelName, Rule> = {
  Circle: (closed) => `NOT (${closed.replaceAll('"circleId"', "id")})`,
  DeletedItem: everyone,
  Setting: everyone,
  User: everyone,
  ApiToken: everyone,
  Session: everyone,
  Receipt: everyone,
  JobClaim: adminsOnly,
  AccessLink: everyone,
  SignInFailure: everyone,
  AuditEntry: adminsOnly,
  Snooze: ofBug(),
  Event: allOf(ofBug(), ofPosting(), ofMessage("mailId")),
  SeenEvent: everyone,
  Involvement: allOf(ofBug(), ofPosting()),

  Bug: ownCircle,
  Cluster: ownCircle,
  Report: ofBug(),
  // One log may hold several crashes, and shows them all.
  Log: through("id", "Report", "logId", "bugId"),
  ReportLink: allOf(through("reportId", "Report", "id", "bugId"), ofMessageId("mailId")),
  OutsideId: ofBug(),
  Evidence: ofBug(),
  Reproducer: ofBug(),
  Decision: through("id", "DecisionBug", "decisionId", "bugId"),
  DecisionBug: through("decisionId", "DecisionBug", "decisionId", "bugId"),
  DecisionReport: through("decisionId", "DecisionBug", "decisionId", "bugId"),
  ImportRun: ownCircle,
  MaintainerSection: everyone,

  PendingMatch: ofBug(),
  BugSignature: ofBug(),
  BugEmbedding: ofBug(),
  SimilarityToken: everyone,
  Suggestion: allOf(ofBug(), ofBug("otherBugId")),
  SkippedPair: allOf(ofBug(), ofBug("otherBugId")),
  MixedStacks: ofBug(),
  PatchSignature: ofPatch(),
  FixSuggestion: allOf(ofBug(), ofPatch()),
  RivalSuggestion: allOf(ofPatch(), ofPatch("otherPatchId")),
  MatchDecision: allOf(ofPosting(), ofBug(), ofPosting("otherPostingId")),
  Reveal: ofBug(),
  KnownCommit: everyone,
  FixPresence: everyone,

  Series: ownCircle,
  Posting: ownCircle,
  Message: ownCircle,
  Patch: ofPosting(),
  ThreadKey: ofMessage(),
  JoinKey: ofPosting(),
  Correspondent: everyone,
  VersionDecision: ofPosting(),
  Candidate: allOf(ofBug(), ofSeries()),
  CandidateDecision: allOf(ofBug(), ofPosting()),
  PatchworkPatch: ofMessageId(),
  PatchworkCheck: everyone,
  DeskCheck: ofPosting(),
  GateOverrule: ofPosting(),
  GateThresholds: everyone,

  Sighting: allOf(ofMessageId("mailId"), ofMessageId("about"), through("evidenceId", "Evidence", "id", "bugId")),
  PostingSighting: ofPosting(),
  FateDecision: ofPosting(),
  Tree: everyone,
  TreeQuestion: everyone,
  BackportNeed: ofBug(),

  Submission: ofPosting(),
  TestRun: allOf(ofBug(), ofPosting()),
  // Its steps tell of every bug that it ran, and one of those may have been split off and made private since.
  TestJob: allOf(
    ofBug(),
    ofPosting(),
    notAmong(
      "id",
      (closed) =>
        `SELECT "testJobId" FROM public."TestRun" WHERE "testJobId" IS NOT NULL AND "bugId" IN (${hiddenIn("Bug")(closed)})`,
    ),
  ),
  CandidateVerdict: ofPosting(),
  DraftRun: allOf(ofBug(), ofPosting()),
  DraftStep: allOf(
    through("draftRunId", "DraftRun", "id", "bugId"),
    through("draftRunId", "DraftRun", "id", "postingId"),
  ),
  Review: ofPosting(),
  ReviewComment: ofPosting(),
  CostEntry: allOf(
    ofPosting(),
    through("draftRunId", "DraftRun", "id", "bugId"),
    through("draftRunId", "DraftRun", "id", "postingId"),
  ),
  ModelPrice: everyone,
  Finding: ofPosting(),
  FindingVerdict: through("findingId", "Finding", "id", "postingId"),
  AiReview: ofMessageId(),
  Guidance: everyone,
  BurdenPart: ofPosting(),
  // Its key holds the scope that it was made in.
  KeptReport: everyone,
  WriteStamp: everyone,

  Source: ownCircle,
  SourceCheckpoint: adminsOnly,
  Manager: everyone,
  ManagerCrash: ofBug(),
  FailedReproduction: ofBug(),
  KernelBuild: everyone,
};

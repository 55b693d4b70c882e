-- CreateEnum
CREATE TYPE "Role" AS ENUM ('viewer', 'maintainer', 'admin', 'agent');

-- CreateEnum
CREATE TYPE "AccessLinkKind" AS ENUM ('setup', 'invitation', 'reset');

-- CreateEnum
CREATE TYPE "EvidenceKind" AS ENUM ('fix', 'unfix', 'fix_bisection', 'cause', 'dup', 'undup', 'closed', 'reopened', 'subsystems');

-- CreateEnum
CREATE TYPE "ClusterStatus" AS ENUM ('open', 'fix_pending', 'fixed', 'closed');

-- CreateEnum
CREATE TYPE "DecisionKind" AS ENUM ('same', 'different', 'split', 'split_reports', 'status', 'subsystems', 'undo');

-- CreateEnum
CREATE TYPE "CostSide" AS ENUM ('generation', 'review');

-- CreateEnum
CREATE TYPE "CostBasis" AS ENUM ('measured', 'reported', 'estimated');

-- CreateEnum
CREATE TYPE "Outcome" AS ENUM ('new', 'under_review', 'accepted', 'rejected', 'rfc', 'not_applicable', 'changes_requested', 'awaiting_upstream', 'superseded', 'deferred', 'desk_rejected', 'start_over');

-- CreateTable
CREATE TABLE "User" (
    "id" SERIAL NOT NULL,
    "email" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "passwordHash" TEXT,
    "role" "Role" NOT NULL,
    "sessionVersion" INTEGER NOT NULL DEFAULT 1,
    "subsystems" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "inboxSeenAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "removedAt" TIMESTAMPTZ(3),

    CONSTRAINT "User_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ApiToken" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "role" "Role" NOT NULL,
    "secretHash" TEXT NOT NULL,
    "prefix" TEXT NOT NULL,
    "userId" INTEGER,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "lastUsedAt" TIMESTAMPTZ(3),
    "revokedAt" TIMESTAMPTZ(3),

    CONSTRAINT "ApiToken_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AccessLink" (
    "id" SERIAL NOT NULL,
    "kind" "AccessLinkKind" NOT NULL,
    "secretHash" TEXT NOT NULL,
    "userId" INTEGER,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "AccessLink_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SignInFailure" (
    "id" SERIAL NOT NULL,
    "email" TEXT NOT NULL,
    "failedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "SignInFailure_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AuditEntry" (
    "id" SERIAL NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "actorName" TEXT NOT NULL,
    "userId" INTEGER,
    "action" TEXT NOT NULL,
    "target" TEXT NOT NULL,

    CONSTRAINT "AuditEntry_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Snooze" (
    "userId" INTEGER NOT NULL,
    "bugId" INTEGER NOT NULL,
    "until" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Snooze_pkey" PRIMARY KEY ("userId","bugId")
);

-- CreateTable
CREATE TABLE "TestRun" (
    "id" SERIAL NOT NULL,
    "bugId" INTEGER NOT NULL,
    "postingId" INTEGER,
    "importKey" TEXT,
    "runner" TEXT NOT NULL,
    "applies" BOOLEAN,
    "builds" BOOLEAN,
    "runs" INTEGER,
    "crashes" INTEGER,
    "controlRuns" INTEGER,
    "controlCrashes" INTEGER,
    "kernelCommit" TEXT,
    "note" TEXT,
    "url" TEXT,
    "ranAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "TestRun_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "CandidateVerdict" (
    "id" SERIAL NOT NULL,
    "postingId" INTEGER NOT NULL,
    "userId" INTEGER,

    CONSTRAINT "CandidateVerdict_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "DraftRun" (
    "id" SERIAL NOT NULL,
    "bugId" INTEGER NOT NULL,
    "postingId" INTEGER,

    CONSTRAINT "DraftRun_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Log" (
    "id" SERIAL NOT NULL,
    "sha256" TEXT NOT NULL,
    "bytes" BYTEA NOT NULL,

    CONSTRAINT "Log_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Report" (
    "id" SERIAL NOT NULL,
    "logId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "outsideId" TEXT NOT NULL DEFAULT '',
    "homeBugId" INTEGER NOT NULL,
    "bugId" INTEGER NOT NULL,
    "title" TEXT NOT NULL,
    "matchKeys" TEXT[],
    "corrupted" BOOLEAN NOT NULL,
    "type" TEXT NOT NULL,
    "impact" INTEGER NOT NULL,
    "function" TEXT,
    "guiltyFile" TEXT,
    "subsystem" TEXT,
    "subsystemRule" TEXT,
    "kernelVersion" TEXT,
    "text" TEXT NOT NULL,
    "crash" JSON,
    "parserVersion" INTEGER NOT NULL,
    "statedTitles" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "seenAt" TIMESTAMPTZ(3) NOT NULL,
    "dated" BOOLEAN NOT NULL,
    "receivedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "source" TEXT NOT NULL,
    "url" TEXT,
    "kernelRepository" TEXT,
    "kernelCommit" TEXT,
    "configUrl" TEXT,

    CONSTRAINT "Report_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Bug" (
    "id" SERIAL NOT NULL,
    "title" TEXT NOT NULL,
    "baseTitle" TEXT NOT NULL,
    "sequence" INTEGER NOT NULL DEFAULT 1,
    "titleIsProvisional" BOOLEAN NOT NULL DEFAULT false,
    "altTitles" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "matchKeys" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "statedFirstSeenAt" TIMESTAMPTZ(3),
    "statedLastSeenAt" TIMESTAMPTZ(3),
    "isSample" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "splitFromId" INTEGER,
    "absorbedById" INTEGER,
    "primaryReportId" INTEGER,
    "type" TEXT NOT NULL DEFAULT 'unknown',
    "impact" INTEGER NOT NULL DEFAULT 0,
    "function" TEXT,
    "guiltyFile" TEXT,
    "subsystem" TEXT,
    "subsystemRule" TEXT,
    "reportCount" INTEGER NOT NULL DEFAULT 0,
    "firstSeenAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "lastSeenAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "clusterId" INTEGER NOT NULL,
    "joinedBy" TEXT,

    CONSTRAINT "Bug_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "OutsideId" (
    "id" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "rank" INTEGER NOT NULL DEFAULT 0,
    "bugId" INTEGER NOT NULL,

    CONSTRAINT "OutsideId_pkey" PRIMARY KEY ("id","source")
);

-- CreateTable
CREATE TABLE "Evidence" (
    "id" SERIAL NOT NULL,
    "bugId" INTEGER NOT NULL,
    "contentHash" TEXT NOT NULL,
    "kind" "EvidenceKind" NOT NULL,
    "basis" TEXT,
    "commitHash" TEXT,
    "commitTitle" TEXT,
    "commitDate" TIMESTAMPTZ(3),
    "commitKeys" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "dupTitle" TEXT,
    "subsystems" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "source" TEXT NOT NULL,
    "statedAt" TIMESTAMPTZ(3),
    "author" TEXT,
    "url" TEXT,
    "receivedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Evidence_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Reproducer" (
    "id" SERIAL NOT NULL,
    "bugId" INTEGER NOT NULL,
    "contentHash" TEXT NOT NULL,
    "language" TEXT NOT NULL,
    "text" TEXT,
    "url" TEXT,
    "options" TEXT,
    "kernelRepository" TEXT,
    "kernelCommit" TEXT,
    "configText" TEXT,
    "configUrl" TEXT,
    "foundAt" TIMESTAMPTZ(3),
    "obsolete" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Reproducer_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Cluster" (
    "id" INTEGER NOT NULL,
    "leadBugId" INTEGER NOT NULL,
    "title" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "impact" INTEGER NOT NULL,
    "status" "ClusterStatus" NOT NULL,
    "statusReason" TEXT,
    "closedAt" TIMESTAMPTZ(3),
    "fixHash" TEXT,
    "fixTitle" TEXT,
    "subsystems" TEXT[],
    "subsystemReason" TEXT,
    "bugCount" INTEGER NOT NULL,
    "reportCount" INTEGER NOT NULL,
    "hasReproducer" BOOLEAN NOT NULL,
    "isRecurrence" BOOLEAN NOT NULL,
    "isSample" BOOLEAN NOT NULL,
    "firstSeenAt" TIMESTAMPTZ(3) NOT NULL,
    "lastSeenAt" TIMESTAMPTZ(3) NOT NULL,
    "arrivedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Cluster_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Decision" (
    "id" SERIAL NOT NULL,
    "kind" "DecisionKind" NOT NULL,
    "batch" TEXT,
    "actorName" TEXT NOT NULL,
    "userId" INTEGER,
    "reason" TEXT,
    "decidedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "status" "ClusterStatus",
    "fixHash" TEXT,
    "fixTitle" TEXT,
    "subsystems" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "undoesId" INTEGER,

    CONSTRAINT "Decision_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "DecisionBug" (
    "decisionId" INTEGER NOT NULL,
    "bugId" INTEGER NOT NULL,
    "side" INTEGER NOT NULL,
    "isLead" BOOLEAN NOT NULL,

    CONSTRAINT "DecisionBug_pkey" PRIMARY KEY ("decisionId","bugId")
);

-- CreateTable
CREATE TABLE "DecisionReport" (
    "decisionId" INTEGER NOT NULL,
    "reportId" INTEGER NOT NULL,

    CONSTRAINT "DecisionReport_pkey" PRIMARY KEY ("decisionId","reportId")
);

-- CreateTable
CREATE TABLE "ImportRun" (
    "id" SERIAL NOT NULL,
    "label" TEXT NOT NULL,
    "actorName" TEXT NOT NULL,
    "startedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "finishedAt" TIMESTAMPTZ(3),
    "added" INTEGER NOT NULL DEFAULT 0,
    "unchanged" INTEGER NOT NULL DEFAULT 0,
    "rejected" INTEGER NOT NULL DEFAULT 0,
    "rejections" JSONB NOT NULL DEFAULT '[]',

    CONSTRAINT "ImportRun_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "BugEmbedding" (
    "bugId" INTEGER NOT NULL,
    "model" TEXT NOT NULL,
    "vector" BYTEA NOT NULL,

    CONSTRAINT "BugEmbedding_pkey" PRIMARY KEY ("bugId")
);

-- CreateTable
CREATE TABLE "DeskCheck" (
    "postingId" INTEGER NOT NULL,
    "verdict" TEXT NOT NULL,

    CONSTRAINT "DeskCheck_pkey" PRIMARY KEY ("postingId")
);

-- CreateTable
CREATE TABLE "GateOverrule" (
    "id" SERIAL NOT NULL,
    "postingId" INTEGER NOT NULL,
    "userId" INTEGER,

    CONSTRAINT "GateOverrule_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Reveal" (
    "bugId" INTEGER NOT NULL,
    "revealedAt" TIMESTAMPTZ(3) NOT NULL,
    "factor" TEXT NOT NULL,

    CONSTRAINT "Reveal_pkey" PRIMARY KEY ("bugId")
);

-- CreateTable
CREATE TABLE "Review" (
    "id" SERIAL NOT NULL,
    "postingId" INTEGER NOT NULL,
    "outcome" "Outcome" NOT NULL,
    "note" TEXT,
    "actorName" TEXT NOT NULL,
    "userId" INTEGER,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Review_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "CostEntry" (
    "id" SERIAL NOT NULL,
    "side" "CostSide" NOT NULL,
    "basis" "CostBasis" NOT NULL,
    "postingId" INTEGER,
    "draftRunId" INTEGER,
    "reviewId" INTEGER,
    "minutes" DOUBLE PRECISION,
    "model" TEXT,
    "inputTokens" INTEGER,
    "outputTokens" INTEGER,
    "moneyMicros" BIGINT,
    "note" TEXT,
    "actorName" TEXT NOT NULL,
    "userId" INTEGER,
    "spentAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "CostEntry_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Finding" (
    "id" SERIAL NOT NULL,
    "postingId" INTEGER NOT NULL,
    "patchId" INTEGER,
    "messageId" INTEGER,
    "importKey" TEXT,
    "text" TEXT NOT NULL,
    "severity" TEXT NOT NULL,
    "preExisting" BOOLEAN NOT NULL DEFAULT false,
    "authorName" TEXT NOT NULL,
    "byAi" BOOLEAN NOT NULL,

    CONSTRAINT "Finding_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "FindingVerdict" (
    "id" SERIAL NOT NULL,
    "findingId" INTEGER NOT NULL,
    "userId" INTEGER,

    CONSTRAINT "FindingVerdict_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Guidance" (
    "subsystem" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "markdown" TEXT NOT NULL,
    "actorName" TEXT NOT NULL,
    "userId" INTEGER,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Guidance_pkey" PRIMARY KEY ("subsystem","version")
);

-- CreateTable
CREATE TABLE "Setting" (
    "key" TEXT NOT NULL,
    "value" JSONB NOT NULL,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "Setting_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "Series" (
    "id" SERIAL NOT NULL,
    "title" TEXT NOT NULL,
    "subsystems" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "isSample" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Series_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Posting" (
    "id" SERIAL NOT NULL,
    "seriesId" INTEGER NOT NULL,
    "rootMessageId" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "postedAt" TIMESTAMPTZ(3) NOT NULL,
    "state" "Outcome" NOT NULL DEFAULT 'new',
    "patchCount" INTEGER NOT NULL,
    "insertions" INTEGER NOT NULL,
    "deletions" INTEGER NOT NULL,
    "aiDisclosed" BOOLEAN NOT NULL,

    CONSTRAINT "Posting_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Patch" (
    "id" SERIAL NOT NULL,
    "postingId" INTEGER NOT NULL,
    "messageId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "title" TEXT NOT NULL,
    "commitMessage" TEXT NOT NULL,
    "diff" TEXT NOT NULL,
    "diffHash" TEXT NOT NULL,

    CONSTRAINT "Patch_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Message" (
    "id" SERIAL NOT NULL,
    "messageId" TEXT NOT NULL,
    "postingId" INTEGER,
    "subject" TEXT NOT NULL,
    "fromAddress" TEXT NOT NULL,
    "sentAt" TIMESTAMPTZ(3) NOT NULL,
    "body" TEXT NOT NULL,
    "unquotedWords" INTEGER NOT NULL,

    CONSTRAINT "Message_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Candidate" (
    "id" SERIAL NOT NULL,
    "seriesId" INTEGER NOT NULL,
    "bugId" INTEGER NOT NULL,
    "hypothesis" TEXT,
    "model" TEXT,
    "actorName" TEXT NOT NULL,
    "tokenId" INTEGER,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Candidate_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "BugSignature" (
    "bugId" INTEGER NOT NULL,
    "tokens" INTEGER[],

    CONSTRAINT "BugSignature_pkey" PRIMARY KEY ("bugId")
);

-- CreateTable
CREATE TABLE "Suggestion" (
    "id" SERIAL NOT NULL,
    "newerBugId" INTEGER NOT NULL,
    "olderBugId" INTEGER NOT NULL,
    "probability" DOUBLE PRECISION NOT NULL,
    "reasons" TEXT[],
    "decisionId" INTEGER,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Suggestion_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "User_email_key" ON "User"("email");

-- CreateIndex
CREATE UNIQUE INDEX "ApiToken_secretHash_key" ON "ApiToken"("secretHash");

-- CreateIndex
CREATE UNIQUE INDEX "AccessLink_secretHash_key" ON "AccessLink"("secretHash");

-- CreateIndex
CREATE INDEX "SignInFailure_email_failedAt_idx" ON "SignInFailure"("email", "failedAt");

-- CreateIndex
CREATE UNIQUE INDEX "TestRun_importKey_key" ON "TestRun"("importKey");

-- CreateIndex
CREATE INDEX "TestRun_bugId_idx" ON "TestRun"("bugId");

-- CreateIndex
CREATE INDEX "TestRun_postingId_idx" ON "TestRun"("postingId");

-- CreateIndex
CREATE UNIQUE INDEX "Log_sha256_key" ON "Log"("sha256");

-- CreateIndex
CREATE INDEX "Report_bugId_seenAt_idx" ON "Report"("bugId", "seenAt");

-- CreateIndex
CREATE INDEX "Report_homeBugId_idx" ON "Report"("homeBugId");

-- CreateIndex
CREATE UNIQUE INDEX "Report_logId_position_outsideId_key" ON "Report"("logId", "position", "outsideId");

-- CreateIndex
CREATE INDEX "Bug_clusterId_idx" ON "Bug"("clusterId");

-- CreateIndex
CREATE INDEX "Bug_title_idx" ON "Bug"("title");

-- CreateIndex
CREATE INDEX "Bug_baseTitle_idx" ON "Bug"("baseTitle");

-- CreateIndex
CREATE INDEX "Bug_primaryReportId_idx" ON "Bug"("primaryReportId");

-- CreateIndex
CREATE INDEX "Bug_splitFromId_idx" ON "Bug"("splitFromId");

-- CreateIndex
CREATE INDEX "Bug_absorbedById_idx" ON "Bug"("absorbedById");

-- CreateIndex
CREATE INDEX "Bug_matchKeys_idx" ON "Bug" USING GIN ("matchKeys");

-- CreateIndex
CREATE INDEX "Bug_title_trigrams" ON "Bug" USING GIN ("title" gin_trgm_ops);

-- CreateIndex
CREATE INDEX "Bug_function_trigrams" ON "Bug" USING GIN ("function" gin_trgm_ops);

-- CreateIndex
CREATE INDEX "Bug_guiltyFile_trigrams" ON "Bug" USING GIN ("guiltyFile" gin_trgm_ops);

-- CreateIndex
CREATE INDEX "OutsideId_bugId_idx" ON "OutsideId"("bugId");

-- CreateIndex
CREATE INDEX "Evidence_commitKeys_idx" ON "Evidence" USING GIN ("commitKeys");

-- CreateIndex
CREATE INDEX "Evidence_dupTitle_idx" ON "Evidence"("dupTitle");

-- CreateIndex
CREATE UNIQUE INDEX "Evidence_bugId_contentHash_key" ON "Evidence"("bugId", "contentHash");

-- CreateIndex
CREATE UNIQUE INDEX "Reproducer_bugId_contentHash_key" ON "Reproducer"("bugId", "contentHash");

-- CreateIndex
CREATE INDEX "Cluster_leadBugId_idx" ON "Cluster"("leadBugId");

-- CreateIndex
CREATE INDEX "Cluster_status_impact_hasReproducer_lastSeenAt_idx" ON "Cluster"("status", "impact", "hasReproducer", "lastSeenAt");

-- CreateIndex
CREATE INDEX "Cluster_impact_hasReproducer_lastSeenAt_idx" ON "Cluster"("impact", "hasReproducer", "lastSeenAt");

-- CreateIndex
CREATE INDEX "Cluster_lastSeenAt_idx" ON "Cluster"("lastSeenAt");

-- CreateIndex
CREATE INDEX "Cluster_firstSeenAt_idx" ON "Cluster"("firstSeenAt");

-- CreateIndex
CREATE INDEX "Cluster_reportCount_idx" ON "Cluster"("reportCount");

-- CreateIndex
CREATE INDEX "Cluster_bugCount_idx" ON "Cluster"("bugCount");

-- CreateIndex
CREATE INDEX "Cluster_title_idx" ON "Cluster"("title");

-- CreateIndex
CREATE INDEX "Cluster_type_idx" ON "Cluster"("type");

-- CreateIndex
CREATE INDEX "Cluster_subsystems_idx" ON "Cluster" USING GIN ("subsystems");

-- CreateIndex
CREATE UNIQUE INDEX "Decision_undoesId_key" ON "Decision"("undoesId");

-- CreateIndex
CREATE INDEX "Decision_batch_idx" ON "Decision"("batch");

-- CreateIndex
CREATE INDEX "DecisionBug_bugId_idx" ON "DecisionBug"("bugId");

-- CreateIndex
CREATE INDEX "DecisionReport_reportId_idx" ON "DecisionReport"("reportId");

-- CreateIndex
CREATE INDEX "Review_postingId_idx" ON "Review"("postingId");

-- CreateIndex
CREATE INDEX "CostEntry_postingId_idx" ON "CostEntry"("postingId");

-- CreateIndex
CREATE INDEX "CostEntry_draftRunId_idx" ON "CostEntry"("draftRunId");

-- CreateIndex
CREATE UNIQUE INDEX "Finding_importKey_key" ON "Finding"("importKey");

-- CreateIndex
CREATE INDEX "Finding_postingId_idx" ON "Finding"("postingId");

-- CreateIndex
CREATE UNIQUE INDEX "Posting_rootMessageId_key" ON "Posting"("rootMessageId");

-- CreateIndex
CREATE INDEX "Posting_seriesId_idx" ON "Posting"("seriesId");

-- CreateIndex
CREATE UNIQUE INDEX "Patch_messageId_key" ON "Patch"("messageId");

-- CreateIndex
CREATE INDEX "Patch_postingId_idx" ON "Patch"("postingId");

-- CreateIndex
CREATE UNIQUE INDEX "Message_messageId_key" ON "Message"("messageId");

-- CreateIndex
CREATE INDEX "Message_postingId_idx" ON "Message"("postingId");

-- CreateIndex
CREATE INDEX "Candidate_bugId_idx" ON "Candidate"("bugId");

-- CreateIndex
CREATE UNIQUE INDEX "Candidate_seriesId_bugId_key" ON "Candidate"("seriesId", "bugId");

-- CreateIndex
CREATE INDEX "Suggestion_olderBugId_idx" ON "Suggestion"("olderBugId");

-- CreateIndex
CREATE UNIQUE INDEX "Suggestion_newerBugId_olderBugId_key" ON "Suggestion"("newerBugId", "olderBugId");

-- AddForeignKey
ALTER TABLE "ApiToken" ADD CONSTRAINT "ApiToken_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AccessLink" ADD CONSTRAINT "AccessLink_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AuditEntry" ADD CONSTRAINT "AuditEntry_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Snooze" ADD CONSTRAINT "Snooze_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Snooze" ADD CONSTRAINT "Snooze_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "TestRun" ADD CONSTRAINT "TestRun_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "TestRun" ADD CONSTRAINT "TestRun_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CandidateVerdict" ADD CONSTRAINT "CandidateVerdict_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CandidateVerdict" ADD CONSTRAINT "CandidateVerdict_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "DraftRun" ADD CONSTRAINT "DraftRun_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "DraftRun" ADD CONSTRAINT "DraftRun_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Report" ADD CONSTRAINT "Report_logId_fkey" FOREIGN KEY ("logId") REFERENCES "Log"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Report" ADD CONSTRAINT "Report_homeBugId_fkey" FOREIGN KEY ("homeBugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Report" ADD CONSTRAINT "Report_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Bug" ADD CONSTRAINT "Bug_splitFromId_fkey" FOREIGN KEY ("splitFromId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Bug" ADD CONSTRAINT "Bug_absorbedById_fkey" FOREIGN KEY ("absorbedById") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Bug" ADD CONSTRAINT "Bug_primaryReportId_fkey" FOREIGN KEY ("primaryReportId") REFERENCES "Report"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Bug" ADD CONSTRAINT "Bug_clusterId_fkey" FOREIGN KEY ("clusterId") REFERENCES "Cluster"("id") ON DELETE NO ACTION ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "OutsideId" ADD CONSTRAINT "OutsideId_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Evidence" ADD CONSTRAINT "Evidence_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Reproducer" ADD CONSTRAINT "Reproducer_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Cluster" ADD CONSTRAINT "Cluster_leadBugId_fkey" FOREIGN KEY ("leadBugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Decision" ADD CONSTRAINT "Decision_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Decision" ADD CONSTRAINT "Decision_undoesId_fkey" FOREIGN KEY ("undoesId") REFERENCES "Decision"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "DecisionBug" ADD CONSTRAINT "DecisionBug_decisionId_fkey" FOREIGN KEY ("decisionId") REFERENCES "Decision"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "DecisionBug" ADD CONSTRAINT "DecisionBug_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "DecisionReport" ADD CONSTRAINT "DecisionReport_decisionId_fkey" FOREIGN KEY ("decisionId") REFERENCES "Decision"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "DecisionReport" ADD CONSTRAINT "DecisionReport_reportId_fkey" FOREIGN KEY ("reportId") REFERENCES "Report"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "BugEmbedding" ADD CONSTRAINT "BugEmbedding_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "DeskCheck" ADD CONSTRAINT "DeskCheck_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "GateOverrule" ADD CONSTRAINT "GateOverrule_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "GateOverrule" ADD CONSTRAINT "GateOverrule_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Reveal" ADD CONSTRAINT "Reveal_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Review" ADD CONSTRAINT "Review_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Review" ADD CONSTRAINT "Review_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CostEntry" ADD CONSTRAINT "CostEntry_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CostEntry" ADD CONSTRAINT "CostEntry_draftRunId_fkey" FOREIGN KEY ("draftRunId") REFERENCES "DraftRun"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CostEntry" ADD CONSTRAINT "CostEntry_reviewId_fkey" FOREIGN KEY ("reviewId") REFERENCES "Review"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CostEntry" ADD CONSTRAINT "CostEntry_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Finding" ADD CONSTRAINT "Finding_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Finding" ADD CONSTRAINT "Finding_patchId_fkey" FOREIGN KEY ("patchId") REFERENCES "Patch"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Finding" ADD CONSTRAINT "Finding_messageId_fkey" FOREIGN KEY ("messageId") REFERENCES "Message"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "FindingVerdict" ADD CONSTRAINT "FindingVerdict_findingId_fkey" FOREIGN KEY ("findingId") REFERENCES "Finding"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "FindingVerdict" ADD CONSTRAINT "FindingVerdict_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Guidance" ADD CONSTRAINT "Guidance_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Posting" ADD CONSTRAINT "Posting_seriesId_fkey" FOREIGN KEY ("seriesId") REFERENCES "Series"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Patch" ADD CONSTRAINT "Patch_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Message" ADD CONSTRAINT "Message_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Candidate" ADD CONSTRAINT "Candidate_seriesId_fkey" FOREIGN KEY ("seriesId") REFERENCES "Series"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Candidate" ADD CONSTRAINT "Candidate_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Candidate" ADD CONSTRAINT "Candidate_tokenId_fkey" FOREIGN KEY ("tokenId") REFERENCES "ApiToken"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "BugSignature" ADD CONSTRAINT "BugSignature_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Suggestion" ADD CONSTRAINT "Suggestion_newerBugId_fkey" FOREIGN KEY ("newerBugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Suggestion" ADD CONSTRAINT "Suggestion_olderBugId_fkey" FOREIGN KEY ("olderBugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Suggestion" ADD CONSTRAINT "Suggestion_decisionId_fkey" FOREIGN KEY ("decisionId") REFERENCES "Decision"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- CreateEnum
CREATE TYPE "Role" AS ENUM ('viewer', 'maintainer', 'admin', 'agent');

-- CreateEnum
CREATE TYPE "AccessLinkKind" AS ENUM ('setup', 'invitation', 'reset');

-- CreateEnum
CREATE TYPE "Verdict" AS ENUM ('plausible', 'helpful', 'incorrect');

-- CreateEnum
CREATE TYPE "DraftStatus" AS ENUM ('queued', 'running', 'drafted', 'exhausted', 'failed');

-- CreateEnum
CREATE TYPE "EvidenceKind" AS ENUM ('fix', 'unfix', 'fix_bisection', 'cause', 'dup', 'undup', 'closed', 'reopened', 'subsystems');

-- CreateEnum
CREATE TYPE "ClusterStatus" AS ENUM ('open', 'fix_pending', 'fixed', 'closed');

-- CreateEnum
CREATE TYPE "DecisionKind" AS ENUM ('same', 'different', 'split', 'split_reports', 'status', 'subsystems', 'undo');

-- CreateEnum
CREATE TYPE "RevealFactor" AS ENUM ('never_hidden', 'kernel_commit', 'syscall_description', 'blocking_bug', 'syzkaller_commit', 'sanitizer_commit');

-- CreateEnum
CREATE TYPE "CostSide" AS ENUM ('generation', 'review');

-- CreateEnum
CREATE TYPE "CostBasis" AS ENUM ('measured', 'reported', 'estimated');

-- CreateEnum
CREATE TYPE "CostActivity" AS ENUM ('writing', 'drafting', 'review', 'checking', 'follow_up', 'ai_review');

-- CreateEnum
CREATE TYPE "FindingClass" AS ENUM ('spec', 'security', 'uapi', 'architecture', 'data_path', 'structure', 'tests', 'other');

-- CreateEnum
CREATE TYPE "FindingSeverity" AS ENUM ('low', 'medium', 'high', 'critical');

-- CreateEnum
CREATE TYPE "FindingStatus" AS ENUM ('unverified', 'confirmed', 'false', 'pre_existing', 'same_as_human');

-- CreateEnum
CREATE TYPE "Outcome" AS ENUM ('new', 'under_review', 'accepted', 'rejected', 'rfc', 'not_applicable', 'changes_requested', 'awaiting_upstream', 'superseded', 'deferred', 'desk_rejected', 'start_over');

-- CreateEnum
CREATE TYPE "MessageRole" AS ENUM ('cover', 'patch', 'reply');

-- CreateEnum
CREATE TYPE "MessageSender" AS ENUM ('author', 'reviewer', 'bot');

-- CreateEnum
CREATE TYPE "VersionDecisionKind" AS ENUM ('join', 'part', 'undo');

-- CreateEnum
CREATE TYPE "SuggestionBasis" AS ENUM ('ranker', 'posted_fix', 'blanket_fix');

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
CREATE TABLE "Submission" (
    "postingId" INTEGER NOT NULL,
    "hypothesis" TEXT,
    "model" TEXT,
    "baseCommit" TEXT,
    "actorName" TEXT NOT NULL,
    "tokenId" INTEGER,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Submission_pkey" PRIMARY KEY ("postingId")
);

-- CreateTable
CREATE TABLE "TestRun" (
    "id" SERIAL NOT NULL,
    "bugId" INTEGER NOT NULL,
    "postingId" INTEGER,
    "requestMessageId" TEXT,
    "importKey" TEXT,
    "runner" TEXT NOT NULL,
    "applies" BOOLEAN,
    "builds" BOOLEAN,
    "runs" INTEGER,
    "crashes" INTEGER,
    "controlRuns" INTEGER,
    "controlCrashes" INTEGER,
    "otherCrash" TEXT,
    "kernelCommit" TEXT,
    "log" TEXT,
    "url" TEXT,
    "ranAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "TestRun_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "CandidateVerdict" (
    "id" SERIAL NOT NULL,
    "postingId" INTEGER NOT NULL,
    "verdict" "Verdict" NOT NULL,
    "note" TEXT,
    "costEntryId" INTEGER,
    "actorName" TEXT NOT NULL,
    "userId" INTEGER,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "withdrawnAt" TIMESTAMPTZ(3),

    CONSTRAINT "CandidateVerdict_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "DraftRun" (
    "id" SERIAL NOT NULL,
    "bugId" INTEGER NOT NULL,
    "postingId" INTEGER,
    "model" TEXT NOT NULL,
    "status" "DraftStatus" NOT NULL DEFAULT 'queued',
    "message" TEXT,
    "kernelCommit" TEXT,
    "actorName" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "aliveAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "finishedAt" TIMESTAMPTZ(3),

    CONSTRAINT "DraftRun_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "DraftStep" (
    "id" SERIAL NOT NULL,
    "draftRunId" INTEGER NOT NULL,
    "round" INTEGER NOT NULL,
    "kind" TEXT NOT NULL,
    "failed" BOOLEAN NOT NULL,
    "summary" TEXT NOT NULL,
    "detail" TEXT NOT NULL,
    "milliseconds" INTEGER NOT NULL,
    "costEntryId" INTEGER,

    CONSTRAINT "DraftStep_pkey" PRIMARY KEY ("id")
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
    "type" TEXT NOT NULL DEFAULT 'other',
    "impact" INTEGER NOT NULL DEFAULT 0,
    "function" TEXT,
    "frames" TEXT[] DEFAULT ARRAY[]::TEXT[],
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
    "id" SERIAL NOT NULL,
    "bugId" INTEGER NOT NULL,
    "model" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "vector" BYTEA NOT NULL,
    "isQueued" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "BugEmbedding_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "DeskCheck" (
    "postingId" INTEGER NOT NULL,
    "contentHash" TEXT NOT NULL,
    "gatesVersion" INTEGER NOT NULL,
    "metrics" JSON NOT NULL,
    "measurements" JSON NOT NULL,
    "treeFiles" INTEGER,
    "problem" TEXT,
    "checkedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "DeskCheck_pkey" PRIMARY KEY ("postingId")
);

-- CreateTable
CREATE TABLE "GateOverrule" (
    "id" SERIAL NOT NULL,
    "postingId" INTEGER NOT NULL,
    "gate" TEXT NOT NULL,
    "reason" TEXT NOT NULL,
    "actorName" TEXT NOT NULL,
    "userId" INTEGER,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "withdrawnAt" TIMESTAMPTZ(3),
    "withdrawnByName" TEXT,

    CONSTRAINT "GateOverrule_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "GateThresholds" (
    "subsystem" TEXT NOT NULL,
    "thresholds" JSON NOT NULL,
    "actorName" TEXT NOT NULL,
    "updatedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "GateThresholds_pkey" PRIMARY KEY ("subsystem")
);

-- CreateTable
CREATE TABLE "Reveal" (
    "bugId" INTEGER NOT NULL,
    "revealedAt" TIMESTAMPTZ(3) NOT NULL,
    "factor" "RevealFactor" NOT NULL,
    "introducedAt" TIMESTAMPTZ(3),
    "note" TEXT,
    "actorName" TEXT NOT NULL,

    CONSTRAINT "Reveal_pkey" PRIMARY KEY ("bugId")
);

-- CreateTable
CREATE TABLE "KnownCommit" (
    "mention" TEXT NOT NULL,
    "hash" TEXT,
    "title" TEXT,
    "committedAt" TIMESTAMPTZ(3),
    "firstRelease" TEXT,
    "fixes" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "treeState" TEXT NOT NULL,

    CONSTRAINT "KnownCommit_pkey" PRIMARY KEY ("mention")
);

-- CreateTable
CREATE TABLE "FixPresence" (
    "fixHash" TEXT NOT NULL,
    "kernel" TEXT NOT NULL,
    "holds" BOOLEAN,
    "treeState" TEXT NOT NULL,

    CONSTRAINT "FixPresence_pkey" PRIMARY KEY ("fixHash","kernel")
);

-- CreateTable
CREATE TABLE "MaintainerSection" (
    "id" SERIAL NOT NULL,
    "title" TEXT NOT NULL,
    "status" TEXT,
    "maintainers" TEXT[],
    "reviewers" TEXT[],
    "lists" TEXT[],
    "filePatterns" TEXT[],
    "excludedFiles" TEXT[],
    "namePatterns" TEXT[],
    "folders" TEXT[],
    "importedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "MaintainerSection_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Review" (
    "id" SERIAL NOT NULL,
    "postingId" INTEGER NOT NULL,
    "outcome" "Outcome" NOT NULL,
    "note" TEXT,
    "followUp" TEXT,
    "patchNumbers" INTEGER[] DEFAULT ARRAY[]::INTEGER[],
    "actorName" TEXT NOT NULL,
    "userId" INTEGER,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Review_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "CostEntry" (
    "id" SERIAL NOT NULL,
    "side" "CostSide" NOT NULL,
    "activity" "CostActivity" NOT NULL,
    "basis" "CostBasis" NOT NULL,
    "postingId" INTEGER,
    "draftRunId" INTEGER,
    "reviewId" INTEGER,
    "findingVerdictId" INTEGER,
    "importKey" TEXT,
    "minutes" DOUBLE PRECISION,
    "model" TEXT,
    "inputTokens" INTEGER,
    "outputTokens" INTEGER,
    "cachedTokens" INTEGER,
    "moneyMicros" BIGINT,
    "note" TEXT,
    "spentBy" TEXT,
    "actorName" TEXT NOT NULL,
    "userId" INTEGER,
    "spentAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "CostEntry_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ModelPrice" (
    "model" TEXT NOT NULL,
    "inputMicros" BIGINT NOT NULL,
    "outputMicros" BIGINT NOT NULL,
    "cachedMicros" BIGINT,

    CONSTRAINT "ModelPrice_pkey" PRIMARY KEY ("model")
);

-- CreateTable
CREATE TABLE "Finding" (
    "id" SERIAL NOT NULL,
    "postingId" INTEGER NOT NULL,
    "patchId" INTEGER,
    "messageId" INTEGER,
    "importKey" TEXT,
    "text" TEXT NOT NULL,
    "detail" TEXT,
    "findingClass" "FindingClass",
    "suggestedClass" "FindingClass",
    "severity" "FindingSeverity" NOT NULL,
    "file" TEXT,
    "line" INTEGER,
    "quote" TEXT,
    "blocker" BOOLEAN NOT NULL DEFAULT false,
    "preExisting" BOOLEAN NOT NULL DEFAULT false,
    "authorName" TEXT NOT NULL,
    "byAi" BOOLEAN NOT NULL,
    "verdict" "FindingStatus" NOT NULL DEFAULT 'unverified',
    "sameAsId" INTEGER,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Finding_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "FindingVerdict" (
    "id" SERIAL NOT NULL,
    "findingId" INTEGER NOT NULL,
    "verdict" "FindingStatus" NOT NULL,
    "sameAsId" INTEGER,
    "note" TEXT,
    "actorName" TEXT NOT NULL,
    "userId" INTEGER,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "withdrawnAt" TIMESTAMPTZ(3),

    CONSTRAINT "FindingVerdict_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AiReview" (
    "importKey" TEXT NOT NULL,
    "reviewer" TEXT NOT NULL,
    "messageId" TEXT NOT NULL,
    "model" TEXT,
    "inputTokens" INTEGER,
    "outputTokens" INTEGER,
    "cachedTokens" INTEGER,
    "claims" JSONB NOT NULL,
    "reviewedAt" TIMESTAMPTZ(3),
    "applied" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "AiReview_pkey" PRIMARY KEY ("importKey")
);

-- CreateTable
CREATE TABLE "Guidance" (
    "subsystem" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "markdown" TEXT NOT NULL,
    "note" TEXT,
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
    "id" INTEGER NOT NULL,
    "latestPostingId" INTEGER NOT NULL,
    "title" TEXT NOT NULL,
    "authorName" TEXT NOT NULL,
    "authorAddress" TEXT NOT NULL,
    "state" "Outcome" NOT NULL DEFAULT 'new',
    "version" INTEGER NOT NULL,
    "postingCount" INTEGER NOT NULL DEFAULT 1,
    "patchCount" INTEGER NOT NULL,
    "lines" INTEGER NOT NULL,
    "replyCount" INTEGER NOT NULL DEFAULT 0,
    "subsystems" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "aiDisclosed" BOOLEAN NOT NULL DEFAULT false,
    "isSample" BOOLEAN NOT NULL DEFAULT false,
    "firstPostedAt" TIMESTAMPTZ(3) NOT NULL,
    "lastActivityAt" TIMESTAMPTZ(3) NOT NULL,
    "appliedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Series_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Posting" (
    "id" SERIAL NOT NULL,
    "seriesId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL DEFAULT 1,
    "rootMessageId" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "rfc" BOOLEAN NOT NULL DEFAULT false,
    "labels" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "authorName" TEXT NOT NULL,
    "authorAddress" TEXT NOT NULL,
    "postedAt" TIMESTAMPTZ(3) NOT NULL,
    "lastActivityAt" TIMESTAMPTZ(3) NOT NULL,
    "state" "Outcome" NOT NULL DEFAULT 'new',
    "stateReason" TEXT NOT NULL DEFAULT '',
    "patchCount" INTEGER NOT NULL,
    "complete" BOOLEAN NOT NULL DEFAULT true,
    "insertions" INTEGER NOT NULL,
    "deletions" INTEGER NOT NULL,
    "replyCount" INTEGER NOT NULL DEFAULT 0,
    "reviewedPatches" INTEGER[] DEFAULT ARRAY[]::INTEGER[],
    "subsystems" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "subsystemRules" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "syzbotIds" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "aiDisclosed" BOOLEAN NOT NULL,
    "aiDisclosures" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "appliedAt" TIMESTAMPTZ(3),
    "appliedPartly" BOOLEAN NOT NULL DEFAULT false,
    "appliedSentence" TEXT,
    "appliedMessageId" TEXT,
    "patchworkState" TEXT,
    "supersededAt" TIMESTAMPTZ(3),
    "contentHash" TEXT NOT NULL,
    "versionFacts" JSON NOT NULL,
    "joinReason" TEXT,
    "pending" BOOLEAN NOT NULL DEFAULT true,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Posting_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Patch" (
    "id" SERIAL NOT NULL,
    "postingId" INTEGER NOT NULL,
    "messageId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "title" TEXT NOT NULL,
    "authorName" TEXT NOT NULL,
    "authorAddress" TEXT NOT NULL,
    "commitMessage" TEXT NOT NULL,
    "notes" TEXT NOT NULL,
    "diff" TEXT NOT NULL,
    "diffHash" TEXT NOT NULL,
    "paths" TEXT[],
    "insertions" INTEGER NOT NULL,
    "deletions" INTEGER NOT NULL,

    CONSTRAINT "Patch_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Message" (
    "id" SERIAL NOT NULL,
    "messageId" TEXT NOT NULL,
    "raw" BYTEA NOT NULL,
    "references" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "subject" TEXT NOT NULL,
    "fromName" TEXT NOT NULL,
    "fromAddress" TEXT NOT NULL,
    "listId" TEXT,
    "sentAt" TIMESTAMPTZ(3) NOT NULL,
    "body" TEXT NOT NULL,
    "unquotedWords" INTEGER NOT NULL,
    "placeholder" BOOLEAN NOT NULL DEFAULT false,
    "summary" JSON NOT NULL,
    "rulesVersion" INTEGER NOT NULL,
    "isSample" BOOLEAN NOT NULL DEFAULT false,
    "pending" BOOLEAN NOT NULL DEFAULT true,
    "postingId" INTEGER,
    "role" "MessageRole",
    "patchNumber" INTEGER,
    "sender" "MessageSender",
    "person" TEXT,

    CONSTRAINT "Message_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ThreadKey" (
    "key" TEXT NOT NULL,
    "messageId" INTEGER NOT NULL,

    CONSTRAINT "ThreadKey_pkey" PRIMARY KEY ("key","messageId")
);

-- CreateTable
CREATE TABLE "JoinKey" (
    "key" TEXT NOT NULL,
    "postingId" INTEGER NOT NULL,

    CONSTRAINT "JoinKey_pkey" PRIMARY KEY ("key","postingId")
);

-- CreateTable
CREATE TABLE "Correspondent" (
    "address" TEXT NOT NULL,
    "primaryAddress" TEXT,
    "isBot" BOOLEAN,

    CONSTRAINT "Correspondent_pkey" PRIMARY KEY ("address")
);

-- CreateTable
CREATE TABLE "VersionDecision" (
    "id" SERIAL NOT NULL,
    "kind" "VersionDecisionKind" NOT NULL,
    "postingId" INTEGER NOT NULL,
    "otherPostingIds" INTEGER[] DEFAULT ARRAY[]::INTEGER[],
    "undoesId" INTEGER,
    "actorName" TEXT NOT NULL,
    "decidedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "VersionDecision_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Candidate" (
    "id" SERIAL NOT NULL,
    "seriesId" INTEGER NOT NULL,
    "bugId" INTEGER NOT NULL,
    "actorName" TEXT,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Candidate_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "CandidateDecision" (
    "id" SERIAL NOT NULL,
    "postingId" INTEGER NOT NULL,
    "bugId" INTEGER NOT NULL,
    "attached" BOOLEAN NOT NULL,
    "actorName" TEXT NOT NULL,
    "decidedAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "CandidateDecision_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "PatchworkPatch" (
    "messageId" TEXT NOT NULL,
    "patchKey" TEXT,
    "webUrl" TEXT,
    "state" TEXT NOT NULL,
    "commit" TEXT,
    "statedAt" TIMESTAMPTZ(3),

    CONSTRAINT "PatchworkPatch_pkey" PRIMARY KEY ("messageId")
);

-- CreateTable
CREATE TABLE "PatchworkCheck" (
    "patchKey" TEXT NOT NULL,
    "context" TEXT NOT NULL,
    "state" TEXT NOT NULL,
    "description" TEXT NOT NULL,
    "targetUrl" TEXT,
    "checkedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "PatchworkCheck_pkey" PRIMARY KEY ("patchKey","context")
);

-- CreateTable
CREATE TABLE "PendingMatch" (
    "bugId" INTEGER NOT NULL,
    "firstSeenAt" TIMESTAMPTZ(3) NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 1,
    "forced" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "PendingMatch_pkey" PRIMARY KEY ("bugId")
);

-- CreateTable
CREATE TABLE "BugSignature" (
    "bugId" INTEGER NOT NULL,
    "profile" BYTEA NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "isSample" BOOLEAN NOT NULL,

    CONSTRAINT "BugSignature_pkey" PRIMARY KEY ("bugId")
);

-- CreateTable
CREATE TABLE "SimilarityToken" (
    "id" INTEGER NOT NULL,
    "count" INTEGER NOT NULL,
    "bugs" INTEGER[],
    "weights" SMALLINT[],

    CONSTRAINT "SimilarityToken_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Suggestion" (
    "id" SERIAL NOT NULL,
    "bugId" INTEGER NOT NULL,
    "otherBugId" INTEGER NOT NULL,
    "basis" "SuggestionBasis" NOT NULL,
    "probability" DOUBLE PRECISION NOT NULL,
    "rankerProbability" DOUBLE PRECISION,
    "priority" DOUBLE PRECISION NOT NULL,
    "sharedFix" TEXT,
    "modelVersion" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Suggestion_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SkippedPair" (
    "userId" INTEGER NOT NULL,
    "bugId" INTEGER NOT NULL,
    "otherBugId" INTEGER NOT NULL,
    "until" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "SkippedPair_pkey" PRIMARY KEY ("userId","bugId","otherBugId")
);

-- CreateTable
CREATE TABLE "MixedStacks" (
    "bugId" INTEGER NOT NULL,
    "groups" JSONB NOT NULL,
    "dismissedGroups" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "MixedStacks_pkey" PRIMARY KEY ("bugId")
);

-- CreateTable
CREATE TABLE "Source" (
    "id" SERIAL NOT NULL,
    "key" TEXT NOT NULL,
    "config" JSONB NOT NULL,
    "intervalMinutes" INTEGER,
    "dueAt" TIMESTAMPTZ(3),
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "runId" TEXT,
    "heartbeatAt" TIMESTAMPTZ(3),
    "startedAt" TIMESTAMPTZ(3),
    "lastSuccessAt" TIMESTAMPTZ(3),
    "lastError" TEXT,
    "notice" TEXT,
    "done" INTEGER NOT NULL DEFAULT 0,
    "total" INTEGER,
    "added" INTEGER NOT NULL DEFAULT 0,
    "unchanged" INTEGER NOT NULL DEFAULT 0,
    "rejected" INTEGER NOT NULL DEFAULT 0,
    "rejections" TEXT[] DEFAULT ARRAY[]::TEXT[],

    CONSTRAINT "Source_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SourceCheckpoint" (
    "sourceId" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,

    CONSTRAINT "SourceCheckpoint_pkey" PRIMARY KEY ("sourceId","key")
);

-- CreateTable
CREATE TABLE "Manager" (
    "name" TEXT NOT NULL,
    "lastCallAt" TIMESTAMPTZ(3) NOT NULL,
    "lastCrashAt" TIMESTAMPTZ(3),
    "lastError" TEXT,
    "lastErrorAt" TIMESTAMPTZ(3),

    CONSTRAINT "Manager_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "ManagerCrash" (
    "id" SERIAL NOT NULL,
    "payloadHash" TEXT NOT NULL,
    "payload" BYTEA NOT NULL,
    "manager" TEXT NOT NULL,
    "bugId" INTEGER NOT NULL,
    "hasLog" BOOLEAN NOT NULL,
    "originalTitle" TEXT,
    "receivedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "ManagerCrash_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "FailedReproduction" (
    "id" SERIAL NOT NULL,
    "title" TEXT NOT NULL,
    "bugId" INTEGER,
    "payloadHash" TEXT NOT NULL,
    "receivedAt" TIMESTAMPTZ(3) NOT NULL,

    CONSTRAINT "FailedReproduction_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "KernelBuild" (
    "id" TEXT NOT NULL,
    "kernelRepository" TEXT,
    "kernelCommit" TEXT,
    "configText" TEXT,

    CONSTRAINT "KernelBuild_pkey" PRIMARY KEY ("id")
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
CREATE INDEX "Submission_tokenId_idx" ON "Submission"("tokenId");

-- CreateIndex
CREATE UNIQUE INDEX "TestRun_importKey_key" ON "TestRun"("importKey");

-- CreateIndex
CREATE INDEX "TestRun_bugId_idx" ON "TestRun"("bugId");

-- CreateIndex
CREATE INDEX "TestRun_postingId_idx" ON "TestRun"("postingId");

-- CreateIndex
CREATE UNIQUE INDEX "CandidateVerdict_costEntryId_key" ON "CandidateVerdict"("costEntryId");

-- CreateIndex
CREATE INDEX "CandidateVerdict_postingId_idx" ON "CandidateVerdict"("postingId");

-- CreateIndex
CREATE INDEX "DraftRun_bugId_idx" ON "DraftRun"("bugId");

-- CreateIndex
CREATE INDEX "DraftRun_postingId_idx" ON "DraftRun"("postingId");

-- CreateIndex
CREATE UNIQUE INDEX "DraftStep_costEntryId_key" ON "DraftStep"("costEntryId");

-- CreateIndex
CREATE INDEX "DraftStep_draftRunId_idx" ON "DraftStep"("draftRunId");

-- CreateIndex
CREATE UNIQUE INDEX "Log_sha256_key" ON "Log"("sha256");

-- CreateIndex
CREATE INDEX "Report_bugId_seenAt_idx" ON "Report"("bugId", "seenAt");

-- CreateIndex
CREATE INDEX "Report_homeBugId_idx" ON "Report"("homeBugId");

-- CreateIndex
CREATE INDEX "Report_outsideId_idx" ON "Report"("outsideId");

-- CreateIndex
CREATE INDEX "Report_parserVersion_idx" ON "Report"("parserVersion");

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
CREATE INDEX "Bug_frames_idx" ON "Bug" USING GIN ("frames");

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
CREATE UNIQUE INDEX "BugEmbedding_bugId_key" ON "BugEmbedding"("bugId");

-- CreateIndex
CREATE INDEX "BugEmbedding_isQueued_idx" ON "BugEmbedding"("isQueued");

-- CreateIndex
CREATE INDEX "GateOverrule_postingId_idx" ON "GateOverrule"("postingId");

-- CreateIndex
CREATE INDEX "MaintainerSection_folders_idx" ON "MaintainerSection" USING GIN ("folders");

-- CreateIndex
CREATE INDEX "Review_postingId_idx" ON "Review"("postingId");

-- CreateIndex
CREATE UNIQUE INDEX "CostEntry_findingVerdictId_key" ON "CostEntry"("findingVerdictId");

-- CreateIndex
CREATE UNIQUE INDEX "CostEntry_importKey_key" ON "CostEntry"("importKey");

-- CreateIndex
CREATE INDEX "CostEntry_postingId_idx" ON "CostEntry"("postingId");

-- CreateIndex
CREATE INDEX "CostEntry_draftRunId_idx" ON "CostEntry"("draftRunId");

-- CreateIndex
CREATE INDEX "CostEntry_reviewId_idx" ON "CostEntry"("reviewId");

-- CreateIndex
CREATE UNIQUE INDEX "Finding_importKey_key" ON "Finding"("importKey");

-- CreateIndex
CREATE INDEX "Finding_postingId_idx" ON "Finding"("postingId");

-- CreateIndex
CREATE INDEX "Finding_patchId_idx" ON "Finding"("patchId");

-- CreateIndex
CREATE INDEX "Finding_messageId_idx" ON "Finding"("messageId");

-- CreateIndex
CREATE INDEX "Finding_sameAsId_idx" ON "Finding"("sameAsId");

-- CreateIndex
CREATE INDEX "Finding_byAi_verdict_idx" ON "Finding"("byAi", "verdict");

-- CreateIndex
CREATE INDEX "FindingVerdict_findingId_idx" ON "FindingVerdict"("findingId");

-- CreateIndex
CREATE INDEX "AiReview_applied_messageId_idx" ON "AiReview"("applied", "messageId");

-- CreateIndex
CREATE INDEX "Series_lastActivityAt_idx" ON "Series"("lastActivityAt");

-- CreateIndex
CREATE INDEX "Series_state_lastActivityAt_idx" ON "Series"("state", "lastActivityAt");

-- CreateIndex
CREATE INDEX "Series_subsystems_idx" ON "Series" USING GIN ("subsystems");

-- CreateIndex
CREATE UNIQUE INDEX "Posting_rootMessageId_key" ON "Posting"("rootMessageId");

-- CreateIndex
CREATE INDEX "Posting_seriesId_idx" ON "Posting"("seriesId");

-- CreateIndex
CREATE INDEX "Posting_pending_idx" ON "Posting"("pending");

-- CreateIndex
CREATE INDEX "Posting_syzbotIds_idx" ON "Posting" USING GIN ("syzbotIds");

-- CreateIndex
CREATE UNIQUE INDEX "Patch_messageId_key" ON "Patch"("messageId");

-- CreateIndex
CREATE INDEX "Patch_postingId_idx" ON "Patch"("postingId");

-- CreateIndex
CREATE INDEX "Patch_diffHash_idx" ON "Patch"("diffHash");

-- CreateIndex
CREATE UNIQUE INDEX "Message_messageId_key" ON "Message"("messageId");

-- CreateIndex
CREATE INDEX "Message_postingId_idx" ON "Message"("postingId");

-- CreateIndex
CREATE INDEX "Message_pending_id_idx" ON "Message"("pending", "id");

-- CreateIndex
CREATE INDEX "Message_fromAddress_idx" ON "Message"("fromAddress");

-- CreateIndex
CREATE INDEX "Message_rulesVersion_idx" ON "Message"("rulesVersion");

-- CreateIndex
CREATE INDEX "ThreadKey_messageId_idx" ON "ThreadKey"("messageId");

-- CreateIndex
CREATE INDEX "JoinKey_postingId_idx" ON "JoinKey"("postingId");

-- CreateIndex
CREATE UNIQUE INDEX "VersionDecision_undoesId_key" ON "VersionDecision"("undoesId");

-- CreateIndex
CREATE INDEX "VersionDecision_postingId_idx" ON "VersionDecision"("postingId");

-- CreateIndex
CREATE INDEX "Candidate_bugId_idx" ON "Candidate"("bugId");

-- CreateIndex
CREATE UNIQUE INDEX "Candidate_seriesId_bugId_key" ON "Candidate"("seriesId", "bugId");

-- CreateIndex
CREATE INDEX "CandidateDecision_postingId_idx" ON "CandidateDecision"("postingId");

-- CreateIndex
CREATE INDEX "CandidateDecision_bugId_idx" ON "CandidateDecision"("bugId");

-- CreateIndex
CREATE INDEX "PendingMatch_firstSeenAt_bugId_idx" ON "PendingMatch"("firstSeenAt", "bugId");

-- CreateIndex
CREATE INDEX "Suggestion_otherBugId_idx" ON "Suggestion"("otherBugId");

-- CreateIndex
CREATE INDEX "Suggestion_priority_id_idx" ON "Suggestion"("priority", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Suggestion_bugId_otherBugId_basis_key" ON "Suggestion"("bugId", "otherBugId", "basis");

-- CreateIndex
CREATE INDEX "SkippedPair_bugId_idx" ON "SkippedPair"("bugId");

-- CreateIndex
CREATE INDEX "SkippedPair_otherBugId_idx" ON "SkippedPair"("otherBugId");

-- CreateIndex
CREATE UNIQUE INDEX "Source_key_key" ON "Source"("key");

-- CreateIndex
CREATE UNIQUE INDEX "ManagerCrash_payloadHash_key" ON "ManagerCrash"("payloadHash");

-- CreateIndex
CREATE INDEX "ManagerCrash_bugId_receivedAt_idx" ON "ManagerCrash"("bugId", "receivedAt");

-- CreateIndex
CREATE INDEX "FailedReproduction_bugId_idx" ON "FailedReproduction"("bugId");

-- CreateIndex
CREATE INDEX "FailedReproduction_title_idx" ON "FailedReproduction"("title");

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
ALTER TABLE "Submission" ADD CONSTRAINT "Submission_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Submission" ADD CONSTRAINT "Submission_tokenId_fkey" FOREIGN KEY ("tokenId") REFERENCES "ApiToken"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "TestRun" ADD CONSTRAINT "TestRun_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "TestRun" ADD CONSTRAINT "TestRun_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CandidateVerdict" ADD CONSTRAINT "CandidateVerdict_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CandidateVerdict" ADD CONSTRAINT "CandidateVerdict_costEntryId_fkey" FOREIGN KEY ("costEntryId") REFERENCES "CostEntry"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CandidateVerdict" ADD CONSTRAINT "CandidateVerdict_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "DraftRun" ADD CONSTRAINT "DraftRun_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "DraftRun" ADD CONSTRAINT "DraftRun_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "DraftStep" ADD CONSTRAINT "DraftStep_draftRunId_fkey" FOREIGN KEY ("draftRunId") REFERENCES "DraftRun"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "DraftStep" ADD CONSTRAINT "DraftStep_costEntryId_fkey" FOREIGN KEY ("costEntryId") REFERENCES "CostEntry"("id") ON DELETE SET NULL ON UPDATE CASCADE;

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
ALTER TABLE "CostEntry" ADD CONSTRAINT "CostEntry_findingVerdictId_fkey" FOREIGN KEY ("findingVerdictId") REFERENCES "FindingVerdict"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CostEntry" ADD CONSTRAINT "CostEntry_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Finding" ADD CONSTRAINT "Finding_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Finding" ADD CONSTRAINT "Finding_patchId_fkey" FOREIGN KEY ("patchId") REFERENCES "Patch"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Finding" ADD CONSTRAINT "Finding_messageId_fkey" FOREIGN KEY ("messageId") REFERENCES "Message"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Finding" ADD CONSTRAINT "Finding_sameAsId_fkey" FOREIGN KEY ("sameAsId") REFERENCES "Finding"("id") ON DELETE SET NULL ON UPDATE CASCADE;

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
ALTER TABLE "Message" ADD CONSTRAINT "Message_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ThreadKey" ADD CONSTRAINT "ThreadKey_messageId_fkey" FOREIGN KEY ("messageId") REFERENCES "Message"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "JoinKey" ADD CONSTRAINT "JoinKey_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "VersionDecision" ADD CONSTRAINT "VersionDecision_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "VersionDecision" ADD CONSTRAINT "VersionDecision_undoesId_fkey" FOREIGN KEY ("undoesId") REFERENCES "VersionDecision"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Candidate" ADD CONSTRAINT "Candidate_seriesId_fkey" FOREIGN KEY ("seriesId") REFERENCES "Series"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Candidate" ADD CONSTRAINT "Candidate_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CandidateDecision" ADD CONSTRAINT "CandidateDecision_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CandidateDecision" ADD CONSTRAINT "CandidateDecision_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "PendingMatch" ADD CONSTRAINT "PendingMatch_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "BugSignature" ADD CONSTRAINT "BugSignature_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Suggestion" ADD CONSTRAINT "Suggestion_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Suggestion" ADD CONSTRAINT "Suggestion_otherBugId_fkey" FOREIGN KEY ("otherBugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SkippedPair" ADD CONSTRAINT "SkippedPair_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SkippedPair" ADD CONSTRAINT "SkippedPair_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SkippedPair" ADD CONSTRAINT "SkippedPair_otherBugId_fkey" FOREIGN KEY ("otherBugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "MixedStacks" ADD CONSTRAINT "MixedStacks_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SourceCheckpoint" ADD CONSTRAINT "SourceCheckpoint_sourceId_fkey" FOREIGN KEY ("sourceId") REFERENCES "Source"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ManagerCrash" ADD CONSTRAINT "ManagerCrash_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "FailedReproduction" ADD CONSTRAINT "FailedReproduction_bugId_fkey" FOREIGN KEY ("bugId") REFERENCES "Bug"("id") ON DELETE CASCADE ON UPDATE CASCADE;

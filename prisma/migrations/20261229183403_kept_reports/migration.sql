-- CreateTable
CREATE TABLE "KeptReport" (
    "key" TEXT NOT NULL,
    "version" TEXT NOT NULL,
    "value" BYTEA NOT NULL,
    "readAt" TIMESTAMPTZ(3) NOT NULL,
    "tookMs" INTEGER NOT NULL,

    CONSTRAINT "KeptReport_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "BurdenPart" (
    "postingId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "subsystem" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "seriesId" INTEGER NOT NULL,
    "kind" "PostingKind" NOT NULL,
    "isSample" BOOLEAN NOT NULL,
    "aiDisclosed" BOOLEAN NOT NULL,
    "fate" "Fate" NOT NULL,
    "activeMs" DOUBLE PRECISION NOT NULL,
    "postedMs" DOUBLE PRECISION NOT NULL,
    "isWaiting" BOOLEAN NOT NULL,
    "mails" INTEGER NOT NULL,
    "words" INTEGER NOT NULL,
    "turnaround" DOUBLE PRECISION,
    "waiting" DOUBLE PRECISION,
    "underReview" DOUBLE PRECISION,
    "toFirstReview" DOUBLE PRECISION,
    "stillWaiting" BOOLEAN NOT NULL,
    "patches" INTEGER NOT NULL,
    "lines" INTEGER NOT NULL,
    "side" "CostSide",
    "basis" "CostBasis",
    "activity" "CostActivity",
    "person" TEXT,
    "minutes" DOUBLE PRECISION,
    "worked" DOUBLE PRECISION,
    "tokens" DOUBLE PRECISION,
    "spend" BIGINT,
    "unpricedModel" TEXT,
    "otherCurrency" TEXT,
    "worth" DOUBLE PRECISION,
    "isPriced" BOOLEAN,

    CONSTRAINT "BurdenPart_pkey" PRIMARY KEY ("postingId","position")
);

-- CreateIndex
CREATE INDEX "BurdenPart_seriesId_idx" ON "BurdenPart"("seriesId");

-- CreateIndex
CREATE INDEX "BurdenPart_subsystem_idx" ON "BurdenPart"("subsystem");

-- CreateIndex
CREATE INDEX "Posting_authorAddress_postedAt_idx" ON "Posting"("authorAddress", "postedAt");

-- CreateIndex
CREATE INDEX "Posting_authorName_postedAt_idx" ON "Posting"("authorName", "postedAt");

-- CreateIndex
CREATE INDEX "Series_isSample_idx" ON "Series"("isSample");

-- AddForeignKey
ALTER TABLE "BurdenPart" ADD CONSTRAINT "BurdenPart_postingId_fkey" FOREIGN KEY ("postingId") REFERENCES "Posting"("id") ON DELETE CASCADE ON UPDATE CASCADE;

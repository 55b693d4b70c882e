-- DropIndex
DROP INDEX "Message_postingId_idx";

-- CreateIndex
CREATE INDEX "Message_postingId_role_sentAt_idx" ON "Message"("postingId", "role", "sentAt");

-- CreateIndex
CREATE INDEX "Posting_authorAddress_idx" ON "Posting"("authorAddress");

-- Room in each page, so that giving a patch its fate does not rewrite its search indexes.
ALTER TABLE "Patch" SET (fillfactor = 50);

-- Mail is in gzip already, and LZ4 compresses the rest several times faster than the default.
ALTER TABLE "Message" ALTER "raw" SET STORAGE EXTERNAL;
DO $$ BEGIN
  ALTER TABLE "Message" ALTER "body" SET COMPRESSION lz4, ALTER "summary" SET COMPRESSION lz4;
  ALTER TABLE "Patch" ALTER "diff" SET COMPRESSION lz4, ALTER "commitMessage" SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN NULL;
END $$;

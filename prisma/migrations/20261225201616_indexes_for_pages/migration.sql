-- DropIndex
DROP INDEX "Cluster_status_impact_hasReproducer_lastSeenAt_idx";

-- DropIndex
DROP INDEX "Message_fromAddress_idx";

-- DropIndex
DROP INDEX "Report_bugId_seenAt_idx";

-- CreateIndex
CREATE INDEX "Cluster_triage_idx" ON "Cluster"("status", "impact", "hasReproducer", "lastSeenAt", "isRecurrence", "arrivedAt");

-- CreateIndex
CREATE INDEX "Finding_preExisting_severity_postingId_id_idx" ON "Finding"("preExisting", "severity" DESC, "postingId" DESC, "id");

-- CreateIndex
CREATE INDEX "Message_fromAddress_id_idx" ON "Message"("fromAddress", "id");

-- CreateIndex
CREATE INDEX "Patch_title_trigrams" ON "Patch" USING GIN ("title" gin_trgm_ops);

-- CreateIndex
CREATE INDEX "Posting_lastActivityAt_idx" ON "Posting"("lastActivityAt");

-- CreateIndex
CREATE INDEX "Posting_title_trigrams" ON "Posting" USING GIN ("title" gin_trgm_ops);

-- CreateIndex
CREATE INDEX "Report_bugId_seenAt_id_dated_outsideId_idx" ON "Report"("bugId", "seenAt", "id", "dated", "outsideId");

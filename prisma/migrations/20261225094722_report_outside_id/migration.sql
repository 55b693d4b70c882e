-- CreateIndex
CREATE INDEX "Report_outsideId_idx" ON "Report"("outsideId");

-- Room in each page, so that counting another report does not rewrite a bug's search indexes.
ALTER TABLE "Bug" SET (fillfactor = 70);

-- LZ4 compresses logs several times faster than the default. Stored values stay as they are.
DO $$ BEGIN
  ALTER TABLE "Log" ALTER "bytes" SET COMPRESSION lz4;
  ALTER TABLE "Report" ALTER "text" SET COMPRESSION lz4, ALTER "crash" SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN NULL;
END $$;

-- A GIN index first puts new entries in an unsorted list, which every look-up reads through. An import looks up as much
-- as it writes, so the indexes with few entries a row get no such list, and the others a short one.
ALTER INDEX "Evidence_commitKeys_idx" SET (fastupdate = off);
ALTER INDEX "Bug_matchKeys_idx" SET (fastupdate = off);
ALTER INDEX "Posting_syzbotIds_idx" SET (fastupdate = off);
ALTER INDEX "Bug_frames_idx" SET (gin_pending_list_limit = 1024);
ALTER INDEX "Bug_title_trigrams" SET (gin_pending_list_limit = 1024);
ALTER INDEX "Bug_function_trigrams" SET (gin_pending_list_limit = 1024);
ALTER INDEX "Bug_guiltyFile_trigrams" SET (gin_pending_list_limit = 1024);
ALTER INDEX "Cluster_subsystems_idx" SET (gin_pending_list_limit = 256);
SELECT gin_clean_pending_list('"Evidence_commitKeys_idx"'), gin_clean_pending_list('"Bug_matchKeys_idx"'),
  gin_clean_pending_list('"Posting_syzbotIds_idx"');

-- No query is planned by these columns' contents, and gathering their statistics is much of ANALYZE's work.
ALTER TABLE "SimilarityToken" ALTER "bugs" SET STATISTICS 0, ALTER "weights" SET STATISTICS 0;
ALTER TABLE "Report" ALTER "text" SET STATISTICS 0, ALTER "matchKeys" SET STATISTICS 0, ALTER "title" SET STATISTICS 0,
  ALTER "subsystemRule" SET STATISTICS 0;
ALTER TABLE "Log" ALTER "bytes" SET STATISTICS 0;
ALTER TABLE "BugSignature" ALTER "profile" SET STATISTICS 0;
ALTER TABLE "Message" ALTER "raw" SET STATISTICS 0, ALTER "body" SET STATISTICS 0, ALTER "references" SET STATISTICS 0;
ALTER TABLE "Patch" ALTER "diff" SET STATISTICS 0, ALTER "commitMessage" SET STATISTICS 0;

-- Room in each page, so that counting another report does not rewrite a bug's search indexes.
ALTER TABLE "Bug" SET (fillfactor = 70);

-- LZ4 compresses logs several times faster than the default. Stored values stay as they are.
DO $$ BEGIN
  ALTER TABLE "Log" ALTER "bytes" SET COMPRESSION lz4;
  ALTER TABLE "Report" ALTER "text" SET COMPRESSION lz4, ALTER "crash" SET COMPRESSION lz4;
EXCEPTION WHEN feature_not_supported THEN NULL;
END $$;

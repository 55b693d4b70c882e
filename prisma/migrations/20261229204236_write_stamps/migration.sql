-- CreateTable
CREATE TABLE "WriteStamp" (
    "id" UUID NOT NULL DEFAULT gen_random_uuid(),
    "table" TEXT NOT NULL,
    "stamp" UUID NOT NULL DEFAULT gen_random_uuid(),

    CONSTRAINT "WriteStamp_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Bug_id_clusterId_idx" ON "Bug"("id", "clusterId");

CREATE OR REPLACE FUNCTION renew_write_stamp() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  IF EXISTS (SELECT FROM changed) THEN
    UPDATE "WriteStamp" SET stamp = gen_random_uuid() WHERE id = (
      SELECT id FROM "WriteStamp" WHERE "table" = TG_TABLE_NAME ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED);
    IF NOT FOUND THEN INSERT INTO "WriteStamp" ("table") VALUES (TG_TABLE_NAME); END IF;
  END IF;
  RETURN NULL;
END $$;

DO $$
DECLARE name text; event text;
BEGIN
  FOREACH name IN ARRAY ARRAY['Series', 'Posting', 'Review', 'CostEntry', 'Finding', 'Cluster', 'Reveal', 'KnownCommit',
    'Candidate', 'CandidateVerdict', 'Submission', 'TestRun', 'DraftRun'] LOOP
    FOREACH event IN ARRAY ARRAY['insert', 'update', 'delete'] LOOP
      EXECUTE format('CREATE TRIGGER %I AFTER %s ON %I REFERENCING %s TABLE AS changed EXECUTE FUNCTION renew_write_stamp()',
        'stamp_' || event, event, name, CASE event WHEN 'delete' THEN 'OLD' ELSE 'NEW' END);
    END LOOP;
  END LOOP;
END $$;

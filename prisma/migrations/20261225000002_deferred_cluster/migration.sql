-- A bug and its cluster point at each other, and the cluster is derived later in the bug's transaction.
ALTER TABLE "Bug" ALTER CONSTRAINT "Bug_clusterId_fkey" DEFERRABLE INITIALLY DEFERRED;

import { dirname } from "node:path";

const SHARED_NAME = /&application_name=oopsdesk-\d+/;

/** `isShared` says that a server runs the database, or another command does. The name tells the gateway who we are. */
export function backendUrl(socketPath: string, isShared: boolean): string {
  const name = isShared ? `oopsdesk-${process.pid}` : "oopsdesk";
  // Everything is spelled out, so that PGPORT and its kin cannot change it.
  return `postgresql://postgres@localhost:5432/postgres?sslmode=disable&application_name=${name}&host=${encodeURIComponent(dirname(socketPath))}`;
}

/** The gateway lets a server's pages go first, and must tell its jobs from them. */
export function urlForJobs(url: string): string {
  return url.replace(SHARED_NAME, "$&-jobs");
}

export function isSharedBackend(url: string): boolean {
  return SHARED_NAME.test(url);
}

// What the pages' scripts and the server must agree on.

export const API_ROOT = "/api/v1";

export const FROM_PAGE_HEADER = "X-Oopsdesk-Page";

export const PROGRESS_MEDIA_TYPE = "application/x-ndjson";

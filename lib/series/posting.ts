import type { MailAddress } from "@/lib/mail/address";
import type { Patch } from "./patch";

export type { Patch };

/** What is known of one version of a series without holding its text. */
export type PostingOutline = {
  /** The cover letter's, else the first patch's. */
  rootMessageId: string;
  title: string;
  version: number;
  rfc: boolean;
  /** Who sent it. */
  author: MailAddress;
  date: Date | null;
  /** As announced; `complete` tells whether they are all here. */
  patchCount: number;
  complete: boolean;
  insertions: number;
  deletions: number;
};

/** One version of a series, with its text. */
export type Posting = PostingOutline & {
  /** The same for all versions of one piece of work. */
  seriesId: string;
  coverLetter: string | null;
  /** In order. */
  patches: Patch[];
};

import { z } from "zod";
import { flagField } from "@/lib/services/fields";
import {
  addressField,
  correspondentQuerySchema,
  listCorrespondents,
  markBot,
  mergeAddress,
  separateAddress,
} from "@/lib/services/mail/correspondents";
import { operation } from "../operation";

const byAddress = z.object({ address: addressField });

export const getMailAddresses = operation("GET /mail-addresses", {
  summary: "List the addresses that have sent mail",
  access: "admin",
  input: correspondentQuerySchema,
  run: (query, { db }) => listCorrespondents(db, query),
});

export const postMailAddressMerge = operation("POST /mail-addresses/{address}/merge", {
  summary: "Merge a mail address into another of the same person",
  access: "admin",
  input: byAddress.extend({ into: addressField }),
  run: (input, { db }) => mergeAddress(db, input).then(() => input),
});

export const postMailAddressSeparate = operation("POST /mail-addresses/{address}/separate", {
  summary: "Separate a merged mail address again",
  access: "admin",
  input: byAddress,
  run: (input, { db }) => separateAddress(db, input.address).then(() => input),
});

export const patchMailAddress = operation("PATCH /mail-addresses/{address}", {
  summary: "Say whether a mail address is a bot's",
  access: "admin",
  input: byAddress.extend({ isBot: flagField }),
  run: (input, { db }) => markBot(db, input).then(() => input),
});

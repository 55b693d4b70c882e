import { z } from "zod";
import { passwordField } from "@/lib/auth/secrets";
import { changePassword, readAccount, updateAccount } from "@/lib/services/access/account";
import { listAudit } from "@/lib/services/access/audit";
import { emailField, nameField, redeemLink } from "@/lib/services/access/links";
import { PUBLIC_READING } from "@/lib/services/access/sign-in";
import { createToken, describeToken, listTokens, revokeToken } from "@/lib/services/access/tokens";
import {
  createResetLink,
  describeUser,
  inviteUser,
  listUsers,
  removeUser,
  setUserRole,
} from "@/lib/services/access/users";
import { TOKEN_ROLES, USER_ROLES } from "@/lib/services/actor";
import { byId, flagField, listField, subsystemField } from "@/lib/services/fields";
import { pageFrom, pagingFields } from "@/lib/services/paging";
import { readSetting, writeSetting } from "@/lib/services/settings";
import { operation } from "../operation";

export const postWelcome = operation("POST /welcome", {
  summary: "Use a one-time link to set a password",
  access: "anyone",
  // The link tells who is acting, so using it writes its own entry.
  unaudited: true,
  input: z.object({
    link: z.string().max(200),
    email: emailField.optional(),
    name: nameField.optional(),
    password: passwordField,
  }),
  run: (input, { db }) => redeemLink(db, input),
});

export const getAccount = operation("GET /account", {
  summary: "Read your own account",
  access: "viewer",
  run: (_, { db, actor }) => readAccount(db, actor),
});

export const patchAccount = operation("PATCH /account", {
  summary: "Change your name, your mail addresses or the subsystems you follow",
  access: "viewer",
  input: z.object({
    name: nameField.optional(),
    subsystems: listField(subsystemField).optional(),
    addresses: listField(z.email("must be mail addresses").toLowerCase(), 20)
      .optional()
      .describe("Those that you send mail from."),
  }),
  before: async (_, { db, actor }) => {
    const { name, subsystems, addresses } = await readAccount(db, actor);
    return { name, subsystems, addresses };
  },
  run: (input, { db, actor }) => updateAccount(db, actor, input),
});

export const putPassword = operation("PUT /account/password", {
  summary: "Change your password",
  access: "viewer",
  input: z.object({ currentPassword: z.string().max(200), newPassword: passwordField }),
  run: (input, { db, actor }) => changePassword(db, actor, input),
});

export const getTokens = operation("GET /tokens", {
  summary: "List API tokens",
  access: "viewer",
  input: z.object(pagingFields),
  run: async (paging, { db, actor }) => pageFrom(await listTokens(db, actor), paging),
});

export const postToken = operation("POST /tokens", {
  summary: "Create an API token",
  access: "viewer",
  input: z.object({ name: nameField, role: z.enum(TOKEN_ROLES) }),
  run: (input, { db, actor }) => createToken(db, actor, input),
});

export const deleteToken = operation("DELETE /tokens/{id}", {
  summary: "Revoke an API token",
  access: "viewer",
  input: byId,
  readingTokens: true,
  before: ({ id }, { db }) => describeToken(db, id),
  run: ({ id }, { db, actor }) => revokeToken(db, actor, id),
});

export const getUsers = operation("GET /users", {
  summary: "List users",
  access: "admin",
  input: z.object(pagingFields),
  run: async (paging, { db }) => pageFrom(await listUsers(db), paging),
});

export const postUser = operation("POST /users", {
  summary: "Invite a user",
  access: "admin",
  input: z.object({ email: emailField, name: nameField.optional(), role: z.enum(USER_ROLES) }),
  run: (input, { db }) => inviteUser(db, input),
});

export const patchUser = operation("PATCH /users/{id}", {
  summary: "Change a user's role",
  access: "admin",
  input: byId.extend({ role: z.enum(USER_ROLES) }),
  before: ({ id }, { db }) => describeUser(db, id),
  run: ({ id, role }, { db }) => setUserRole(db, id, role),
});

export const deleteUser = operation("DELETE /users/{id}", {
  summary: "Remove a user",
  access: "admin",
  input: byId,
  before: ({ id }, { db }) => describeUser(db, id),
  run: ({ id }, { db }) => removeUser(db, id),
});

export const postResetLink = operation("POST /users/{id}/reset-link", {
  summary: "Create a password reset link",
  access: "admin",
  input: byId,
  before: ({ id }, { db }) => describeUser(db, id),
  run: (input, { db }) => createResetLink(db, input),
});

export const getPublicReading = operation("GET /settings/public-reading", {
  summary: "See whether the clusters are open to visitors",
  access: "admin",
  run: async (_, { db }) => ({ enabled: await readSetting(db, PUBLIC_READING) }),
});

export const putPublicReading = operation("PUT /settings/public-reading", {
  summary: "Open or close the clusters to visitors",
  access: "admin",
  input: z.object({ enabled: flagField }),
  before: async (_, { db }) => ({ enabled: await readSetting(db, PUBLIC_READING) }),
  run: ({ enabled }, { db }) => writeSetting(db, PUBLIC_READING, enabled),
});

export const getAudit = operation("GET /audit", {
  summary: "Read the audit log",
  access: "admin",
  input: z.object(pagingFields),
  run: (paging, { db }) => listAudit(db, paging),
});

import { sampleDiff } from "./mail";

const API = "https://patchwork.example/api/1.3";
const submitter = { name: "Ada Author", email: "ada@example.org" };
const date = "2026-03-02T00:00:00";
const mention = { url: `${API}/patches/7/`, msgid: "<p1@example.org>", date, name: "[net,v2,1/1] widget: fix a leak" };

/** One small series, in the shapes that Patchwork's REST API gives. */
export const PATCHWORK = {
  series: {
    submitter,
    received_all: true,
    cover_letter: { msgid: "<c@example.org>", date, name: "[net,v2,0/1] Widget fixes" },
    patches: [mention],
  },
  patch: {
    ...mention,
    web_url: "https://patchwork.example/patch/7/",
    submitter,
    state: "changes-requested",
    headers: { "In-Reply-To": "<c@example.org>", "Content-Transfer-Encoding": "quoted-printable" },
    content: "Set x =3D y.\n---",
    diff: sampleDiff(),
  },
  comment: {
    msgid: "<r@example.org>",
    date,
    subject: "Re: [PATCH net v2 1/1] widget: fix a leak",
    submitter: { name: null, email: "rex@example.org" },
    headers: { "In-Reply-To": "<p1@example.org>" },
    content: "Why?",
  },
  check: { url: `${API}/patches/7/checks/1/`, date, state: "fail", context: "build", target_url: "javascript:x" },
  accepted: {
    category: "patch-state-changed",
    date: "2026-03-05T00:00:00",
    payload: { patch: mention, current_state: "accepted" },
  },
};

import { getClusterContext, postCandidate } from "../operations/candidates";
import { getDeskCheck } from "../operations/desk-check";
import { postNearest } from "../operations/duplicates";
import { getSearch } from "../operations/inbox";
import { getReproducerFile } from "../operations/sources";
import { getTest, postCandidateTest } from "../operations/tests";
import { type Tool, tool } from "./tool";

/** A cluster's reports are much alike, and each is some thousands of tokens. */
const MOST_REPORTS = 3;

const CLUSTER_ID = "The cluster's id, from search or find_known.";
const POSTING_ID = "The candidate's postingId, from submit_candidate.";

export const TOOLS: Tool[] = [
  tool({
    name: "search",
    description:
      "Find clusters by a few words that must all match: a title, function, file or subsystem, a syzbot id, or the " +
      "hash of a fix or cause. Tokens of other roles than agent also find patch series and mail. For a whole crash, " +
      "description or diff, use find_known.",
    operation: getSearch,
    fields: { q: "Such as: use-after-free sock_put" },
  }),
  tool({
    name: "find_known",
    description:
      "Is this already reported, or already fixed? Call it before you report a bug or write a patch. Returns the most " +
      "alike clusters (matches, with their status and fix) and posted patches (patches, with their fate), each with a " +
      "probability and reasons. A low probability means that it is only the nearest. Nothing is stored.",
    operation: postNearest,
    fields: { text: "A crash log, a description of the bug in words, or a diff." },
  }),
  tool({
    name: "get_cluster",
    description:
      `What is needed to work on a bug: its first ${MOST_REPORTS} reports with parsed stacks, its reproducers, its cause and fix ` +
      "if known, earlier candidates with their diffs, tests and reviews, the subsystem's guidance for patches, and how " +
      "many submissions you have left. Read why earlier candidates were turned down before you write another.",
    operation: getClusterContext,
    fields: { id: CLUSTER_ID },
    abridge: (context) => ({
      ...context,
      reports: context.reports.slice(0, MOST_REPORTS),
      reproducers: context.reproducers.map(({ text, configText, ...about }) => ({
        ...about,
        characters: { program: text?.length ?? 0, config: configText?.length ?? 0 },
      })),
    }),
  }),
  tool({
    name: "get_reproducer",
    description:
      "The text of a reproducer's program or kernel config. get_cluster gives their sizes; a config can be long.",
    operation: getReproducerFile,
    fields: { id: "The reproducer's id, from get_cluster." },
  }),
  tool({
    name: "submit_candidate",
    description:
      "Propose one commit as a cluster's fix, with the root cause that you found, your model's name and what it cost " +
      "to make. A person will review it, and you may have only a few unreviewed ones on a cluster, so submit your " +
      "best. Nothing is mailed. Sending the same again adds nothing. Returns its postingId.",
    operation: postCandidate,
    fields: {
      id: CLUSTER_ID,
      cost: "The tokens or money spent on it, failed attempts included. Leave out what you do not know.",
      testRuns: "Only tests that you really ran. They are shown as your own word.",
    },
  }),
  tool({
    name: "get_desk_check",
    description:
      "The mechanical checks of a candidate that you submitted, such as its size, repetition and commit message, with " +
      "each objection and its reason. Passing says nothing about correctness. A null verdict with no problem means " +
      "that it is still being checked.",
    operation: getDeskCheck,
    fields: { id: POSTING_ID },
  }),
  tool({
    name: "request_test",
    description:
      "Queue a test of a candidate that you submitted: a kernel is built with and without it, and runs the cluster's " +
      "reproducers. An admin must have allowed agents to, and limits how many may be under way. Asking again " +
      "meanwhile gives the same testId.",
    operation: postCandidateTest,
    fields: { id: CLUSTER_ID, postingId: POSTING_ID },
  }),
  tool({
    name: "get_test",
    description:
      "A test's status and steps, with the compiler's error if there was one. While it is queued or running, ask again " +
      'in a minute. Once it is done, a result of "stopped" means that the crash stopped, and "could_not_test" says ' +
      'nothing about the patch. A status of "stopped" means that a person cancelled the test.',
    operation: getTest,
    fields: { id: "The testId from request_test." },
  }),
  tool({
    name: "get_verdicts",
    description:
      "How a cluster's candidates fared: the result of their tests, each reviewer's verdict (plausible, helpful or " +
      "incorrect; the first stands) with its note, review findings, replies, and whether one merged. People may take " +
      "days, so do not poll.",
    operation: getClusterContext,
    fields: { id: CLUSTER_ID },
    abridge: ({ candidates, submissionsLeft, totals }) => ({
      candidates: candidates.map((candidate) => {
        const { postingId, title, author, state, merged, test, warnings, verdicts, earlierVersions, feedback } =
          candidate;
        return { postingId, title, author, state, merged, test, warnings, verdicts, earlierVersions, feedback };
      }),
      total: totals.candidates,
      submissionsLeft,
    }),
  }),
];

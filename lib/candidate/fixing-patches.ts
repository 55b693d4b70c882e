import { aiDisclosures, readAssistant } from "@/lib/series/disclosure";
import { readTrailers } from "@/lib/series/trailers";

type Described = { commitMessage: string };

/** The patches that name the bug, else all. The rest of a pull request has other authors, and fixes other things. */
export function fixingPatches<Patch extends Described>(patches: Patch[], bugNames: string[]): Patch[] {
  const naming = patches.filter(({ commitMessage }) => bugNames.some((name) => commitMessage.includes(name)));
  return naming.length > 0 ? naming : patches;
}

/** What the patches' own trailers say of AI use. */
export function disclosureOf(patches: Described[]): { disclosed: boolean; model: string | null } {
  const assistants = patches
    .flatMap(({ commitMessage }) => aiDisclosures(readTrailers(commitMessage)))
    .map(readAssistant);
  const { agent, model = null } = assistants.find((one) => one.model) ?? {};
  // In "GLM:5.1" the model's name is both halves.
  return { disclosed: assistants.length > 0, model: model && /^\d/.test(model) ? `${agent}-${model}` : model };
}

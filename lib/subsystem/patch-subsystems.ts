import { groupBy, isPresent } from "@/lib/collections";
import { isCode, routePaths } from "./route";

const mainSubsystem = (paths: string[]): string | undefined => routePaths(paths)[0]?.name;

/** One subsystem for each patch of a posting, given its files. What only accompanies code goes with the posting's code. */
export function patchSubsystems(patches: string[][]): (string | null)[] {
  const ofCode = patches.map((paths) => mainSubsystem(paths.filter(isCode)));
  const [commonest] = [...groupBy(ofCode.filter(isPresent), (name) => name).values()].sort(
    (a, b) => b.length - a.length,
  );
  return patches.map((paths, index) => ofCode[index] ?? commonest?.[0] ?? mainSubsystem(paths) ?? null);
}

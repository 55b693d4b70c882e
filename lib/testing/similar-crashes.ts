import { DAY_MS } from "@/lib/text/dates";
import { useAfterFreeLog as kasanLog } from "./crash-logs";

export type InventedBug = { name: string; title: string; date: string; report: string };

/** A fuzzer follows the kernel, which has a new release about every two months. */
function onKernelOf(date: string, report: string): string {
  const release = Math.floor((Date.parse(date) - Date.UTC(2023, 0)) / (61 * DAY_MS));
  return report.replace("6.12.0", `6.${Math.max(release, 0)}.0`);
}

/** A use-after-free in an invented driver. Crashes of one driver share their callers, and where they free. */
export function driverBug(driver: string, faulting: string, date = "2025-03-01"): InventedBug {
  const name = `${driver}_${faulting}`;
  const callers = [`${driver}_submit`, `${driver}_ioctl`];
  const report = kasanLog(name, { file: `drivers/${driver}/${driver}.c`, callers });
  return { name, title: `KASAN: slab-use-after-free Read in ${name}`, date, report: onKernelOf(date, report) };
}

/** Each in another part of the kernel, with names of its own, and a month after the last. */
export const UNRELATED_BUGS: InventedBug[] = [
  ["fs/quokka/inode.c", "quokka_lookup", "quokka_walk", "quokka_mount"],
  ["net/lantern/route.c", "lantern_xmit", "lantern_output", "lantern_sendmsg"],
  ["sound/gribble/pcm.c", "gribble_drain", "gribble_prepare", "gribble_trigger"],
  ["mm/sprocket.c", "sprocket_fault", "sprocket_populate", "sprocket_madvise"],
  ["crypto/tundra.c", "tundra_digest", "tundra_update", "tundra_setkey"],
  ["block/mizzen.c", "mizzen_dispatch", "mizzen_plug", "mizzen_merge"],
].map(([file, name = "", ...callers], month) => ({
  name,
  title: `KASAN: slab-use-after-free Read in ${name}`,
  date: `2024-0${month + 1}-10`,
  report: onKernelOf(`2024-0${month + 1}-10`, kasanLog(name, { file, callers })),
}));

import { useAfterFreeLog as kasanLog } from "./crash-logs";

export type InventedBug = { name: string; title: string; date: string; report: string };

/** A use-after-free in an invented driver. Crashes of one driver share their callers, and where they free. */
export function driverBug(driver: string, faulting: string, date = "2025-03-01"): InventedBug {
  const name = `${driver}_${faulting}`;
  const callers = [`${driver}_submit`, `${driver}_ioctl`];
  const report = kasanLog(name, { file: `drivers/${driver}/${driver}.c`, callers });
  return { name, title: `KASAN: slab-use-after-free Read in ${name}`, date, report };
}

/** Bugs with nothing in common but their type, a month apart. */
export const UNRELATED_BUGS = ["quokka", "lantern", "gribble", "sprocket", "tundra", "mizzen"].map((driver, month) =>
  driverBug(driver, `${driver}work`, `2024-0${month + 1}-10`),
);

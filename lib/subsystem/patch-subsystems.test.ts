import { expect, test } from "vitest";
import { patchSubsystems } from "./patch-subsystems";
import { routePaths } from "./route";

const BINDING = "Documentation/devicetree/bindings/net/can/acme,can.yaml";
const MANUAL = "Documentation/admin-guide/kernel-parameters.txt";

test("manuals, bindings and selftests go with the code that they accompany", () => {
  const patches = [
    [BINDING],
    ["drivers/net/can/acme.c", MANUAL],
    ["tools/testing/selftests/net/a.sh"],
    ["fs/ext4/inode.c"],
    ["net/can/raw.c"],
  ];
  expect(patchSubsystems(patches)).toEqual(["can", "can", "can", "ext4", "can"]);
  expect(routePaths(patches.flat()).map(({ name }) => name)).toEqual(["can", "ext4"]);
});

test("by themselves, a binding is its driver's and a manual the manuals'", () => {
  expect([BINDING, MANUAL].flatMap((path) => patchSubsystems([[path]]))).toEqual(["can", "doc"]);
});

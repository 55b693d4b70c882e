import { expect, test } from "vitest";
import { clientAddress } from "./headers";

test.each([
  ["::ffff:192.0.2.1", "", "192.0.2.1"],
  ["192.0.2.1", "198.51.100.7", "192.0.2.1"],
  ["127.0.0.1", "203.0.113.5, 198.51.100.7", "198.51.100.7"],
  ["127.0.0.1", "browser 1", "127.0.0.1"],
  ["2001:db8:1:2:3:4:5:6", "", "2001:db8:1:2"],
  ["2001:db8::4:5:6", "", "2001:db8:0:0"],
])("a password from %s, forwarded for %j, counts against %s", (peer, forwardedFor, expected) => {
  expect(clientAddress(peer, forwardedFor)).toBe(expected);
});

// The rules alone: no test here resolves a name or opens a connection.
import { expect, test } from "vitest";
import { allowedAddresses, checkUrl } from "./addresses.ts";

const SITE = new URL("https://example.com/");
const words = (text) => text.trim().split(/\s+/);

test.each(
  words(`0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 127.9.9.9 169.254.0.1 172.16.0.1 172.31.255.255 192.0.0.8
    192.168.1.1 198.18.0.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255 :: ::1 ::7f00:1 ::ffff:10.0.0.1 ::ffff:7f00:1
    64:ff9b::a00:1 64:ff9b:1::1 2001::1 2001:db8::1 2002:a00:1:: fc00::1 fd00::1 fe80::1%eth0 fec0::1 ff02::1`),
)("%s is not public", (address) => {
  expect(() => allowedAddresses(SITE, [address], {})).toThrow('add "example.com:443" to `web.private`');
});

test.each(words("1.2.3.4 100.128.0.1 172.32.0.1 2a00:1::1 ::ffff:1.2.3.4 64:ff9b::102:304"))(
  "%s is public",
  (address) => {
    expect(allowedAddresses(SITE, [address], {})).toEqual([address]);
  },
);

test("a host with a private address beside a public one is reached only at the public one, and never by a proxy", () => {
  expect(allowedAddresses(SITE, ["10.0.0.1", "1.2.3.4"], {})).toEqual(["1.2.3.4"]);
  expect(() => allowedAddresses(SITE, ["10.0.0.1", "1.2.3.4"], {}, true)).toThrow("not a public address");
});

test("a name that only a proxy can resolve passes, unless the name is a local one", () => {
  expect(allowedAddresses(SITE, [], {}, true)).toEqual([]);
  for (const host of ["wiki", "wiki.", "db.internal", "a.localhost"])
    expect(() => allowedAddresses(new URL(`http://${host}`), [], {}, true)).toThrow("not a public address");
});

test.each([
  ["10.1.2.3:8080", true],
  ["10.1.2.3", true],
  ["10.1.0.0/16", true],
  ["wiki.corp.example", true],
  ["*.corp.example:8080", true],
  ["10.1.2.3:80", false],
  ["10.2.0.0/16", false],
  ["fd00::/8", false],
  ["corp.example", false],
])("`web.private: [%s]` allows a host at 10.1.2.3:8080: %s", (entry, isAllowed) => {
  const check = () => allowedAddresses(new URL("http://wiki.corp.example:8080"), ["10.1.2.3"], { private: [entry] });
  if (isAllowed) expect(check()).toEqual(["10.1.2.3"]);
  else expect(check).toThrow("not a public address");
});

const hosts = ["Docs.example.com", "*.example.org", "bücher.example:8443"];

test.each(words("https://docs.example.com./a#b http://a.b.example.org:81 https://xn--bcher-kva.example:8443"))(
  "the task's hosts cover %s",
  (url) => expect(checkUrl(url, { hosts }).hash).toBe(""),
);

test.each([
  ...words(`https://example.com https://a.docs.example.com https://example.org https://badexample.org
    https://docs.example.com.other.example https://bücher.example https://other.example/docs.example.com`).map(
    (url) => [url, "not among the hosts"],
  ),
  ["https://docs.example.com@other.example", "no user name"],
  ["ftp://docs.example.com", "starts with https://"],
  ["docs.example.com/a", "starts with https://"],
  [`https://docs.example.com/${"a".repeat(4096)}`, "at most 4,096"],
])("refuses address %#", (url, message) => expect(() => checkUrl(url, { hosts })).toThrow(message));

// Output checks against Ajv, on seeded random schemas and values.
import assert from "node:assert/strict";
import { test } from "node:test";
import Ajv07 from "ajv";
import Ajv2020 from "ajv/dist/2020.js";
import { connect } from "endue-client";
import { seeded } from "../support/seeded.mjs";

const { pick, upTo, several } = seeded(1);
const NAMES = ["a", "b", "ab"];

function value(depth = 2) {
  const leaves = [() => pick([null, true, 0, 1, 1.5, 2, -3, "", "a", "b😀", "abc"])];
  const branches = [
    () => several(3, () => value(depth - 1)),
    () => Object.fromEntries(several(3, () => [pick(NAMES), value(depth - 1)])),
  ];
  return pick(depth > 0 ? [...leaves, ...branches] : leaves)();
}

function schema(isDraft07, depth = 2) {
  const inner = () =>
    depth > 0 ? schema(isDraft07, depth - 1) : pick([true, false, { type: "number" }, { type: "string" }]);
  const list = () => [inner(), ...several(2, inner)];
  const map = (names) => () => Object.fromEntries(several(2, () => [pick(names), inner()]));
  const each = (keywords, make) => keywords.split(" ").map((keyword) => [keyword, make]);
  const keywords = [
    ["type", () => pick(["null", "integer", "number", "string", "array", "object", ["boolean", "object"]])],
    ["enum", () => [value(1)]],
    ["const", () => value(1)],
    ["multipleOf", () => pick([0.5, 2])],
    ["pattern", () => pick(["^a", "^..$"])],
    ["uniqueItems", () => true],
    ["required", () => [pick(NAMES)]],
    ["properties", map(NAMES)],
    ["patternProperties", map(["^a", "b$"])],
    ...each(
      "minimum maximum exclusiveMinimum exclusiveMaximum minLength maxLength minItems maxItems minProperties maxProperties",
      () => upTo(2),
    ),
    ...each("items additionalProperties propertyNames not if then else", inner),
    ...each("allOf anyOf oneOf", list),
    ...(isDraft07
      ? [
          ["items", list],
          ["additionalItems", inner],
          ["dependencies", () => ({ a: pick([["b"], inner()]) })],
        ]
      : [
          ["prefixItems", list],
          ["dependentRequired", () => ({ a: ["b"] })],
          ["dependentSchemas", map(NAMES)],
        ]),
  ];
  return Object.fromEntries(several(4, () => pick(keywords)).map(([keyword, make]) => [keyword, make()]));
}

/** A function that says whether the client finds a value to fit a schema. */
async function checker(outputSchema) {
  const fetch = async (_, { body }) => {
    const { id, method, params } = JSON.parse(body);
    const results = {
      initialize: { protocolVersion: "2025-11-25" },
      "tools/list": { tools: [{ name: "t", outputSchema }] },
    };
    return Response.json({ id, result: results[method] ?? { structuredContent: params?.arguments } });
  };
  const mcp = await connect("https://memory.example/mcp", { fetch, protocol: "2025-11-25" });
  await mcp.tools();
  return async (data) => (await mcp.call("t", data)).issues === undefined;
}

for (const [dialect, Ajv] of [
  ["draft-07", Ajv07],
  ["2020-12", Ajv2020],
]) {
  test(`${dialect} schemas are judged as Ajv judges them`, async () => {
    const ajv = new Ajv({ strict: false, allErrors: true, validateSchema: false });
    const verdicts = { true: 0, false: 0 };
    for (let round = 0; round < 400; round++) {
      const whole = {
        properties: { v: { $ref: "#/definitions/v" } },
        definitions: { v: schema(dialect === "draft-07") },
      };
      const [ours, theirs] = [await checker(whole), ajv.compile(whole)];
      for (let sample = 0; sample < 10; sample++) {
        const data = { v: value() };
        // The code that Ajv generates throws on a few of these.
        const expected = await Promise.resolve(data)
          .then(theirs)
          .catch(() => undefined);
        if (expected === undefined) continue;
        assert.equal(await ours(data), expected, JSON.stringify([whole.definitions.v, data.v]));
        verdicts[expected]++;
      }
    }
    assert.ok(verdicts.true > 500 && verdicts.false > 500, JSON.stringify(verdicts));
  });
}

test("contains, unevaluated members and recursion", async () => {
  const fits = await checker({
    allOf: [{ properties: { list: { contains: { const: 1 }, maxContains: 1 } } }],
    properties: { next: { $ref: "#" }, pair: { prefixItems: [true], unevaluatedItems: false } },
    unevaluatedProperties: false,
  });
  const cases = [
    [{ list: [0, 1], next: { pair: [1] } }, true],
    [{ list: [] }, false],
    [{ list: [1, 1] }, false],
    [{ pair: [1, 2] }, false],
    [{ next: { other: 1 } }, false],
  ];
  for (const [data, expected] of cases) assert.equal(await fits(data), expected, JSON.stringify(data));
});

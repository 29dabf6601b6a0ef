"""The JSON Schema of pipelines, held against the loader. JSON is YAML, so the loader reads it."""

import json
import re
from typing import Any

from user import UserTest, prefix

SLIP = "zzzzzzzz"


class Schema(UserTest):
    def setUp(self) -> None:
        super().setUp()
        self.text = (prefix() / "share/spvpass/pipeline.schema.json").read_text()
        self.schema = json.loads(self.text)
        self.definitions = self.schema["definitions"]

    def plan(self, pipeline: dict[str, Any], status: int) -> str:
        self.write("p.yaml", json.dumps(pipeline))
        return self.shell("spvpass plan -p p.yaml", status)

    def expect_words(self, words: list[str], pipeline: dict[str, Any]) -> None:
        """The loader answers the slip in `pipeline` with all the words that it would take there."""
        message = self.plan(pipeline, 1)
        listed = re.search(r"(?:Expected one of|Its options): (.*)\.", message)
        assert listed, message
        self.assertCountEqual(list(words) or ["none"], listed[1].split(", "), pipeline)

    def options_of(self, key: str) -> dict[str, dict[str, Any]]:
        options = {}
        for rule in self.definitions[f"{key}-options"]["allOf"][1:]:
            name = rule["if"]["properties"][key]["const"]
            options[name] = rule["then"]["properties"]["options"]["properties"]
        return options

    def test_keys(self) -> None:
        def expect_keys(definition: dict[str, Any], pipeline: dict[str, Any]) -> None:
            self.expect_words(definition["properties"], pipeline)

        expect_keys(self.schema, {SLIP: 1})
        for kind in ("pass", "include", "repeat", "fuzz"):
            expect_keys(self.definitions[f"{kind}-step"], {"passes": [{kind: "x", SLIP: 1}]})
        for kind in ("repeat", "fuzz"):
            expect_keys(self.definitions[kind], {"passes": [{kind: {SLIP: 1}}]})
        expect_keys(self.definitions["check"]["anyOf"][1], {"checks": [{SLIP: 1}]})
        expect_keys(self.definitions["plugin"]["anyOf"][1], {"plugins": [{SLIP: 1}]})
        fuzzing = {"passes": [{"fuzz": {}, "kinds": [{SLIP: 1}]}]}
        expect_keys(self.definitions["kind"]["anyOf"][1], fuzzing)

    def test_words(self) -> None:
        for key, value in self.schema["properties"].items():
            if "default" in value:
                self.expect_words(value["enum"], {key: SLIP})
        self.expect_words(self.definitions["environment"]["enum"], {"target-env": SLIP})
        self.expect_words(self.definitions["preserved"]["enum"], {"preserve": SLIP})
        stages = self.definitions["stage"]["anyOf"][0]["enum"]
        self.expect_words(stages, {"passes": [{"pass": "ccp", "when": {"stage": SLIP}}]})
        flags = self.definitions["validate"]["properties"]
        values = {name: flag["type"] == "boolean" or 1000 for name, flag in flags.items()}
        self.plan({"validate": {name: value for name, value in values.items() if value is True}}, 0)

    def test_conditions(self) -> None:
        """The loader takes a key that it does not know for a define's, and leaves the step out."""
        when = {
            "stage": "vertex",
            "capability": "Shader",
            "extension": "SPV_KHR_multiview",
            "target-env": "vulkan1.1",
            "not": {"define": "debug"},
        }
        self.assertCountEqual(self.definitions["when"]["properties"], [*when, "define"])
        pipeline = {"target-env": "vulkan1.1", "passes": [{"pass": "ccp", "when": when}]}
        self.assertIn("1. ccp", self.plan(pipeline, 0))

    def test_passes_and_their_options(self) -> None:
        named = set()
        for key, section in (("pass", "passes"), ("check", "checks")):
            for name, options in self.options_of(key).items():
                named.add(name)
                self.expect_words(list(options), {section: [{key: name, "options": {SLIP: 1}}]})
        listing = self.shell("spvpass passes")
        self.assertEqual(named, set(re.findall(r"^  (\S+)(?: \(check\))?(?:  |$)", listing, re.M)))

    def test_variant_files(self) -> None:
        schema = json.loads((prefix() / "share/spvpass/variants.schema.json").read_text())
        self.write(
            "in.spvasm", "OpCapability Shader OpCapability Linkage OpMemoryModel Logical Simple"
        )

        def run(file: dict[str, Any], status: int) -> str:
            self.write("v.json", json.dumps(file))
            return self.shell(
                "spvpass run -p specialize in.spvasm --variants v.json -o out", status
            )

        self.assertIn(f"one of: {', '.join(schema['properties'])}.", run({SLIP: 1}, 1))
        rule = schema["properties"]["variants"]["propertyNames"]
        longest = "a" * rule["maxLength"]
        for name in ["aZ9 _-+=,.@", ".a", " a", "a/b", "a~", "é", longest, longest + "a"]:
            is_fit = re.search(rule["pattern"], name) and len(name) <= rule["maxLength"]
            run({"variants": {name: {}}}, 0 if is_fit else 1)

    def test_every_reference_resolves(self) -> None:
        self.assertEqual(
            set(re.findall(r'"#/definitions/([^"]*)"', self.text)), set(self.definitions)
        )

    def test_private_passes_can_be_added(self) -> None:
        self.make_plugin("acme")
        schema = json.loads(self.shell("spvpass passes --schema --plugin-path acme"))
        self.definitions = schema["definitions"]
        self.assertEqual(self.options_of("pass")["acme"]["max-shift"]["maximum"], 62)

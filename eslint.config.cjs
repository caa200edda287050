const { configs } = require("@eslint/js");
const globals = require("globals");

module.exports = [
  // Sample students' programs are data.
  { ignores: ["target", "fuzz", "benches/programs", "tests/corpus", "tests/programs", "**/submissions"] },
  configs.recommended,
  { files: ["**/*.cjs", "src/language/examples/*.js"], languageOptions: { globals: globals.node } },
  { files: ["src/class/pages/*.js"], languageOptions: { globals: globals.browser, sourceType: "script" } },
];

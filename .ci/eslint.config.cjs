const { configs } = require("@eslint/js");
const globals = require("globals");

module.exports = [
    configs.recommended,
    { files: ["**/*.js"], languageOptions: { globals: globals.browser } },
    // These run in Node, and hand some of their functions to a page.
    { files: ["**/*.mjs"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];

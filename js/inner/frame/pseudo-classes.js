"use strict";
/* exported PseudoClasses */

/** Only a real pointer sets :hover, and only the real focus :focus, so the page's rules are made to match an attribute as well. */
const PseudoClasses = (() => {
  /** @param {CSSRuleList} rules @param {RegExp} pattern @param {string} attribute */
  function extend(rules, pattern, attribute) {
    for (const rule of rules) {
      if (rule instanceof CSSStyleRule && !rule.selectorText.includes(`[${attribute}]`)) {
        const selector = rule.selectorText.replace(pattern, `:is($&, [${attribute}])`);
        if (selector !== rule.selectorText) rule.selectorText = selector;
      }
      if ("cssRules" in rule) extend(/** @type {CSSRuleList} */ (rule.cssRules), pattern, attribute);
    }
  }

  /** @param {Record<string, string>} attributes by the name of the pseudo-class that each stands for */
  function simulate(attributes) {
    for (const [name, attribute] of Object.entries(attributes)) {
      const pattern = new RegExp(String.raw`(?<!\\):${name}(?![\w-])`, "g");
      for (const sheet of document.styleSheets) {
        if (!sheet.href?.startsWith("http")) extend(sheet.cssRules, pattern, attribute);
      }
    }
  }

  return { simulate };
})();

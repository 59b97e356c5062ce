// What judges read from a page.
export const style = (page, selector, name) =>
  page.$eval(selector, (element, name) => getComputedStyle(element).getPropertyValue(name), name);
export const texts = (page, selector) => page.$$eval(selector, (all) => all.map((one) => one.textContent.trim()));

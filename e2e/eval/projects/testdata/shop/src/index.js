export { addItem, subtotal } from "./cart.js";
export { orderTotal } from "./order.js";
export { receipt } from "./receipt.js";
export { slugify } from "./slug.js";

import { hoisted } from "./partner.mjs";
export const early = hoisted();
export default function () {}

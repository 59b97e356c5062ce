// Jobs for measuring, never for tuning: whoever changes a prompt or a rule should not read this folder.
// Beside the fields of jobs/index.mjs, a job may have `followUp`, a second request, and `followUpSolution`.
import { BOARD } from "./board.mjs";
import { FIFTH } from "./fifth.mjs";
import { FOURTH } from "./fourth.mjs";
import { LIBRARY } from "./library.mjs";
import { SHOP } from "./shop.mjs";

export const HELD_OUT = [...SHOP, ...BOARD, ...LIBRARY, ...FOURTH, ...FIFTH];

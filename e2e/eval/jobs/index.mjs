// A job is {name, files, ask, judge, solution}. The model gets `files` and `ask`; `judge` throws unless the work is right.
import { CREATE, FIX, RENAME } from "./code.mjs";
import { PAGE } from "./pages.mjs";
import { ANSWER, EDIT } from "./text.mjs";

const KINDS = { create: CREATE, fix: FIX, edit: EDIT, rename: RENAME, answer: ANSWER, page: PAGE };

export const JOBS = Object.entries(KINDS).flatMap(([kind, jobs]) => jobs.map((job) => ({ kind, files: {}, ...job })));

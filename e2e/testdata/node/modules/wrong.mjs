import { absent } from "./cycle.mjs";

import { rate } from "./rate";

export const price = (n: number) => n * rate();

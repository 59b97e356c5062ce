// Runs the stand-in CDN with every published package until it is killed, and prints its origin.
import { startCdn } from "./server.mjs";

console.log((await startCdn({ published: true })).origin);

// `make faults`: every fault, at its full count. BUTTERCUP_SEED picks other moments. docs/storage.md has the results.
import { folder } from "./folder.mjs";
import { interruptions } from "./interruptions.mjs";
import { limits } from "./limits.mjs";
import { linked } from "./linked.mjs";
import { server } from "./server.mjs";
import { stores } from "./stores.mjs";
import { upgrade } from "./upgrade.mjs";

interruptions({ reloads: 200, kills: 20, takeOvers: 20, crashes: 20 });
stores({ everyNthWrite: 1 });
upgrade({ browserKills: 20, terminalKills: 40, everyNthWrite: 1 });
limits({ mostSeconds: 10 });
server();
folder({ kills: 200 });
linked({ reloads: 40, kills: 10 });

// A few of each fault. `make faults` runs the full counts, and times the limits.
import { folder } from "./faults/folder.mjs";
import { interruptions } from "./faults/interruptions.mjs";
import { limits } from "./faults/limits.mjs";
import { linked } from "./faults/linked.mjs";
import { stores } from "./faults/stores.mjs";
import { upgrade } from "./faults/upgrade.mjs";

interruptions({ reloads: 4, kills: 1, takeOvers: 1, crashes: 2 });
stores({ everyNthWrite: 13 });
upgrade({ browserKills: 3, terminalKills: 6, everyNthWrite: 5 });
limits({ mostSeconds: Infinity });
folder({ kills: 10 });
linked({ reloads: 2, kills: 1 });

import { setUpFare } from "./fare.js";
import { setUpNotice } from "./notice.js";
import { SAILINGS } from "./sailings.js";
import { setUpSearch } from "./search.js";
import { showSailings } from "./table.js";

showSailings(SAILINGS);
setUpSearch();
setUpFare();
setUpNotice();

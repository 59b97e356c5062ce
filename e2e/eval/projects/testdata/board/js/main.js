import { showRemaining } from "./counter.js";
import { setUpForm } from "./form.js";
import { showTasks } from "./list.js";
import { subscribe } from "./store.js";
import { setUpTheme } from "./theme.js";

subscribe(showTasks);
subscribe(showRemaining);
setUpForm();
setUpTheme();

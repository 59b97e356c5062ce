require("assert").ok(false);

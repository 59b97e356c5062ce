const { rate } = require("./rate");

exports.price = (n) => n * rate();

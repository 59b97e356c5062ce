var Radio = {};

Radio.byId = function (id) {
	return document.getElementById(id);
};

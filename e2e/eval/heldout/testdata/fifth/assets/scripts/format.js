Radio.formatHour = function (hour) {
	return (hour < 10 ? '0' : '') + hour + ':00';
};

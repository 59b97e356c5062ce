(function () {
	'use strict';

	var list = Radio.byId('schedule');

	for (var i = 0; i < Radio.shows.length; i++) {
		var show = Radio.shows[i];
		var row = document.createElement('li');
		row.textContent = Radio.formatHour(show.hour) + ' ' + show.title;
		list.appendChild(row);
	}
})();

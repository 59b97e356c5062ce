(function () {
	'use strict';

	Radio.byId('year').textContent = new Date().getFullYear();
})();

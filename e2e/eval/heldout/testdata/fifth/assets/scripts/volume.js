(function () {
	'use strict';

	var level = 8;

	function step(by) {
		level += by;
		Radio.byId('volume').textContent = level;
	}

	Radio.byId('louder').onclick = function () { step(1); };
	Radio.byId('quieter').onclick = function () { step(-1); };
})();

Radio.shows = [
	{ hour: 7, title: 'Early Birds', host: 'Mara' },
	{ hour: 12, title: 'Lunch Break', host: 'Tomas' },
	{ hour: 17, title: 'Drive Home', host: 'Priya' },
	{ hour: 22, title: 'Night Loop', host: 'Oskar' }
];

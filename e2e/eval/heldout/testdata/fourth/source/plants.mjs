/** What we grow, with the lowest temperature and the soil moisture that each plant likes. */
export const PLANTS = [
    {
        name: 'aubergine',
        minCelsius: 9,
        moisture: 45,
    },
    {
        name: 'basil',
        minCelsius: 10,
        moisture: 35,
    },
    {
        name: 'bean',
        minCelsius: 5,
        moisture: 75,
    },
    {
        name: 'beetroot',
        minCelsius: 5,
        moisture: 60,
    },
    {
        name: 'broccoli',
        minCelsius: 13,
        moisture: 35,
    },
    {
        name: 'cabbage',
        minCelsius: 18,
        moisture: 75,
    },
    {
        name: 'carrot',
        minCelsius: 7,
        moisture: 35,
    },
    {
        name: 'celery',
        minCelsius: 5,
        moisture: 65,
    },
    {
        name: 'chard',
        minCelsius: 10,
        moisture: 40,
    },
    {
        name: 'chilli',
        minCelsius: 7,
        moisture: 40,
    },
    {
        name: 'chive',
        minCelsius: 12,
        moisture: 65,
    },
    {
        name: 'coriander',
        minCelsius: 4,
        moisture: 40,
    },
    {
        name: 'courgette',
        minCelsius: 7,
        moisture: 35,
    },
    {
        name: 'cucumber',
        minCelsius: 13,
        moisture: 65,
    },
    {
        name: 'dill',
        minCelsius: 4,
        moisture: 50,
    },
    {
        name: 'endive',
        minCelsius: 4,
        moisture: 75,
    },
    {
        name: 'fennel',
        minCelsius: 17,
        moisture: 45,
    },
    {
        name: 'garlic',
        minCelsius: 8,
        moisture: 65,
    },
    {
        name: 'ginger',
        minCelsius: 6,
        moisture: 75,
    },
    {
        name: 'kale',
        minCelsius: 5,
        moisture: 55,
    },
    {
        name: 'leek',
        minCelsius: 12,
        moisture: 45,
    },
    {
        name: 'lettuce',
        minCelsius: 5,
        moisture: 50,
    },
    {
        name: 'melon',
        minCelsius: 9,
        moisture: 40,
    },
    {
        name: 'mint',
        minCelsius: 12,
        moisture: 40,
    },
    {
        name: 'okra',
        minCelsius: 13,
        moisture: 35,
    },
    {
        name: 'onion',
        minCelsius: 13,
        moisture: 50,
    },
    {
        name: 'oregano',
        minCelsius: 11,
        moisture: 75,
    },
    {
        name: 'parsley',
        minCelsius: 10,
        moisture: 60,
    },
    {
        name: 'pea',
        minCelsius: 11,
        moisture: 70,
    },
    {
        name: 'pepper',
        minCelsius: 9,
        moisture: 55,
    },
    {
        name: 'radish',
        minCelsius: 7,
        moisture: 45,
    },
    {
        name: 'rocket',
        minCelsius: 15,
        moisture: 50,
    },
    {
        name: 'rosemary',
        minCelsius: 5,
        moisture: 55,
    },
    {
        name: 'sage',
        minCelsius: 12,
        moisture: 70,
    },
    {
        name: 'spinach',
        minCelsius: 18,
        moisture: 60,
    },
    {
        name: 'strawberry',
        minCelsius: 15,
        moisture: 70,
    },
    {
        name: 'thyme',
        minCelsius: 8,
        moisture: 40,
    },
    {
        name: 'tomato',
        minCelsius: 5,
        moisture: 75,
    },
]

export const plantNamed = name => PLANTS.find(plant => plant.name === name)

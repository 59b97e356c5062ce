export const toFahrenheit = celsius => celsius * 9 / 5 + 32

export const toLitres = millilitres => millilitres / 1000

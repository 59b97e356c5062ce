export const lampIsOn = (hour, lux) => hour >= 6 && hour < 20 && lux < 4000

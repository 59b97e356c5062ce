import { mean, median } from './stats.mjs'

export const dailyReport = values =>
    `mean ${mean(values).toFixed(1)}, median ${median(values).toFixed(1)}`

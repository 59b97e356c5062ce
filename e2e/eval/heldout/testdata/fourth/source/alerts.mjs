import { HEAT_LIMIT } from './limits.mjs'

export const heatAlert = ({ sensor, value }) =>
    value > HEAT_LIMIT ? `${sensor} is too hot` : null
